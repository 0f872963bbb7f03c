"""Finding the texts among the paths that a user names."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from phrasebase.errors import PhrasebaseError

SHEET = re.compile(r"metadata\.[ct]sv", re.IGNORECASE)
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
    sheets: dict[Path, str] = field(default_factory=dict)  # Each with the folder that it describes.
    left_out: list[str] = field(default_factory=list)


def find_files(paths: Sequence[Path], ignore: Sequence[Path] = ()) -> Found:
    """A file that is named is always a text. In a folder, hidden files and notes about the corpus are not."""
    if not paths:
        raise PhrasebaseError("Name at least one file or folder of texts.")
    paths = [match for path in paths for match in _matches(path)]
    root = _common_folder(paths)
    named = {path for path in paths if not path.is_dir()}
    found, seen = Found(), {os.path.realpath(path) for path in ignore}
    for path in (path for given in paths for path in _walk(given, seen)):
        name = _printable(Path(os.path.abspath(path)).relative_to(root).as_posix() if root else path.as_posix())
        if path in named:
            found.texts.append(SourceFile(path, name))
        elif SHEET.fullmatch(path.name) or _lists_categories(path):
            found.sheets[path] = name.removesuffix(path.name)
        elif _is_hidden(path) or ABOUT_THE_CORPUS.fullmatch(path.name):
            found.left_out.append(name)
        else:
            found.texts.append(SourceFile(path, name))
    if not found.texts:
        raise PhrasebaseError(f"There are no texts in {', '.join(map(str, paths))}. Name a folder that has some.")
    return found


def _matches(path: Path) -> list[Path]:
    """The shells of Windows leave wildcards to the program."""
    matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not matches:
        raise PhrasebaseError(f"{path} does not exist. Check the spelling, and the folder that you are in.")
    return matches


def _lists_categories(path: Path) -> bool:
    """NLTK's cats.txt begins with the name of a file beside it; a text about cats does not."""
    words = path.read_bytes()[:200].decode("latin-1").split() if path.name == "cats.txt" else []
    return bool(words) and words[0].isprintable() and (path.parent / words[0]).is_file()


def _common_folder(paths: Sequence[Path]) -> Path | None:
    folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:  # They are on different drives.
        return None


def _walk(path: Path, seen: set[str], *, named: bool = True) -> Iterator[Path]:
    """Files in name order, each once, however many links lead to it. A hidden folder is not entered."""
    real = os.path.realpath(path)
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
