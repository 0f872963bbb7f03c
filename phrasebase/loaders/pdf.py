"""PDF: the text layer, without running heads and page numbers, and with broken words made whole."""

import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterator

from phrasebase.loaders.document import Document, Malformed, Syntax
from phrasebase.loaders.source import Source
from phrasebase.loaders.tokeniser import split_sentences

MARGIN = 2  # How many lines at each end of a page may be a running head or foot.


def read_pdf(source: Source) -> Iterator[Document]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(source.file.path) as pdf:
            # PDFium marks the hyphens that it finds at line ends, and closes those lines up.
            pages = [re.sub("[\ufffe\x02]", "-\n", page.get_textpage().get_text_range()) for page in pdf]
    except pypdfium2.PdfiumError as error:
        raise Malformed("this PDF is damaged, or has a password. Open it and save it again.") from error
    lines = _without_margins([[line.strip() for line in page.splitlines() if line.strip()] for page in pages])
    if not any(character.isalnum() for line in lines for character in line):
        raise Malformed("this PDF has no text, only pictures of it. Run it through OCR first.")
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), _paragraphs(lines))
    yield Document(split_sentences(_rejoined(text.replace("\0", " ")), source.choices.language), Syntax.RAW)


def _without_margins(pages: list[list[str]]) -> list[str]:
    """A line at a page's edge is dropped if, numbers apart, it stands there on many pages; or is only a number."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    seen = Counter(edge for lines in pages for edge in {shape(line) for line in lines[:MARGIN] + lines[-MARGIN:]})
    # Left and right pages often have different heads. What also stands inside a page is the text repeating itself.
    heads = {edge for edge, times in seen.items() if times >= max(3, len(pages) / 3) and edge[-1] not in ".,;!?"}
    if heads:
        heads -= {shape(line) for lines in pages for line in lines[MARGIN:-MARGIN]}
    return [
        line
        for lines in pages
        for place, line in enumerate(lines)
        if MARGIN <= place < len(lines) - MARGIN
        or not (shape(line) in heads or (line.isdigit() and len(pages) > 1 and place in (0, len(lines) - 1)))
    ]


def _paragraphs(lines: list[str]) -> str:
    """A short line ends a paragraph or is a heading, unless the next plainly goes on from it."""
    full = statistics.median_high(map(len, lines))
    return "".join(
        line
        + ("\n\n" if len(line) < 0.6 * full and not following[:1].islower() and line[-1] not in ",-‐\xad" else "\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    )


def _rejoined(text: str) -> str:
    """The hyphen stays before a capital or a digit, and in a word that this text mostly hyphenates."""
    spellings = Counter(text.lower().translate(dict.fromkeys(map(ord, '.,;:!?()"“”'), " ")).split())

    def whole(broken: re.Match[str]) -> str:
        before = re.search(r"[\w-]*\Z", text[max(broken.start() - 40, 0) : broken.start()])
        first, second = before[0].lower() if before else "", broken[1]
        solid, hyphenated = spellings[first + second.lower()], spellings[f"{first}-{second.lower()}"]
        is_compound = second[0].isdigit() or first[-1:].isdigit() or (second.istitle() and not solid)
        return "-" * (is_compound or hyphenated > solid) + second

    return re.sub(r"[-‐\xad](?<=\w.)\n(\w+)", whole, text)
