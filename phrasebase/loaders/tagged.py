"""One sentence a line, of word/tag or word_TAG."""

from collections.abc import Iterator

from phrasebase.loaders.document import Document, Malformed, Syntax

SAMPLE = 200


def _separator(text: str) -> tuple[Syntax, float]:
    """The separator that most of the first tokens have, and the share that have it."""
    tokens = text.split(maxsplit=SAMPLE)[:SAMPLE]
    shares = {
        syntax: sum(syntax.value in token[1:-1] and "://" not in token for token in tokens) / (len(tokens) or 1)
        for syntax in (Syntax.SLASH, Syntax.UNDERSCORE)
    }
    return max(shares.items(), key=lambda pair: pair[1])


def looks_tagged(text: str) -> bool:
    return _separator(text)[1] > 0.8


def read_tagged(text: str, language: str) -> Iterator[Document]:
    separator, tokens = _separator(text)[0], text.split(maxsplit=SAMPLE)[:SAMPLE]
    if len(tokens) > 3 and all(token.count(separator) > 1 for token in tokens):
        raise Malformed(f'"{tokens[0]}" and the rest have more than a word and a tag. Convert them to CoNLL-U.')
    yield Document(text, separator)
