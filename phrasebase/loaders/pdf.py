"""PDF: the text layer, without running heads, page numbers, contents and note marks. Broken words are made whole."""

import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from phrasebase.loaders.document import Document, Malformed, Syntax
from phrasebase.loaders.source import Source
from phrasebase.loaders.tokeniser import split_sentences

MARGIN = 2  # How many lines at each end of a page may be a running head or foot.
LEADER = re.compile(
    r"(?:\. ?){5}\s*(?:\d+|[ivxlc]+)(?:[,–-] ?\d*)*$"
)  # Dots up to a page number: contents or an index.
# A number straight after a word or a mark. After fewer letters it is likelier a power, as in km².
ATTACHED = re.compile(r"\d(?:(?<=[^\W\d]{3}.)|(?<=[^\d\s][.,;:!?)\]”’\"'].))\d{0,2}(?:[,–-]\d{1,3})*\b")


def read_pdf(source: Source) -> Iterator[Document]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(source.file.path) as pdf:
            # PDFium marks the hyphens that it finds at line ends, and closes those lines up.
            pages = [re.sub("[\ufffe\x02]", "-\n", _without_note_marks(page.get_textpage())) for page in pdf]
    except pypdfium2.PdfiumError as error:
        raise Malformed("this PDF is damaged, or has a password. Open it and save it again.") from error
    by_page = [[line.strip() for line in page.splitlines() if line.strip()] for page in pages]
    lines = [line for line in _without_margins(by_page) if not LEADER.search(line[-200:])] or [*chain(*by_page)]
    if not any(character.isalnum() for line in lines for character in line):
        raise Malformed("this PDF has no text, only pictures of it. Run it through OCR first.")
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), _paragraphs(lines))
    yield Document(split_sentences(_rejoined(text.replace("\0", " ")), source.choices.language), Syntax.RAW)


def _without_note_marks(layer: Any) -> str:
    """A page's text, less the numbers that stand raised after a word."""
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    def unless_raised(number: re.Match[str]) -> str:
        place = len(number.string[: number.start()].encode("utf-16-le")) // 2  # PDFium counts in UTF-16.
        (left, bottom, _, top), own = (
            layer.get_charbox(character_at(layer, at), loose=True) for at in (place - 1, place)
        )
        return "" if own[0] > left and own[1] > bottom + 0.2 * (top - bottom) else number[0]

    return ATTACHED.sub(unless_raised, layer.get_text_range())


def _without_margins(pages: list[list[str]]) -> list[str]:
    """A line at a page's edge is dropped if, numbers apart, it stands there on nearby pages; or has the page number."""

    def shape(line: str) -> str:
        return re.sub(r"\d+|\b[ivx]+$", "0", line)

    seen: dict[str, list[int]] = defaultdict(list)
    for number, lines in enumerate(pages):
        for edge in {shape(line) for line in lines[:MARGIN] + lines[-MARGIN:]}:
            seen[edge].append(number)
    # Left and right pages often have different heads. What also stands inside a page is the text repeating itself.
    heads = {
        edge
        for edge, numbers in seen.items()
        if edge[-1] not in ".,;!?"
        and any(third - first <= 4 for first, third in zip(numbers, numbers[2:], strict=False))
    }
    if heads:
        heads -= {shape(line) for lines in pages for line in lines[MARGIN:-MARGIN]}
    return [
        line
        for lines, numbered in zip(pages, _numbered_lines(pages), strict=True)
        for place, line in enumerate(lines)
        if MARGIN <= place < len(lines) - MARGIN
        or not (
            shape(line) in heads
            or place == numbered
            or (shape(line) == "0" and len(pages) > 1 and place in (0, len(lines) - 1))
        )
    ]


def _numbered_lines(pages: list[list[str]]) -> Iterator[int | None]:
    """The place of each page's shortest edge line that begins or ends with a number in step with the pages around."""
    found = [
        [
            (int(word) - number, place)
            for place, line in enumerate(lines)
            if not MARGIN <= place < len(lines) - MARGIN
            for word in {line.split()[0], line.split()[-1]}
            if word.isdecimal() and len(word) < 6
        ]
        for number, lines in enumerate(pages)
    ]
    for number, lines in enumerate(pages):
        steps = Counter(step for own in found[max(number - 3, 0) : number + 4] for step in {step for step, _ in own})
        size, place = min(
            ((len(lines[place]), place) for step, place in found[number] if steps[step] >= 4), default=(0, 0)
        )
        # Text can be in step too, but a footnote ends like a sentence, and other lines fill the page's width.
        yield place if 0 < size < 0.75 * max(map(len, lines), default=0) and lines[place][-1] not in ".,;!" else None


def _paragraphs(lines: list[str]) -> str:
    """A short line ends a paragraph or is a heading, unless the next plainly goes on from it."""
    full = statistics.median_high(map(len, lines))
    return "".join(
        line
        + ("\n\n" if len(line) < 0.6 * full and not following[:1].islower() and line[-1] not in ",-‐\xad" else "\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    )


def _rejoined(text: str) -> str:
    """The hyphen stays before a capital or a digit, in a word that this text mostly hyphenates, and in X-based."""
    spellings = Counter(text.lower().translate(dict.fromkeys(map(ord, '.,;:!?()"“”'), " ")).split())

    endings = Counter(word.rpartition("-")[2] for word in spellings if "-" in word)

    def whole(broken: re.Match[str]) -> str:
        before = re.search(r"[\w-]*\Z", text[max(broken.start() - 40, 0) : broken.start()])
        first, second = before[0].lower() if before else "", broken[1]
        solid, hyphenated = spellings[first + second.lower()], spellings[f"{first}-{second.lower()}"]
        is_compound = second[0].isdigit() or first[-1:].isdigit() or (second.istitle() and not solid)
        if not solid and re.match(r"(?:and|or|und|oder) \w+-", text[broken.start(1) : broken.start(1) + 40]):
            return f"- {second}"  # As in pre- and post-war.
        is_like_others = not solid and spellings[first] > 0 and endings[second.lower()] > 1
        return "-" * (is_compound or hyphenated > solid or is_like_others) + second

    return re.sub(r"[-‐\xad](?<=\w.)\n(\w+)", whole, text)
