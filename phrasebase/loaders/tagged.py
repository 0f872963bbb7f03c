"""One sentence a line, of word/tag or word_TAG."""

import re
from collections.abc import Iterator

from phrasebase.loaders.document import Document, Syntax


def _separator(text: str) -> tuple[Syntax, float]:
    """The separator that most of the first tokens have, and the share that have it."""
    tokens = text[:20_000].split()[:1000]
    shares = {
        syntax: sum(bool(re.fullmatch(rf".+{syntax}[^{syntax}]+", token)) for token in tokens) / max(len(tokens), 1)
        for syntax in (Syntax.SLASH, Syntax.UNDERSCORE)
    }
    return max(shares.items(), key=lambda pair: pair[1])


def looks_tagged(text: str) -> bool:
    return _separator(text)[1] > 0.8 and "://" not in text[:20].strip() and len(text[:200].split()) > 1


def read_tagged(text: str, language: str) -> Iterator[Document]:
    yield Document(text, _separator(text)[0])
