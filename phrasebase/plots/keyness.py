"""Keyness against frequency."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from phrasebase.plots.subject import BLUE, GREY, ORANGE, Subject, label, logarithmic

MOST_POINTS = 20_000
MOST_LABELS = 60


def is_up(row: dict[str, Any]) -> bool:
    return bool(row["per_million"] > (row["reference_per_million"] or 0))


def scatter(figure: Figure, subject: Subject) -> None:
    """The listed items stand out from the rest, and are named as far as there is room."""
    figure.set_figheight(5.5)
    axes = figure.subplots()
    others = subject.ask(direction="both", max_p=None, top=MOST_POINTS, order_by=None).to_dicts()
    rest = "others" if len(others) < MOST_POINTS else f"the top {MOST_POINTS:,}"
    # Where a zero is taken as 1/2 on a small side, Log Ratio can point the wrong way.
    others = [row for row in others if is_up(row) == (row["log_ratio"] > 0)]
    listed = subject.result.to_dicts()
    for row in others + listed:
        row["point"] = row["frequency"] + (row["reference_frequency"] or 0), row["log_ratio"]
    for rows, name, look in [
        (others, rest, (4, GREY, "o", 0.3)),
        ([row for row in listed if is_up(row)], "commoner in the target", (22, BLUE, "^", 1)),
        ([row for row in listed if not is_up(row)], "commoner in the reference", (22, ORANGE, "v", 1)),
    ]:
        if rows:
            size, colour, marker, alpha = look
            x, y = zip(*(row["point"] for row in rows), strict=True)
            axes.scatter(x, y, size, colour, marker=marker, alpha=alpha, lw=0, label=name, rasterized=len(x) > 2000)
    logarithmic(axes.xaxis)
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel="frequency on both sides", ylabel="Log Ratio (1 is twice as common in the target)")
    figure.legend(loc="outside lower center", ncols=3)
    figure.suptitle(subject.title)
    figure.draw_without_rendering()  # Labels are placed by their size on the finished page.
    taken = [Bbox([axes.transData.transform(row["point"])] * 2).padded(4) for row in listed[:MOST_LABELS]]
    for row in listed[:MOST_LABELS]:
        text = axes.annotate(label(row["item"]), row["point"], (0, 0), textcoords="offset points", va="center", size=8)
        text.set_in_layout(False)
        away = 1 if row["log_ratio"] > 0 else -1
        for step in [(side * 5, away * rise) for rise in (0, 9, -9, 18, -18, 27, 36, 45, 54) for side in (1, -1)]:
            text.xyann = step
            text.set_horizontalalignment("left" if step[0] > 0 else "right")
            box = text.get_window_extent()
            if not box.count_overlaps(taken) and all(axes.bbox.contains(*corner) for corner in box.corners()):
                taken.append(box)
                if step[1]:
                    line = {"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0}
                    axes.annotate("", row["point"], step, textcoords="offset points", arrowprops=line)
                break
        else:
            text.remove()
    if (named := sum(bool(text.get_text()) for text in axes.texts)) < len(listed):
        axes.text(1, 1, f"{named} of {len(listed):,} named", transform=axes.transAxes, ha="right", va="top", size=8)
