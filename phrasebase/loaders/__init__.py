"""Readers by format. Each turns a file's text into Documents; none knows how they are counted."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from phrasebase.loaders.conllu import looks_like_conllu, read_conllu
from phrasebase.loaders.document import Document, Malformed
from phrasebase.loaders.tagged import looks_tagged, read_tagged
from phrasebase.loaders.text import read_lines, read_text

READERS: dict[str, Callable[[str, str], Iterator[Document]]] = {
    "text": read_text,
    "lines": read_lines,
    "tagged": read_tagged,
    "conllu": read_conllu,
}

# Read as raw text, their markup would be counted as words.
MARKED_UP = re.compile(r"\.(x?html?|xml|tei|vrt|vert|csv|tsv|jsonl?|srt|vtt|rtf|ptb|mrg)", re.IGNORECASE)


def recognise(path: Path, text: str) -> str:
    """The format of a file, from its name and its first lines."""
    if path.suffix.lower() == ".conllu" or looks_like_conllu(text):
        return "conllu"
    if MARKED_UP.fullmatch(path.suffix):
        raise Malformed(
            f"{path.suffix} files are not supported. Save it as plain text, or read it as it is with --format text."
        )
    lines = text[:5000].strip().split("\n")
    if re.match(r"<[?!]?[a-z][^<>]*>", lines[0], re.IGNORECASE) and sum(line.startswith("<") for line in lines) > 2:
        raise Malformed("this is markup. Save it as plain text, or read it as it is with --format text.")
    if len(lines) > 2 and all(re.fullmatch(r"(\S+(\t\S+)+)?", line) for line in lines[:-1]):
        raise Malformed("this has a token a line, in columns. Convert it to CoNLL-U or to word/tag.")
    return "tagged" if looks_tagged(text) else "text"
