"""What every loader yields.

A document's text has one sentence a line, a blank line between paragraphs, and spaces between chunks.
Its syntax says what a chunk is. Loaders never go through running text word by word: the database reads
each distinct chunk once (sql/build/chunks.sql).
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Syntax(StrEnum):
    RAW = "raw"  # Running text, for the tokeniser.
    TOKENS = "tokens"
    SLASH = "/"  # word/tag
    UNDERSCORE = "_"  # word_TAG
    COLUMNS = "columns"  # As written by annotated_token.


@dataclass(frozen=True)
class Document:
    text: str
    syntax: Syntax
    name: str | None = None  # For files that hold several documents.
    metadata: Mapping[str, str] = field(default_factory=dict)
    sentence_metadata: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # By line of text, from 1.


class Malformed(Exception):
    """A file breaks the rules of its format. The caller adds the file's name."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem, line)
        self.problem, self.line = problem, line

    def in_file(self, name: object) -> str:
        return f"{name}{f', line {self.line}' if self.line else ''}: {self.problem}"


def annotated_token(
    form: str,
    lemma: str = "",
    tag: str = "",
    upos: str = "",
    features: str = "",
    contraction: str | None = None,
    space_after: bool = True,
    head_offset: int | str = "",
    relation: str = "",
) -> str:
    """One chunk in the COLUMNS syntax. A head offset of 0 marks the root."""
    if lemma in ("_", "<unknown>") and lemma != form:
        lemma = ""
    written = "" if contraction is None else "=" + contraction
    space = "1" if space_after else ""
    chunk = f"{form}\t{lemma}\t{tag or upos}\t{upos}\t{features}\t{written}\t{space}\t{head_offset}\t{relation}"
    return chunk.replace(" ", "\x1e")
