"""A page for each named query, with its files and its picture; and two subcorpora side by side."""

from typing import Any

from phrasebase.catalog import find_query, query_names
from phrasebase.errors import PhrasebaseError
from phrasebase.output import save
from phrasebase.sqltext import identifier
from phrasebase.web import forms
from phrasebase.web.exchange import Reply, Request
from phrasebase.web.panels import Panel, is_paged_by_top, run_panel
from phrasebase.web.site import Site

BARS = {"distribution": "per_million", "fillers": "frequency"}


def _order(request: Request) -> str | None:
    """A column's name, after a minus sign for the highest first."""
    order = request.get("order")
    return identifier(order.removeprefix("-")) + " DESC NULLS LAST" * order.startswith("-") if order else None


def _arguments(site: Site, request: Request, name: str) -> dict[str, Any]:
    if request.failure:
        raise PhrasebaseError(request.failure)
    return forms.arguments(find_query(name), request, site.facets, site.saved)


def page(site: Site, request: Request, name: str) -> Reply | None:
    if name not in query_names():
        return None
    query, error, panels = find_query(name), "", []
    is_asked = bool(request.fields) or (name != "keywords" and not any(p.required for p in query.parameters.values()))
    try:
        options = _arguments(site, request, name)
        sides = [options, *({**options, "within": other} for other in [site.side(request, "beside")] if other)]
        shown = () if request.get("columns") else query.brief
        for side in sides if is_asked else ():
            title = side.get("within", "The whole corpus") if len(sides) > 1 else ""
            panels.append(
                run_panel(
                    site.corpus,
                    name,
                    side,
                    title=title,
                    page=request.number("page"),
                    order_by=_order(request),
                    shown=shown,
                    bar=BARS.get(name, ""),
                )
            )
    except PhrasebaseError as fault:
        error = forms.in_plain_words(str(fault))
    error = error or next((panel.error for panel in panels if panel.error), "")
    usual, pickers, rare = forms.fields(query)
    status = 400 if error else 200
    panels = [] if error else panels
    return site.page(
        "query", request, status, query=query, usual=usual, pickers=pickers, rare=rare, panels=panels, error=error
    )


def download(site: Site, request: Request, name: str, extension: str) -> Reply | None:
    if name not in query_names():
        return None
    options = _arguments(site, request, name)
    # One row too many shows that the limit is passed.
    options |= {"top": site.options.limits.rows + 1} if is_paged_by_top(name, options) else {}
    stream = site.corpus.stream_query(name, with_methods=True, order_by=_order(request), **options)
    return site.file(f"{name}.{extension}", lambda path: save(site.corpus.limited(stream), path))


def picture(site: Site, request: Request, name: str, extension: str) -> Reply | None:
    if name not in query_names():
        return None
    options = _arguments(site, request, name) | {"order_by": _order(request)}
    return site.file(f"{name}.{extension}", lambda path: site.corpus.plot(name, file=path, **options))


def compare(site: Site, request: Request) -> Reply:
    query, error = find_query("keywords"), ""
    panels: list[Panel] = []
    try:
        options = _arguments(site, request, "keywords")
        first, second = options.pop("within", None), options.pop("against", None)
        if first or second:
            pair = [first or forms.rest(second), second or forms.rest(first)]
            shown = ("item", "frequency", "per_million", "reference_per_million", "keyness")
            for given, (own, other) in zip((first, second), (pair, pair[::-1]), strict=True):
                title = given or "The rest"
                sides = {"within": own, "against": other}
                panels.append(run_panel(site.corpus, "keywords", options | sides, title=title, size=25, shown=shown))
        elif request.fields:
            error = "Pick at least one subcorpus. If the other is left open, it is the rest of the corpus."
    except PhrasebaseError as fault:
        error = forms.in_plain_words(str(fault))
    error = error or next((panel.error for panel in panels if panel.error), "")
    usual = [query.parameters[name] for name in ("items", "n", "matching")]
    return site.page(
        "compare", request, 400 if error else 200, usual=usual, panels=[] if error else panels, error=error
    )
