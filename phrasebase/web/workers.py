"""Pages are made by a few processes, because only a process can always be stopped, whatever its SQL is doing."""

import asyncio
import multiprocessing
import signal
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

import psutil

from phrasebase.errors import TOO_SLOW, PhrasebaseError
from phrasebase.sandbox import TOO_GREEDY
from phrasebase.web.exchange import Options, Reply, Request

WORKERS = 8
BASE = 400_000_000  # Bytes that a process may take before any query.
START = 20  # Seconds that it may take to start on a busy machine.
GRACE = 2  # Seconds for DuckDB to stop a query by itself.


def _work(pipe: Connection, options: Options) -> None:
    from phrasebase.web.routes import ROUTES
    from phrasebase.web.site import Site

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        try:
            site = Site(options)
            while True:
                site.get_ready()
                pipe.send(site.answer(pipe.recv(), ROUTES))
        except PhrasebaseError as error:  # The corpus cannot be opened.
            while pipe.recv():
                pipe.send(Reply(str(error).encode(), "text/plain", 503))


class Worker:
    def __init__(self, options: Options) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, options), daemon=True)
        self.process.start()
        theirs.close()
        self.has_answered = False

    def exchange(self, request: Request) -> Reply | None:
        try:
            self.pipe.send(request)
            reply: Reply = self.pipe.recv()
        except (EOFError, OSError):
            return None
        return reply

    def memory(self) -> int:
        try:
            return int(psutil.Process(self.process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def stop(self) -> None:
        self.process.kill()
        self.process.join()


class Pool:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.idle = [Worker(options)]
        self.busy: set[Worker] = set()
        self.turns = asyncio.Semaphore(WORKERS)
        self.plain_turn = asyncio.Semaphore()  # So that slow queries keep nobody from a lesson or an empty form.
        self.threads = ThreadPoolExecutor(WORKERS + 1)

    def close(self) -> None:
        for worker in (*self.idle, *self.busy):
            worker.stop()
        self.threads.shutdown()

    async def answer(self, request: Request, has_left: Callable[[], Awaitable[bool]]) -> Reply:
        is_plain = not request.fields and request.path.startswith(("/learn", "/sql", "/schema"))
        async with self.plain_turn if is_plain else self.turns:
            outcome = await self._try(request, has_left)
            if isinstance(outcome, str) and not await has_left():
                # The same page again, with the reason in its form and no query run.
                outcome = await self._try(replace(request, failure=outcome), has_left)
        return Reply(outcome.encode(), "text/plain", 503) if isinstance(outcome, str) else outcome

    async def _try(self, request: Request, has_left: Callable[[], Awaitable[bool]]) -> Reply | str:
        self.idle = [worker for worker in self.idle if worker.process.is_alive()]
        # The one that was used last has the corpus in its cache.
        worker, limits = self.idle.pop() if self.idle else Worker(self.options), self.options.limits
        self.busy.add(worker)
        deadline = time.monotonic() + limits.seconds + GRACE + START * (not worker.has_answered)
        reply = asyncio.get_running_loop().run_in_executor(self.threads, worker.exchange, request)
        failure = ""
        try:
            while not failure and not (await asyncio.wait([reply], timeout=0.05))[0]:
                sizes = {other: other.memory() for other in self.busy}
                if time.monotonic() > deadline or await has_left():
                    failure = TOO_SLOW
                elif sum(sizes.values()) > limits.memory + BASE * len(sizes) and sizes[worker] == max(sizes.values()):
                    failure = TOO_GREEDY
        finally:
            self.busy.remove(worker)
            answered = reply.result() if reply.done() and not failure else None
            if answered and answered.status != 503 and worker.memory() < BASE + limits.memory / WORKERS:
                worker.has_answered = True
                self.idle.append(worker)
            else:
                worker.stop()
        return answered or failure or "That query made its process fail. Try another way of asking."
