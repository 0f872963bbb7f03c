"""From a file to its text."""

import codecs
import io
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import chardet

from phrasebase.errors import PhrasebaseError
from phrasebase.loaders.document import Malformed

# The first two spell other scripts in plain ASCII, so ordinary text can pass for them. The last differs from the
# far commoner cp1251 only in its capitals.
NEVER_GUESSED = ("utf-7", "hz-gb-2312", "mac-cyrillic")
MOST_EXAMINED = 1 << 28  # Bytes. A larger file is judged by its beginning, so that it can stream.
BLOCK = 1 << 21
BINARY = "this is a binary file, not text. Leave it out, or name its encoding with --encoding."


def checked_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise PhrasebaseError(f'There is no encoding "{encoding}". Try utf-8, utf-16, cp1252 or latin-1.') from None
    return encoding


def detect(data: bytes, among: Sequence[str] | None = None) -> str:
    encoding = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=among or None, exclude_encodings=NEVER_GUESSED
    )["encoding"]
    if not encoding:
        raise Malformed(BINARY)
    # ASCII is UTF-8, whatever wider encoding it was taken for.
    return "utf-8" if data.isascii() and b"\0" not in data and b"\x1b" not in data else encoding


def plain_name(encoding: str) -> str:
    return codecs.lookup(encoding).name.removesuffix("-sig")


def pieces(file: IO[bytes], encoding: str) -> Iterator[str]:
    """The text, a piece at a time, with line feeds as line ends."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    lines, data = 1, b"start"
    while data:
        data = file.read(BLOCK)
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            line = lines + data.count(b"\n", 0, getattr(error, "start", 0))
            raise Malformed(f"this is not valid {encoding}. Name the right encoding with --encoding.", line) from error
        if "\0" in text:
            raise Malformed(BINARY)
        lines += text.count("\n")
        # Files that were joined end to end have a byte-order mark at each seam.
        yield text.removeprefix("\ufeff").replace("\n\ufeff", "\n")


def decode(path: Path | None, encoding: str | None = None, among: Sequence[str] | None = None) -> tuple[str, str]:
    """The whole text of a file or of standard input, and the name of its encoding."""
    try:
        data = path.read_bytes() if path else sys.stdin.buffer.read()
    except OSError as error:
        raise unreadable(error) from error
    encoding = encoding or detect(data, among)
    return "".join(pieces(io.BytesIO(data), encoding)), plain_name(encoding)


def unreadable(error: OSError) -> Malformed:
    return Malformed(f"{error.strerror or error}. Check its name, and that you may read it.")


def read_text(path: Path | None) -> str:
    try:
        return decode(path)[0]
    except Malformed as error:
        raise PhrasebaseError(error.in_file(path or "Standard input")) from error
