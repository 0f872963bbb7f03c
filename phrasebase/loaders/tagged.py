"""One sentence a line, of word/tag or word_TAG."""

from collections.abc import Iterator

from phrasebase.loaders.document import Document, Malformed, Syntax
from phrasebase.loaders.source import Source

SAMPLE = 200


def _separator(tokens: list[str]) -> tuple[Syntax, float]:
    """The separator that most of the first tokens have, and the share that have it."""
    shares = {
        syntax: sum(mark in token[1:-1] and "://" not in token for token in tokens) / (len(tokens) or 1)
        for syntax, mark in ((Syntax.SLASH, "/"), (Syntax.UNDERSCORE, "_"))
    }
    return max(shares.items(), key=lambda pair: pair[1])


def _sample(source: Source) -> list[str]:
    return source.head.split(maxsplit=SAMPLE)[:SAMPLE]


def looks_tagged(source: Source) -> bool:
    return _separator(_sample(source))[1] > 0.8


def read_tagged(source: Source) -> Iterator[Document]:
    tokens = _sample(source)
    separator = _separator(tokens)[0]
    if len(tokens) > 3 and all(token.count(separator) > 1 for token in tokens):
        raise Malformed(f'"{tokens[0]}" and the rest have more than a word and a tag. Write them a token a line.')
    for line, block in source.blocks():
        yield Document(block, separator, continues=line > 1)
