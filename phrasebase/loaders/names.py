"""Metadata in file names, as in the pattern {year}-{author}*.txt."""

import re
from collections.abc import Sequence

from phrasebase.errors import PhrasebaseError, some_of
from phrasebase.loaders.columns import typed_columns
from phrasebase.loaders.sheet import Sheet


def read_names(pattern: str, files: Sequence[str], *, must_fit: bool) -> Sheet:
    """The pattern may leave out the extension, and the folders at the start."""
    pieces = re.split(r"\{([^{}]*)\}", pattern.replace("\\", "/"))
    names = pieces[1::2]
    if not names or not all(names) or len(set(names)) < len(names) or not all(pieces[2:-1:2]):
        raise PhrasebaseError(
            "A name pattern has different column names in braces, with something between them: {year}_{author}.txt"
        )
    regex = "([^/]+?)".join("[^/]*?".join(map(re.escape, fixed.split("*"))) for fixed in pieces[::2])
    compiled = re.compile(rf"(?:.*/)?{regex}(?:\.[a-z][a-z0-9]{{0,5}})?", re.IGNORECASE)
    found = [compiled.fullmatch(file) for file in files]
    odd = list(dict.fromkeys(file for file, match in zip(files, found, strict=True) if not match))
    if must_fit and not any(found):
        raise PhrasebaseError(f"No file's name fits the pattern {pattern}. They are like {some_of(odd, 3)}.")
    return Sheet(
        typed_columns([dict(zip(names, match.groups(), strict=True)) if match else {} for match in found]),
        list(map(bool, found)),
        [f"Names that do not fit the pattern: {some_of(odd)}."] if odd else [],
    )
