"""Word's docx and OpenDocument's odt: the body's text as it stands with all changes accepted."""

import zipfile
from collections.abc import Iterator

from phrasebase.loaders.archives import DAMAGE, check_expansion
from phrasebase.loaders.decoding import BLOCK
from phrasebase.loaders.document import Document, Malformed, Passages, Syntax
from phrasebase.loaders.markup import MOST_NESTED, Paragraph, parse_xml, too_deep
from phrasebase.loaders.source import Source

PARAGRAPHS = frozenset({"w:p", "text:p", "text:h"})
CHARACTERS = {
    **dict.fromkeys(["w:tab", "w:br", "w:cr", "text:s", "text:tab", "text:line-break"], " "),
    "w:noBreakHyphen": "-",
}
# Deleted text, field codes, a text box's second copy, ruby, drawings' measurements, notes and comments.
LEFT_OUT = frozenset(
    "w:del w:moveFrom w:instrText mc:Fallback w:rt w:pPr wp:posOffset wp:align wp14:pctWidth wp14:pctHeight"
    " text:tracked-changes text:note office:annotation svg:title svg:desc text:ruby-text".split()
)


class _Body:
    def __init__(self, language: str) -> None:
        self.document, self.language = Passages(Syntax.RAW), language
        self.paragraphs: list[Paragraph] = []  # A text box puts one inside another.
        self.depth = self.left_out = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MOST_NESTED:
            raise too_deep()
        if name in LEFT_OUT:
            self.left_out += 1
        elif name in PARAGRAPHS:
            self.paragraphs.append(Paragraph(self.language))
        elif name in CHARACTERS:
            self.data(CHARACTERS[name])

    def end(self, name: str) -> None:
        self.depth -= 1
        if name in LEFT_OUT:
            self.left_out -= 1
        elif name in PARAGRAPHS:
            self.paragraphs.pop().end(self.document)

    def data(self, text: str) -> None:
        if self.paragraphs and not self.left_out:
            self.paragraphs[-1].pieces.append(text)


def read_office(source: Source) -> Iterator[Document]:
    body = _Body(source.choices.language)
    try:
        check_expansion(source.file.path)
        with zipfile.ZipFile(source.file.path) as package:
            names = package.namelist()
            main = next(n for n in ("word/document.xml", "word/document2.xml", "content.xml") if n in names)
            with package.open(main) as part:
                for _ in parse_xml(iter(lambda: part.read(BLOCK), b""), body):
                    pass
    except (*DAMAGE, StopIteration) as error:
        raise Malformed("this document is damaged, or has a password. Open it and save it again.") from error
    yield body.document.take()
