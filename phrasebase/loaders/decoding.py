"""From a file to its text."""

import codecs
import sys
from collections.abc import Sequence
from pathlib import Path

import chardet

from phrasebase.errors import PhrasebaseError
from phrasebase.loaders.document import Malformed

# These spell other scripts in plain ASCII, so ordinary text can pass for them.
NEVER_GUESSED = ("utf-7", "hz-gb-2312")


def checked_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise PhrasebaseError(f'There is no encoding "{encoding}". Try utf-8, utf-16, cp1252 or latin-1.') from None
    return encoding


def decode(path: Path | None, encoding: str | None = None, among: Sequence[str] | None = None) -> tuple[str, str]:
    """The text of a file or of standard input, with line feeds as line ends, and the name of its encoding."""
    try:
        data = path.read_bytes() if path else sys.stdin.buffer.read()
    except OSError as error:
        raise Malformed(f"{error.strerror}. Check its name, and that you may read it.") from error
    encoding = (
        encoding
        or chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=among or None, exclude_encodings=NEVER_GUESSED
        )["encoding"]
    )
    try:
        text = data.decode(encoding) if encoding else ""
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Malformed(f"this is not valid {encoding}. Name the right encoding with --encoding.", line) from error
    if not encoding or "\0" in text:
        raise Malformed("this is a binary file, not text. Leave it out, or name its encoding with --encoding.")
    # ASCII is UTF-8, whatever wider encoding it was read in.
    name = "utf-8" if text.isascii() and len(text) == len(data) else codecs.lookup(encoding).name
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff"), name.removesuffix("-sig")


def read_text(path: Path | None) -> str:
    try:
        return decode(path)[0]
    except Malformed as error:
        raise PhrasebaseError(error.in_file(path or "Standard input")) from error
