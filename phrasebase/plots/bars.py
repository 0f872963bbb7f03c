"""Ranked bars, a value against its rank, and a grid of items by groups."""

import math
from itertools import takewhile

from matplotlib.figure import Figure

from phrasebase.errors import PhrasebaseError
from phrasebase.plots.subject import BLUE, ORANGE, Subject, label, logarithmic
from phrasebase.sqltext import names_in

MOST_BARS = 60


def _columns(subject: Subject) -> tuple[list[str], str]:
    """The columns that name a row, and the one to draw: what the rows are ordered by, if that is a number."""
    columns, numeric = subject.result.columns, subject.numeric_columns()
    if subject.options.get("spectrum") and subject.options.get("by"):
        raise PhrasebaseError("A picture shows one spectrum. Choose its texts with --within, and leave out --by.")
    if by := subject.options.get("by"):
        names = list(columns[: len(names_in(by))])
        names += takewhile(lambda name: name not in numeric, columns[len(names) :])
    else:
        names = list(takewhile(lambda name: name not in numeric, columns)) or [columns[0]]
        names = [name for name in names if name != "subcorpus"] or names
    wanted = [*str(subject.options.get("order_by")).lower().split()[:1], subject.value, *numeric]
    if subject.value in columns and subject.value not in numeric:
        raise PhrasebaseError(f"There is nothing to draw: {subject.value} is empty in every row.")
    value = next((name for name in wanted if name in numeric and name not in names), None)
    if value is None:
        raise PhrasebaseError("A picture needs a column that names the rows, and then a column of numbers.")
    return names, value


def ranked(figure: Figure, subject: Subject) -> None:
    """More rows than can be labelled are drawn against their rank, or against a first column of numbers."""
    names, column = _columns(subject)
    values = [float("nan" if value is None else value) for value in subject.result[column]]
    meaning = str(subject.options.get("measure") or column if column == "score" else column).replace("_", " ")
    if "search_a" in subject.options and column == "t_score":
        first, second = (label(subject.options[f"search_{side}"] or "the rest") for side in "ab")
        meaning += f": above 0 for {first}, below for {second}"
    axes = figure.subplots()
    if not any(map(math.isfinite, values)):
        raise PhrasebaseError(f"There is nothing to draw: {column} is never a finite number.")
    if len(values) <= MOST_BARS:
        figure.set_figheight(1.3 + 0.21 * len(values))
        drawn = axes.barh(range(len(values)), values, color=[ORANGE if value < 0 else BLUE for value in values])
        axes.bar_label(drawn, fmt=lambda v: f"{v:,.0f}" if abs(v) >= 100 else f"{v:.3g}", padding=3, fontsize=8)
        axes.set_yticks(range(len(values)), subject.labels(names))
        axes.tick_params(axis="y", length=0)
        axes.margins(x=0.1)
        axes.set(
            xlabel=meaning, ylabel=names[0] * (names[0] in subject.numeric_columns()), ylim=(len(values) - 0.4, -0.6)
        )
    elif names[0] in subject.numeric_columns():
        axes.plot(subject.result[names[0]], values, ".", color=BLUE)
        axes.set(xlabel=names[0].replace("_", " "), ylabel=meaning)
        if names[0] == "frequency":
            logarithmic(axes.xaxis)
            logarithmic(axes.yaxis)
    else:
        labels = subject.result[names[-1]]
        order = sorted((row for row, value in enumerate(values) if math.isfinite(value)), key=lambda row: -values[row])
        axes.plot(range(1, len(order) + 1), [values[row] for row in order], color=BLUE)
        for rank in (10**power for power in range(len(str(len(order))))):
            point = rank, values[order[rank - 1]]
            axes.plot(*point, "o", color=BLUE, markersize=4)
            axes.annotate(label(labels[order[rank - 1]]), point, (4, 4), textcoords="offset points")
        logarithmic(axes.xaxis)
        if values[order[-1]] > 0:
            logarithmic(axes.yaxis)
        axes.set(xlabel="rank", ylabel=meaning)


def grid(figure: Figure, subject: Subject) -> None:
    """Each bundle's rate in each group."""
    if not subject.options.get("by"):
        ranked(figure, subject)
        return
    table = subject.ask(side_by_side=True, order_by=None)
    if len(table) > MOST_BARS or len(table.columns) > 40:
        raise PhrasebaseError(
            f"{len(table)} bundles in {len(table.columns) - 2} groups are too many to read. Lower --top."
        )
    rates = [row[2:] for row in table]
    highest = max(map(max, rates))
    figure.set_size_inches(max(7.5, 2.5 + 0.42 * len(rates[0])), 2 + 0.23 * len(rates))
    axes = figure.subplots()
    cells = axes.imshow(rates, cmap="Blues", aspect="auto", vmin=0)
    for y, row in enumerate(rates):
        for x, rate in enumerate(row):
            ink = "white" if rate > 0.55 * highest else "black"
            axes.text(x, y, f"{rate:.0f}", ha="center", va="center", fontsize=7, color=ink)
    axes.set_xticks(
        range(len(rates[0])), map(label, table.columns[2:]), rotation=40, ha="right", rotation_mode="anchor"
    )
    axes.set_yticks(range(len(rates)), map(label, table["bundle"]))
    figure.colorbar(cells, label="per million words", aspect=40)
