"""The server: it checks who is asking, and hands each request to a worker."""

import ipaddress
import socket
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request as HttpRequest
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from phrasebase.errors import PhrasebaseError
from phrasebase.web.exchange import Options, Request
from phrasebase.web.workers import Pool

STATIC = {f"/static/{path.name}": path for path in (Path(__file__).parent / "static").iterdir()}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
USUAL_PORT = 8765


def is_our_name(header: str, host: str) -> bool:
    """A name that a stranger's DNS could point here is refused, since that page's scripts could then read ours."""
    name = (header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]).lower()
    is_shared = not is_loopback(host)
    try:
        return ipaddress.ip_address(name).is_loopback or is_shared
    except ValueError:
        own = socket.gethostname().lower()
        return name == "localhost" or (is_shared and name in (host.lower(), own, f"{own}.local"))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def application(options: Options, host: str) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[dict[str, Pool]]:
        pool = Pool(options)
        try:
            yield {"pool": pool}
        finally:
            pool.close()

    async def page(http: HttpRequest) -> Response:
        if not is_our_name(http.headers.get("host", ""), host):
            return PlainTextResponse("This site answers only under its own address.", 400)
        # Another site may link to a page, but not load pages in the background.
        is_foreign = http.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign and http.headers.get("sec-fetch-dest") != "document":
            return PlainTextResponse("Other sites cannot use this one.", 403)
        path = "/" + http.path_params["path"]
        if path in STATIC:
            kind = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}[STATIC[path].suffix]
            return FileResponse(STATIC[path], headers=HEADERS, media_type=kind)
        reply = await http.state.pool.answer(Request(path, http.query_params.multi_items()), http.is_disconnected)
        headers = dict(HEADERS)
        if reply.type == "image/svg+xml":
            headers["Content-Security-Policy"] = PICTURE_POLICY
        if reply.download:
            headers["Content-Disposition"] = f'attachment; filename="{reply.download}"'
        return Response(reply.body, reply.status, headers, reply.type)

    return Starlette(routes=[Route("/{path:path}", page)], lifespan=lifespan)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family, backlog=512)
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(host, 0)
        raise PhrasebaseError(f"Cannot listen on {host}, port {port}: {error}. Choose another --port.") from error


def serve(
    options: Options, host: str, port: int | None, announce: Callable[[str], None], *, opens_browser: bool
) -> None:
    with _listen(host, port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        url = f"http://{name}:{listener.getsockname()[1]}/"
        announce(f"The workbench for {options.corpus.name} is at {url} until you press Ctrl-C.")
        if not is_loopback(host):
            announce("Anyone who can reach this machine can read the whole corpus.")
        if opens_browser:
            webbrowser.open(url)
        config = uvicorn.Config(
            application(options, host),
            log_level="warning",
            h11_max_incomplete_event_size=300_000,  # A query's whole SQL travels in the address.
            timeout_graceful_shutdown=1,
        )
        uvicorn.Server(config).run([listener])
