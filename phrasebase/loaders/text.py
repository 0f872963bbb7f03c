"""Raw text, and text that is already split into sentences and tokens."""

from collections.abc import Iterator

from phrasebase.loaders.document import Document, Syntax
from phrasebase.loaders.tokeniser import split_sentences


def read_text(text: str, language: str) -> Iterator[Document]:
    yield Document(split_sentences(text, language), Syntax.RAW)


def read_lines(text: str, language: str) -> Iterator[Document]:
    yield Document(text, Syntax.TOKENS)
