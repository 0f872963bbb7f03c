"""A collocation network: the node, its collocates, and theirs."""

import cmath
import math

from matplotlib.figure import Figure

from phrasebase.plots.subject import BLUE, GREY, ORANGE, Subject, label

INNER, OUTER = 10, 3  # Collocates of the node, and of each of those.


def collocations(figure: Figure, subject: Subject) -> None:
    """Two rings keep every word readable, and the picture the same from run to run."""
    node = subject.options["search"]
    first = {row["collocate"]: row["score"] for row in subject.result.to_dicts()[:INNER] if row["score"] is not None}
    places = {word: cmath.rect(0.55, 2 * math.pi * (number + 0.25) / len(first)) for number, word in enumerate(first)}
    places[node] = 0j
    links = [(node, word, score) for word, score in first.items()]
    for word in first:
        exactly = {"search": word, "literal": True, "search_by": subject.options["attribute"]}
        own = subject.ask(**exactly, matching=None, top=OUTER + 1, order_by=None).to_dicts()
        own = [row for row in own if row["collocate"] not in (word, node.lower()) and row["score"] is not None][:OUTER]
        for number, row in enumerate(own):
            turn = (number - (len(own) - 1) / 2) * 2 * math.pi / INNER / OUTER
            places.setdefault(row["collocate"], cmath.rect(1, cmath.phase(places[word]) + turn))
            links.append((word, row["collocate"], row["score"]))
    figure.set_size_inches(7.5, 7.5)
    axes = figure.subplots()
    low, high = min((link[2] for link in links), default=0), max((link[2] for link in links), default=0)
    for start, end, score in links:
        width = 0.6 + 3 * (score - low) / (high - low or 1)
        # Other links go round the centre, so that none can be taken for the node's.
        (near, angle), (far, goal) = cmath.polar(places[start]), cmath.polar(places[end])
        turn = math.remainder(goal - angle, math.tau)
        bend = 0 if start == node or abs(turn) < 0.4 else -0.06 - 0.08 * abs(turn)
        way = [
            cmath.rect(near + (far - near) * t + bend * math.sin(math.pi * t), angle + turn * t)
            if bend
            else places[start] + (places[end] - places[start]) * t
            for t in (step / 30 for step in range(31))
        ]
        colour = BLUE if start == node else GREY
        axes.plot([p.real for p in way], [p.imag for p in way], color=colour, linewidth=width, alpha=0.7)
    for word, place in places.items():
        if word == node or word in first:
            box = {"boxstyle": "round", "facecolor": "white", "edgecolor": ORANGE if word == node else BLUE}
            size = 12 if word == node else 9
            axes.text(place.real, place.imag, label(word), ha="center", va="center", size=size, bbox=box)
        else:
            is_left = place.real < 0
            axes.text(
                1.02 * place.real,
                1.02 * place.imag,
                label(word),
                ha="right" if is_left else "left",
                va="center",
                rotation=math.degrees(cmath.phase(place)) + 180 * is_left,
                rotation_mode="anchor",
            )
    measure = str(subject.options.get("measure", "log_dice")).replace("_", " ")
    figure.supxlabel(f"A line's width is its {measure}, from {low:.3g} to {high:.3g}.", fontsize=8)
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3), aspect="equal")
    axes.set_axis_off()
