"""Streaming through XML, and gathering the running text of any markup."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html.entities import html5
from typing import Protocol
from xml.parsers import expat

from phrasebase.loaders.document import Malformed, Passages
from phrasebase.loaders.tokeniser import split_sentences

MOST_NESTED = 5_000


def too_deep() -> Malformed:
    return Malformed(f"its structures are nested over {MOST_NESTED:,} deep. Look for tags that are never closed.")


class Handler(Protocol):
    def start(self, name: str, attributes: dict[str, str]) -> None: ...
    def end(self, name: str) -> None: ...
    def data(self, text: str) -> None: ...


def parse_xml(pieces: Iterable[str | bytes], handler: Handler) -> Iterator[None]:
    """Pauses after each piece. Nothing outside the file is read, and Expat limits the growth of entities."""

    def named_entity(name: str, is_parameter: int) -> None:
        if f"{name};" not in html5:
            raise Malformed(f"the entity &{name}; is not defined in this file. Define it here, or replace it.")
        handler.data(html5[f"{name};"])

    def external_entity(context: str | None, base: str | None, system: str | None, public: str | None) -> int:
        raise Malformed(f"it includes {system}, and other files are never read. Put that text into this file.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.UseForeignDTD(True)
    parser.StartElementHandler, parser.EndElementHandler = handler.start, handler.end
    parser.CharacterDataHandler = handler.data
    parser.SkippedEntityHandler, parser.ExternalEntityRefHandler = named_entity, external_entity
    try:
        for number, piece in enumerate(pieces):
            parser.Parse(piece if number else piece.lstrip())
            yield
        parser.Parse("", True)
    except Malformed as error:
        raise Malformed(error.problem, parser.CurrentLineNumber) from None
    except expat.ExpatError as error:
        raise Malformed(
            f"this is not sound XML: {expat.ErrorString(error.code)}. Mend it in an XML editor.", error.lineno
        ) from error
    yield


@dataclass
class Paragraph:
    """Running text on its way into a document."""

    language: str
    pieces: list[str] = field(default_factory=list)

    def end(self, document: Passages, about: Mapping[str, str] | None = None, *, closes: bool = True) -> None:
        """Unless it closes, the text only ends a sentence."""
        if self.pieces:
            text = " ".join("".join(self.pieces).split())
            self.pieces.clear()
            if text:
                document.add(split_sentences(text, self.language) + "\n" * closes, about)
