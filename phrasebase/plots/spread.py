"""Rates by group or over time, with their intervals; and hits across documents."""

from datetime import date
from itertools import accumulate, cycle, pairwise
from math import nan
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phrasebase.errors import PhrasebaseError
from phrasebase.output.table import is_number
from phrasebase.plots.bars import MOST_BARS
from phrasebase.plots.subject import BLUE, GREY, ORANGE, Subject, label
from phrasebase.result import Result

RATE = "per million words, with 95% intervals"
LINES = [
    (BLUE, "o"),
    (ORANGE, "s"),
    ("#009E73", "^"),
    ("#CC79A7", "D"),
    ("#E69F00", "v"),
    ("black", "x"),
    ("#56B4E9", "P"),
    (GREY, "*"),
]
MOST_PANELS = 8


def rates(figure: Figure, subject: Subject) -> None:
    if not subject.options.get("by"):
        across_documents(figure, subject)
        return
    first, *others = subject.result.columns[: subject.result.columns.index("frequency")]
    rows = [row for row in subject.result.to_dicts() if row["words"]]
    lines: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        if is_number(row[first]) or isinstance(row[first], date):
            lines.setdefault(label(*(row[name] for name in others)), []).append(row)
    if (len(lines) > len(LINES)) if lines else (len(rows) > MOST_BARS):
        raise PhrasebaseError(
            f"A picture can show {len(LINES)} lines or {MOST_BARS} groups. Choose other columns, or a subcorpus."
        )
    axes, step = figure.subplots(), subject.options.get("bin")
    for (name, line), (colour, marker) in zip(lines.items(), cycle(LINES)):
        points = sorted((row[first], *_interval(row)) for row in line)
        # A line breaks off where a step has no text.
        gaps = [(a[0] + step, nan, nan, nan) for a, b in pairwise(points) if step and b[0] - a[0] > step]
        x, y, low, high = zip(*sorted(points + gaps), strict=True)
        axes.vlines(x, low, high, color=colour, alpha=0.3, linewidth=0.8)
        axes.plot(x, y, color=colour, marker=marker, markersize=4 if len(x) < 60 else 0, label=name)
        axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
    if lines:
        if all(isinstance(row[first], int | None) for row in rows):
            axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        axes.set(xlabel=f"{first}, from the start of each step of {step}" if step else first, ylabel=RATE, ylim=0)
        if others:
            axes.legend(title=", ".join(others))
        return
    figure.set_figheight(1.3 + 0.25 * len(rows))
    for place, (rate, lower, upper) in enumerate(map(_interval, rows)):
        axes.plot([lower, upper], [place, place], color=BLUE)
        axes.plot(rate, place, "o", color=BLUE, clip_on=False)
    axes.set_yticks(range(len(rows)), [label(*(row[name] for name in (first, *others))) for row in rows])
    axes.grid(axis="y", color="#EEEEEE")
    axes.set(xlabel=RATE, xlim=0, ylim=(len(rows) - 0.4, -0.6))


def _interval(row: dict[str, Any]) -> tuple[float, float, float]:
    return row["per_million"], row["per_million_low"], row["per_million_high"]


def across_documents(figure: Figure, subject: Subject) -> None:
    """A strip for the search, or for each of the first items that it found."""
    is_each = subject.options.get("each")
    searches = list(dict.fromkeys(subject.result["item"]))[:MOST_PANELS] if is_each else [subject.options["search"]]
    figure.set_figheight(1.2 + 1.5 * len(searches))
    panels = figure.subplots(len(searches), sharex=True, squeeze=False)[:, 0]
    for axes, search in zip(panels, searches, strict=True):
        exactly = {"literal": True, "search_by": subject.options.get("attribute")} if is_each else {}
        _strip(
            axes,
            subject.ask("distribution", search=search, by=None, each=False, top=0, order_by=None, **exactly),
            search,
        )
        axes.label_outer()


def _strip(axes: Axes, by_document: Result, search: str) -> None:
    """Each document is as wide as it is long, so that area stands for hits."""
    edges = [0, *accumulate(by_document["words"])]
    heights = [rate or 0 for rate in by_document["per_million"]]
    axes.stairs(heights, edges, fill=True, facecolor=BLUE, edgecolor=BLUE, linewidth=0.3)
    axes.axhline(1e6 * sum(by_document["frequency"]) / edges[-1], color=ORANGE, ls="--", lw=0.8)
    peak = heights.index(max(heights))
    axes.set_title(label(search), loc="left", fontsize=9, fontweight="bold")
    found = f"in {sum(map(bool, heights)):,} of {len(heights):,} documents"
    highest = f"; highest in {label(by_document['document'][peak])}" if heights[peak] else ""
    axes.set_title(found + highest, loc="right", fontsize=8, color="#555555")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel="words, document after document (dashes: the overall rate)", ylabel="per million")
    axes.set(xlim=(0, edges[-1]), ylim=0)
    axes.spines["bottom"].set_color(GREY)
