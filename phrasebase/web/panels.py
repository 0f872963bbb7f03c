"""A result as it stands on a page."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from phrasebase.catalog import find_query
from phrasebase.definitions import glossary
from phrasebase.errors import PhrasebaseError
from phrasebase.output.table import decimals_for, displayed, is_number
from phrasebase.result import Result
from phrasebase.sandbox import Sandbox, explained, some_rows
from phrasebase.web.exchange import address
from phrasebase.web.forms import in_plain_words, label
from phrasebase.web.links import Link, links

PAGE = 50
OTHER_UNITS = (
    "A link shows the hits that have the word near them. Their number can differ from its count here, which is of its"
    " own occurrences, or of sentences, documents or grammatical pairs."
)
LONGEST_CELL = 2000
# Numbers that are names take no thousands separator.
COUNTS = ("frequency", "words", "documents", "types", "hapaxes", "variants", "hits", "_count", "tests", "longer")


@dataclass(frozen=True)
class Column:
    name: str
    kind: str  # number, text or code; or in a concordance left, node or right.
    meaning: str


@dataclass(frozen=True)
class Line:
    cells: Sequence[str]
    subject: int  # The place of the cell that carries the first link.
    links: Sequence[Link]
    share: float | None = None  # For a bar.


@dataclass
class Panel:
    title: str = ""
    columns: Sequence[Column] = ()
    lines: Sequence[Line] = ()
    sql: str = ""
    first: int = 1  # The number of the first row.
    has_more: bool = False
    notes: list[str] = field(default_factory=list)
    error: str = ""
    whole: str = ""  # The address of the query's own page.
    options: Mapping[str, Any] = field(default_factory=dict)
    measure: str = "score"  # What the column score holds.

    @property
    def is_right_to_left(self) -> bool:
        classes = Counter(
            map(unicodedata.bidirectional, "".join(cell for line in self.lines[:5] for cell in line.cells[-3:]))
        )
        return classes["R"] + classes["AL"] > classes["L"]


def panel_of(
    result: Result,
    query: str = "",
    options: Mapping[str, Any] | None = None,
    shown: Sequence[str] = (),
    bar: str = "",
    punctuation: str = "break",
) -> Panel:
    names = list(shown or result.columns)
    values = {name: result[name] for name in names}
    is_concordance = {"left", "node", "right"} <= set(names)

    def kind(name: str) -> str:
        if is_concordance and name in ("left", "node", "right"):
            return name
        return "number" if any(map(is_number, values[name])) else "code" if name == "explain_value" else "text"

    def texts(name: str) -> list[str]:
        decimals, is_count = decimals_for(values[name]), any(part in name for part in COUNTS)
        if kind(name) == "code":
            return [str(value)[: 100 * LONGEST_CELL] for value in values[name]]
        if (step := (options or {}).get("bin", 1)) > 1 and name == names[0] and kind(name) == "number":
            return ["" if value is None else f"{value}–{value + step - 1}" for value in values[name]]
        written = (f"{v:,}" if is_count and type(v) is int else displayed(v, decimals) for v in values[name])
        return [text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…" for text in written]

    known = {**glossary()["columns"], **glossary()["formulas"]}
    columns = [
        Column(name, kind(name), known.get(f"{query}.{name}") or known.get(name, "") if query else "") for name in names
    ]
    highest = max((value or 0 for value in result[bar]), default=0) if bar else 0
    lines = []
    for row, cells in zip(result.to_dicts(), zip(*map(texts, names), strict=True), strict=True):
        subject, found = links(query, options or {}, row, punctuation)
        share = (row[bar] or 0) / highest if highest else None
        lines.append(Line(cells, names.index(subject) if subject in names else 0, found, share))
    return Panel(columns=columns, lines=lines, sql=result.sql, notes=list(result.notes), options=options or {})


def is_paged_by_top(name: str, options: Mapping[str, Any]) -> bool:
    """Whether top is a mere limit, which the site may set; and not a number for each group, or the user's own."""
    query = find_query(name)
    top = query.parameters.get("top")
    is_limit = "LIMIT nullif($top, 0)" in query.body and not options.get(query.top_is_no_limit_with)
    return bool(top and is_limit and top.default in (0, 20, None) and "top" not in options)


def run_panel(
    corpus: Sandbox,
    name: str,
    options: Mapping[str, Any],
    *,
    title: str = "",
    page: int = 1,
    size: int = PAGE,
    order_by: str | None = None,
    shown: Sequence[str] = (),
    bar: str = "",
) -> Panel:
    query, start = find_query(name), (page - 1) * size
    paging: dict[str, Any] = {}
    if is_paged_by_top(name, options):
        paging = {"top": size, "page": page} if "page" in query.parameters else {"top": page * size + 1}
    whole = address(f"/query/{name}", options)
    try:
        stream = corpus.limited(corpus.stream_query(name, order_by=order_by, **options, **paging))
        skipped = 0 if "page" in paging else start
        result = some_rows(stream, skipped, skipped + size + 1, stream.sql)
    except PhrasebaseError as error:
        return Panel(title, error=in_plain_words(explained(error)), whole=whole)
    has_more = len(result) > size
    del result.rows[size:]
    shown = [column for column in shown or result.columns if column not in query.footnotes and column in result.columns]
    panel = panel_of(
        result, name, options, [column for column in shown if column != "position"], bar, corpus.punctuation
    )
    if result.rows:
        panel.notes += [
            f"{label(column)}: {result[column][0]:,}." for column in query.footnotes if column in result.columns
        ]
        panel.notes += [OTHER_UNITS] * (name in ("collocates", "contrast", "sketch") and size == PAGE)
        has_more = has_more or (
            "page" in paging and min(result["hits"][0], options.get("sample", 1 << 62)) > page * size
        )
    else:
        panel.notes.append(in_plain_words(" ".join(["Nothing found.", *query.explanations(query.values((), options))])))
    if "measure" in query.parameters and not options.get("chains"):
        panel.measure = options.get("measure") or str(query.parameters["measure"].default)
    panel.title, panel.first, panel.has_more, panel.whole = title, start + 1, has_more, whole
    return panel
