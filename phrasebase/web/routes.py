"""The addresses. A view that has nothing at one returns None."""

from collections.abc import Callable

from phrasebase.web import browsing, console, learning, querying, schema
from phrasebase.web.exchange import Reply

ROUTES: dict[str, Callable[..., Reply | None]] = {
    "/": browsing.home,
    "/search": browsing.overview,
    "/text": browsing.text,
    "/compare": querying.compare,
    r"/query/(\w+)": querying.page,
    r"/query/(\w+)\.(csv|xlsx|parquet)": querying.download,
    r"/query/(\w+)\.(svg|png|pdf)": querying.picture,
    "/sql": console.page,
    r"/sql\.(csv|xlsx|parquet|svg|png|pdf)": console.download,
    "/schema": schema.overview,
    "/schema/(.+)": schema.table,
    "/learn": learning.contents,
    "/learn/(.+)": learning.lesson,
}
