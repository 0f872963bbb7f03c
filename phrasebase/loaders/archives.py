"""Unpacking archives and compressed files. Members get numbered names, so none can land outside the scratch folder."""

import bz2
import gzip
import itertools
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from phrasebase.loaders.document import Malformed

COMPRESSED: dict[str, Callable[[Path], Any]] = {"gz": gzip.open, "xz": lzma.open, "bz2": bz2.open}
PACKED = re.compile(r"\.(?:(?P<tar>tar(?:\.(?:gz|xz|bz2))?|tgz|txz|tbz2?)|(?P<zip>zip)|(?P<single>gz|xz|bz2))$", re.I)
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
)
# Real text shrinks to a third or a quarter, and annotated text to a twentieth.
MOST_GROWTH, FREE_BYTES, MOST_LAYERS = 200, 500_000_000, 4
BYTES_A_MEMBER = 512


def _allowance(path: Path) -> int:
    return max(FREE_BYTES, MOST_GROWTH * path.stat().st_size)


def _too_large() -> Malformed:
    return Malformed(
        f"it unpacks to over {FREE_BYTES // 10**6} MB and {MOST_GROWTH} times its size."
        " If you trust it, unpack it yourself."
    )


def check_expansion(path: Path) -> None:
    """For any zip file, documents and workbooks too. No member is read beyond the size that it declares."""
    with zipfile.ZipFile(path) as package:
        if sum(member.file_size for member in package.infolist()) > _allowance(path):
            raise _too_large()


@dataclass
class Unpacker:
    scratch: Path
    numbers: Iterator[int] = field(default_factory=itertools.count)
    room: int = 0  # What the outermost archive may still unpack to.

    def members(self, path: Path, name: str, layer: int = 0) -> list[tuple[Path, str]]:
        """Each file with its name, in order of name. An archive counts as a folder."""
        kind = PACKED.search(name)
        if not kind:
            return [(path, name)]
        if layer == MOST_LAYERS:
            raise Malformed(f"it has archives inside archives, over {MOST_LAYERS} deep. Unpack it yourself.")
        self.room = self.room if layer else _allowance(path)
        stem = name[: kind.start()]
        try:
            if kind["single"]:
                with COMPRESSED[kind["single"].lower()](path) as file:
                    return self.members(self.saved(file), stem, layer + 1)
            found = [(parts, self.saved(file)) for parts, file in (_zipped if kind["zip"] else _tarred)(path)]
        except (*DAMAGE, OSError) as error:
            if isinstance(error, OSError) and error.errno:
                raise
            raise Malformed(f"this archive is damaged, or has a password ({error}). Unpack it yourself.") from error
        # The one folder that an archive usually wraps everything in is the archive itself.
        tops = {parts[0] if len(parts) > 1 else "" for parts, _ in found if parts[0] != "__MACOSX"}
        skipped = int(len(tops) == 1 and "" not in tops)
        return [
            member
            for parts, saved in sorted(found)
            for member in self.members(saved, "/".join([stem, *parts[skipped * (parts[0] in tops) :]]), layer + 1)
        ]

    def saved(self, file: IO[bytes]) -> Path:
        path = self.scratch / f"member{next(self.numbers)}"
        self.room -= BYTES_A_MEMBER
        with path.open("wb") as copy:
            while self.room >= 0 and (data := file.read(1 << 20)):
                self.room -= copy.write(data)
        if self.room < 0:
            raise _too_large()
        return path


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")] or ["unnamed"]


def _zipped(path: Path) -> Iterator[tuple[list[str], IO[bytes]]]:
    check_expansion(path)
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                with archive.open(member) as file:
                    yield _parts(member.filename), file


def _tarred(path: Path) -> Iterator[tuple[list[str], IO[bytes]]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):  # Links are not followed.
                if member.size > _allowance(path):
                    raise _too_large()
                yield _parts(member.name), file
