"""A word-aligned translation: a tokenised sentence, its translation, and a line of links such as 0-0 1-2."""

import re
from collections.abc import Iterator
from itertools import islice

from phrasebase.loaders.document import INNER_SPACE, Document, Malformed, Passages, Syntax
from phrasebase.loaders.source import Source

LINKS = re.compile(r"(?:\s*+\d++-\d++)++\s*")
PAIRS_IN_A_PART = 10_000

Pair = tuple[list[list[str]], list[tuple[int, ...]]]


def looks_aligned(source: Source) -> bool:
    thirds = source.head_lines(9)[2::3]
    return bool(thirds) and "0-" in thirds[0] and " " in thirds[0].strip() and all(map(LINKS.fullmatch, thirds))


def _pairs(source: Source) -> Iterator[Pair]:
    sides: list[list[str]] = []
    number, is_after_gap = 0, False
    for number, line in source.lines():
        if len(sides) == 2 and LINKS.fullmatch(line):
            links = [tuple(map(int, link.split("-"))) for link in line.split()]
            if any(place >= len(side) for link in links for place, side in zip(link, sides, strict=True)):
                raise Malformed("a link leads past the end of its sentence. Words are numbered from 0.", number)
            yield sides, links
            sides = []
        elif line.strip():
            if len(sides) == 2 and is_after_gap:
                yield sides, []
                sides = []
            if len(sides) == 2 or (LINKS.fullmatch(line) and " " in line.strip()):
                raise Malformed("expected a sentence, its translation, and links such as 0-0 1-2.", number)
            sides.append(re.findall(r"[^ \t]+", line))
        is_after_gap = not line.strip()
    if len(sides) == 1:
        raise Malformed("the last sentence has no translation. Add it, or remove the sentence.", number)
    if sides:
        yield sides, []


def read_aligned(source: Source) -> Iterator[Document]:
    """Each side is a document, and each of its words has what it is linked to as a feature."""
    for own, other in ((0, 1), (1, 0)):
        document = Passages(
            Syntax.COLUMNS, f"{source.file.name}#{own + 1}", {"side": str(own + 1)}, columns=("word", "features")
        )
        pairs = enumerate(_pairs(source), start=1)
        while part := list(islice(pairs, PAIRS_IN_A_PART)):
            for number, (sides, links) in part:
                chunks, linked = list(sides[own]), set()
                for place, partner in sorted({(link[own], link[other]) for link in links}):
                    chunks[place] += (INNER_SPACE if place in linked else "\tTranslation=") + sides[other][partner]
                    linked.add(place)
                document.add(" ".join(chunks), {"pair": str(number)})
            yield document.take()
