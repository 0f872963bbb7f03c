"""A file as a loader sees it, with the user's choices about how to read it."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from phrasebase.loaders.decoding import MOST_EXAMINED, detect, pieces

HEAD = 200_000


@dataclass(frozen=True)
class SourceFile:
    path: Path  # Where its bytes are. A member of an archive lies in a scratch folder.
    name: str  # Its path inside the corpus folder, with forward slashes.
    label: str  # What messages call it.
    folder: str = ""  # The folders that count as its metadata.
    format: str | None = None  # If it is known beforehand.

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def folders(self) -> dict[str, str]:
        return {
            "folder" if depth == 1 else f"folder_{depth}": folder
            for depth, folder in enumerate(filter(None, self.folder.split("/")), start=1)
        }


@dataclass(frozen=True)
class Choices:
    format: str | None = None
    encoding: str | None = None
    language: str = "en"
    columns: tuple[str, ...] = ()  # Of a vertical file.
    text_column: str | None = None  # Of a table.


@dataclass
class Source:
    file: SourceFile
    choices: Choices
    encoding: str | None = None  # Known once any text has been read.

    def pieces(self) -> Iterator[str]:
        with self.file.path.open("rb") as file:
            self.encoding = self.encoding or self.choices.encoding
            if not self.encoding:
                self.encoding = detect(file.read(min(self.file.path.stat().st_size, MOST_EXAMINED)))
                file.seek(0)
            yield from pieces(file, self.encoding)

    @functools.cached_property
    def head(self) -> str:
        """Enough of the text to tell its kind."""
        return next(self.pieces())[:HEAD]

    def head_lines(self, most: int) -> list[str]:
        """The first lines that are not empty, and are whole."""
        lines = self.head.split("\n")[: -1 if len(self.head) == HEAD else None]
        return [line for line in lines[: 3 * most] if line.strip()][:most]

    def text(self) -> str:
        return "".join(self.pieces())

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each with its number."""
        return (numbered for first, block in self.blocks() for numbered in enumerate(block.split("\n"), start=first))

    def blocks(self, ending: str = "\n") -> Iterator[tuple[int, str]]:
        """The text in large runs of lines, cut only after the ending, each with the number of its first line.

        The line feed between two blocks belongs to neither.
        """
        held: list[str] = []
        line, pending = 1, ""
        for piece in self.pieces():
            # The last piece is held back, so that a small file makes one block.
            before, found, after = pending.rpartition(ending) if piece else ("", "", pending)
            if found:
                block = "".join([*held, before, ending[:-1]])
                yield line, block
                line, held = line + block.count("\n") + 1, []
            held.append(after)
            pending = piece
        yield line, "".join([*held, pending])
