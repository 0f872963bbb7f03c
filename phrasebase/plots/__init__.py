"""Pictures of results. A query's header names its kind of picture; bars serve for any other result."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from phrasebase.catalog import find_query
from phrasebase.errors import PhrasebaseError
from phrasebase.output import drafted
from phrasebase.plots import bars, keyness, network, spread
from phrasebase.plots.subject import Subject, style, title
from phrasebase.result import Result

__all__ = ["Subject", "draw", "draw_query"]

KINDS: dict[str, Callable[[Figure, Subject], None]] = {
    "bars": bars.ranked,
    "grid": bars.grid,
    "keyness": keyness.scatter,
    "rates": spread.rates,
    "documents": spread.across_documents,
    "network": network.collocations,
}
EXTENSIONS = (".png", ".svg", ".pdf")


def draw_query(
    run: Callable[..., Result],
    name: str | Path,
    arguments: Sequence[object],
    options: Mapping[str, object],
    file: Path | None,
) -> Figure:
    query, order_by = find_query(name), options.get("order_by")
    values = query.values(arguments, {key: value for key, value in options.items() if key != "order_by"})
    given = {key: value for key, value in values.items() if value != query.parameters[key].default}

    def ask(other: str | Path = name, /, **changes: object) -> Result:
        shared = {key: value for key, value in given.items() if key in find_query(other).parameters}
        return run(other, **{**shared, "order_by": order_by, **changes})

    kind, value, *_ = *query.plot, None
    return draw(Subject(ask(), title(query.name, given), value, {**values, "order_by": order_by}, ask), kind, file)


def draw(subject: Subject, kind: str = "bars", file: Path | None = None) -> Figure:
    if file and file.suffix.lower() not in EXTENSIONS:
        raise PhrasebaseError(f"Cannot write a picture to {file}. End its name in one of {', '.join(EXTENSIONS)}.")
    if kind not in KINDS:
        raise PhrasebaseError(f'There is no plot "{kind}". The kinds are: {", ".join(KINDS)}.')
    if not subject.result.rows:
        raise PhrasebaseError("Nothing was found, so there is nothing to draw.")
    with matplotlib.rc_context(style()), warnings.catch_warnings():
        # An SVG file holds text, which its viewer finds fonts for. Elsewhere a missing letter would be a box.
        warnings.filterwarnings("error" if file and file.suffix.lower() != ".svg" else "ignore", r"Glyph \d+")
        figure = Figure(layout="constrained")
        try:
            KINDS[kind](figure, subject)
            figure.suptitle(subject.title, x=0.01, ha="left", fontsize=10)
            if file:
                with drafted(file) as draft:
                    figure.savefig(draft, format=file.suffix[1:].lower(), dpi=200)
        except UserWarning as warning:
            letter = chr(int(re.findall(r"\d+", str(warning))[0]))
            raise PhrasebaseError(
                f'No font here has "{letter}". Install Noto Sans for its script, or write an .svg file.'
            ) from None
    return figure
