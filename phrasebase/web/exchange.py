"""What passes between the server and the processes that make pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from phrasebase.sandbox import Limits


@dataclass(frozen=True)
class Options:
    corpus: Path
    limits: Limits
    lessons: Path | None = None  # A teacher's own.


@dataclass(frozen=True)
class Request:
    path: str
    fields: Sequence[tuple[str, str]] = ()
    failure: str = ""  # Why a first attempt at it was stopped.

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.fields if key == name and value.strip()]

    def get(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def number(self, name: str, otherwise: int = 1) -> int:
        value = self.get(name)
        return max(int(value), 1) if value.isascii() and value.isdigit() and len(value) < 16 else otherwise

    def but(self, path: str = "", **changes: object) -> str:
        """The address of this view, changed."""
        kept = [(key, value) for key, value in self.fields if key not in changes and value]
        return address(path or self.path, changes, kept)


@dataclass(frozen=True)
class Reply:
    body: bytes
    type: str = "text/html"
    status: int = 200
    download: str = ""  # A name for the file.


def address(path: str, fields: Mapping[str, object], first: Sequence[tuple[str, str]] = ()) -> str:
    given = [
        (key, 1 if value is True else value)
        for key, value in fields.items()
        if value is not None and value is not False
    ]
    return f"{path}?{urlencode([*first, *given])}".rstrip("?")
