"""Finding the texts among the paths that a user names."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from phrasebase.errors import PhrasebaseError

SHEET = re.compile(r"metadata\.[ct]sv|cats\.txt", re.IGNORECASE)
ABOUT_THE_CORPUS = re.compile(
    r"(?i:read_?me|licen[cs]e|copying)(\.(?i:txt|md|rst))?|CONTENTS|CITATION(\.\w+)?"
    r"|(?i:.*\.duckdb(\.wal)?|thumbs\.db|desktop\.ini)|~\$.*"
)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    name: str  # Its path inside the corpus folder, with forward slashes.

    @property
    def folders(self) -> dict[str, str]:
        """The folders it lies in, as metadata."""
        return {
            "folder" if depth == 1 else f"folder_{depth}": folder
            for depth, folder in enumerate(self.name.split("/")[:-1], start=1)
        }


@dataclass
class Found:
    texts: list[SourceFile] = field(default_factory=list)
    sheets: list[Path] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def find_files(paths: Sequence[Path], ignore: Sequence[Path] = ()) -> Found:
    """A file that is named is always a text. In a folder, hidden files and notes about the corpus are not."""
    if not paths:
        raise PhrasebaseError("Name at least one file or folder of texts.")
    for path in paths:
        if not path.exists():
            raise PhrasebaseError(f"{path} does not exist. Check the spelling, and the folder that you are in.")
    root = _common_folder(paths)
    found, seen = Found(), {path.resolve() for path in ignore}
    for given in paths:
        for path in _walk(given, seen):
            name = _printable(Path(os.path.abspath(path)).relative_to(root).as_posix() if root else path.as_posix())
            if path == given:
                found.texts.append(SourceFile(path, name))
            elif SHEET.fullmatch(path.name):
                found.sheets.append(path)
            elif _is_hidden(path) or ABOUT_THE_CORPUS.fullmatch(path.name):
                found.left_out.append(name)
            else:
                found.texts.append(SourceFile(path, name))
    if not found.texts:
        raise PhrasebaseError(f"There are no texts in {', '.join(map(str, paths))}. Name a folder that has some.")
    return found


def _common_folder(paths: Sequence[Path]) -> Path | None:
    folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:  # They are on different drives.
        return None


def _walk(path: Path, seen: set[Path], *, named: bool = True) -> Iterator[Path]:
    """Files in name order, each once, however many links lead to it. A hidden folder is not entered."""
    real = path.resolve()
    if real in seen:
        return
    seen.add(real)
    if path.is_dir() and (named or not _is_hidden(path)):
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            yield from _walk(child, seen, named=False)
    else:
        yield path


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name == "__MACOSX"


def _printable(name: str) -> str:
    """A file name can hold bytes that are not text."""
    return name.encode("utf-8", "backslashreplace").decode("utf-8")
