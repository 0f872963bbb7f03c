"""Finding the texts among the paths that a user names."""

import glob
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from phrasebase.errors import PhrasebaseError
from phrasebase.loaders.archives import PACKED, Unpacker
from phrasebase.loaders.columns import column_name
from phrasebase.loaders.decoding import unreadable
from phrasebase.loaders.document import Malformed
from phrasebase.loaders.grid import WORKBOOKS, tables_in
from phrasebase.loaders.sheet import Index
from phrasebase.loaders.source import Choices, Source, SourceFile
from phrasebase.loaders.tables import TEXT_COLUMNS, NoTextColumn, records_of, text_column

STANDARD_INPUT = Path("-")
NO_TEXT = re.compile(
    r"(?i:read_?me|licen[cs]e|copying)(\.(?i:txt|md|rst|html|pdf))?|CONTENTS|CITATION(\.\w+)?|~\$.*|.*~"
    r"|(?i:thumbs\.db|desktop\.ini|.*\.(duckdb(\.wal)?|bak|css|js|py|r|sql|ipynb|sh|dtd|xsd|xslt?|rng"
    r"|png|jpe?g|gif|svg|ico|webp|tiff?|woff2?|wav|mp[34]|flac|ogg))"
)


@dataclass
class Found:
    root: Path | None = None  # The folder that the names start from.
    texts: list[SourceFile] = field(default_factory=list)
    sheets: list[SourceFile] = field(default_factory=list)  # Each describes the texts of its folder.
    left_out: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def find_files(paths: Sequence[Path], scratch: Path, ignore: Sequence[Path] = (), root: Path | None = None) -> Found:
    """A file that is named is always a text. In a folder or archive, hidden files and notes on the corpus are not.

    Names start from the folder that all the paths share, or from the given root if they lie in it.
    """
    if not paths:
        raise PhrasebaseError("Name at least one file or folder of texts.")
    named = {path for path in paths if path == STANDARD_INPUT or path.is_file()}
    paths = [match for path in paths for match in _matches(path)]
    common = _common_folder(paths)
    found = Found(root if root and common and common.is_relative_to(root) else common)
    seen, unpacker = {os.path.realpath(path) for path in ignore}, Unpacker(scratch)
    for path in (path for given in paths for path in _walk(given, seen)):
        name = _printable(
            Path(os.path.abspath(path)).relative_to(found.root).as_posix() if found.root else path.as_posix()
        )
        if path == STANDARD_INPUT:
            with (scratch / "input").open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            found.texts.append(SourceFile(scratch / "input", "input", "Standard input"))
        elif path not in named and _is_no_text(name):
            found.left_out.append(name)
        else:
            try:
                _add(
                    found,
                    path,
                    name,
                    unpacker.members(path, name),
                    is_named=path in named,
                    is_alone=paths == [path] and (not root or found.root != root),
                )
            except Malformed as error:
                found.problems.append(error.in_file(path))
            except (FileNotFoundError, PermissionError) as error:
                found.problems.append(unreadable(error).in_file(path))
    _set_sheets_apart(found, named)
    if not found.texts and not found.problems:
        raise PhrasebaseError(f"There are no texts in {', '.join(map(str, paths))}. Name a folder that has some.")
    return found


def _add(
    found: Found, path: Path, name: str, members: list[tuple[Path, str]], *, is_named: bool, is_alone: bool
) -> None:
    own = PACKED.sub("", name) + "/"
    for place, member in members:
        inner = _printable(member.removeprefix(own))
        is_member = member.startswith(own)
        if any(map(_is_no_text, inner.split("/"))) if is_member else not is_named and _is_no_text(member):
            found.left_out.append(inner if is_alone else _printable(member))
        else:
            # An archive that is given alone is the corpus folder itself.
            found.root = Path(os.path.abspath(path)) if is_alone and is_member else found.root
            short = inner if is_alone else _printable(member)
            label = f"{path}, {inner}" if is_member else str(path)
            found.texts.append(SourceFile(place, short, _printable(label), short.rpartition("/")[0]))


def _is_no_text(name: str) -> bool:
    last = name.rpartition("/")[2]
    return last.startswith(".") or last == "__MACOSX" or bool(NO_TEXT.fullmatch(last))


def _set_sheets_apart(found: Found, named: set[Path]) -> None:
    """A table is a sheet if it is called metadata or names the files beside it, and not if it holds texts."""
    tables = [
        file
        for file in found.texts
        if file.path not in named and (file.suffix in (".csv", ".tsv", *WORKBOOKS) or file.name.endswith("cats.txt"))
    ]
    others = set(found.texts).difference(tables) if tables else set()
    index = Index([(file.name, file.name) for file in others])
    apart = set()
    for file in tables:
        stem = PurePosixPath(file.name).stem.lower()
        source = Source(file, Choices())
        try:
            if file.suffix == ".txt":
                first = [*source.head.split(maxsplit=1), ""][0][:200]
                # NLTK's cats.txt begins with the name of a file beside it; a text about cats does not.
                is_sheet, has_texts = stem == "cats" and file.name.removesuffix("cats.txt") + first in index.exact, True
            else:
                is_sheet, has_texts = (True, False) if stem == "metadata" else _examine(source, index)
        except (Malformed, OSError):
            continue  # It will be named with the other unreadable files.
        if is_sheet:
            found.sheets.append(file)
        elif "meta" in stem and not has_texts:
            found.left_out.append(file.name)
        else:
            continue
        apart.add(file)
    found.texts = [file for file in found.texts if file not in apart]


def _examine(source: Source, index: Index) -> tuple[bool, bool]:
    """Whether a column names other files, and whether one holds texts."""
    if not index.documents and "meta" not in source.file.name.lower():
        return False, True
    table = next(tables_in(source.file.path, source.text), None)
    if table is None:
        return False, False
    columns = zip(*(row for _, row in table.rows), strict=True)
    naming = max(
        (len({place for cell in set(cells) if cell for place in index.find(cell[:500])}) for cells in columns),
        default=0,
    )
    try:
        column = text_column(list(records_of(table.header, table.rows[:1000])), None)
    except NoTextColumn:
        column = ""
    if column:
        return naming >= len(table.rows) / 2 and column_name(column) not in TEXT_COLUMNS, True
    return naming >= max(min(len(table.rows), len(index.documents)) / 2, 1), False


def _matches(path: Path) -> list[Path]:
    """The shells of Windows leave wildcards to the program."""
    try:
        is_there = path == STANDARD_INPUT or path.exists()
    except OSError:  # Such as a whole text in place of a name.
        is_there = False
    matches = [path] if is_there else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not matches:
        raise PhrasebaseError(f"{str(path)[:200]} does not exist. Check the spelling, and the folder that you are in.")
    return matches


def _common_folder(paths: Sequence[Path]) -> Path | None:
    folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in paths if path != STANDARD_INPUT]
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:  # There are none, or they are on different drives.
        return None


def _walk(path: Path, seen: set[str], *, named: bool = True) -> Iterator[Path]:
    """Files in name order, each once, however many links lead to it. A hidden folder is not entered."""
    real = os.path.realpath(path)
    if real in seen:
        return
    seen.add(real)
    if (
        path != STANDARD_INPUT
        and path.is_dir()
        and (named or not (path.name.startswith(".") or path.name == "__MACOSX"))
    ):
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            yield from _walk(child, seen, named=False)
    else:
        yield path


def _printable(name: str) -> str:
    """A file name can hold bytes that are not text."""
    return name.encode("utf-8", "backslashreplace").decode("utf-8")
