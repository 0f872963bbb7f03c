"""Raw text, and text that is already split into sentences and tokens."""

import re
from collections.abc import Iterator

from phrasebase.loaders.document import Document, Syntax
from phrasebase.loaders.source import Source
from phrasebase.loaders.tokeniser import split_sentences


def read_raw(source: Source) -> Iterator[Document]:
    for line, block in source.blocks("\n\n"):
        yield Document(split_sentences(block, source.choices.language) + "\n", Syntax.RAW, continues=line > 1)


def looks_like_lines(source: Source) -> bool:
    """Most lines end in a stop that stands alone, and hardly a comma touches its word."""
    lines = source.head_lines(200)
    sample = "\n".join(lines)[:20_000]
    if 4 * len(re.findall("[一-鿿] (?=[一-鿿])", sample)) > len(re.findall("[一-鿿]", sample)) > 20:
        return True  # Chinese that is divided into words.
    ended = sum(bool(re.search(r""" [.!?]( ["'”’)]+)?$""", line.rstrip()[-9:])) for line in lines)
    if ended <= 0.6 * len(lines) or len(lines) < 3:
        return False
    return len(re.findall(r"[^\W\d]{4}[.,](?!\S)", sample)) < 0.05 * len(re.findall(r" [.,](?!\S)", sample))


def read_lines(source: Source) -> Iterator[Document]:
    for line, block in source.blocks():
        yield Document(block, Syntax.TOKENS, continues=line > 1)
