"""The workbench's pages beside the queries behind them, and a class that all ask at once."""

import re
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import phrasebase
from benchmarks.timing import PHRASEBASE, in_process, report
from phrasebase.demo import build_demo
from phrasebase.web.exchange import address

PAGES = [
    ("ngrams", {"n": 4}),
    ("frames", {"n": 4}),
    ("mwes", {"n": 3}),
    ("fillers", {"frame": "the * of the"}),
    ("kwic", {"search": "strong"}),
    ("collocates", {"search": "little"}),
    ("keywords", {"within": "document_id % 2 = 0"}),
    ("ngrams", {"n": 4, "within": "document_id % 2 = 0"}),
]
USERS = 30
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def served(database: Path, *options: object) -> Iterator[str]:
    """The address of a workbench on a free port."""
    command = [*PHRASEBASE, "serve", database, "--port", 0, *options]
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+(?=/ )", server.stderr.readline())[0]
        finally:
            server.terminate()


def fetch(url: str) -> float:
    start = time.perf_counter()
    with LOCAL.open(url) as response:
        response.read()
    return time.perf_counter() - start


def measure(database: Path, folder: Path, repeats: int) -> None:
    rows = []
    with served(database) as site, phrasebase.open(database) as corpus:
        for name, options in PAGES:
            url, sql = site + address(f"/query/{name}", options), corpus.query_sql(name, top=50, **options)
            page = statistics.median([fetch(url) for _ in range(2 * repeats)][1:])
            query = in_process(lambda sql=sql: corpus.sql(sql), 2 * repeats - 1)
            rows.append(
                (
                    f"{name} {' '.join(map(str, options.values()))}",
                    round(1000 * page),
                    round(1000 * query),
                    page / (1.3 * query + 0.03),
                )
            )
    report("Pages", ["page", "ms", "its query, ms", "× (1.3 × query + 30 ms)"], rows)
    build_demo(folder / "demo.duckdb").close()
    with served(folder / "demo.duckdb") as site, ThreadPoolExecutor(USERS) as users:
        urls = [site + address(f"/query/{name}", options) for name, options in PAGES]
        start = time.perf_counter()
        waits = sorted(users.map(fetch, urls * USERS))
        whole = time.perf_counter() - start
    print(
        f"\n{USERS} users fetched {len(waits)} of those pages from the demo corpus, with no pause and no error, in"
        f" {whole:.0f} s. The median wait was {statistics.median(waits):.1f} s, and the longest {waits[-1]:.1f} s."
    )
