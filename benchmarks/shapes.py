"""Builds of awkward input, each at one size and at ten times that."""

import itertools
import re
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.timing import PHRASEBASE, report, run


def _text(source: Path, size: int) -> str:
    """About that many characters of real text, from the start again if it runs out."""
    texts = (path.read_text("utf-8") for path in itertools.cycle(sorted(source.rglob("*.txt"))))
    parts = [next(texts)]
    while sum(map(len, parts)) < size:
        parts.append(next(texts))
    return " ".join(parts)[:size]


def _tiny(source: Path, count: int) -> Iterable[str]:
    text = _text(source, 200 * count)
    return (text[start : start + 200] for start in range(0, len(text), 200))


# A name, the full size, and the files of a given size.
SHAPES: list[tuple[str, int, Callable[[Path, int], Iterable[str]]]] = [
    ("characters on one line", 200_000_000, lambda source, size: [_text(source, size).replace("\n", " ")]),
    ("characters with no punctuation", 50_000_000, lambda source, size: [re.sub(r"\W+", " ", _text(source, size))]),
    ("copies of one sentence", 1_000_000, lambda _, size: ["The red fox saw the grey owl fly. " * size]),
    ("tiny files", 100_000, _tiny),
]


def measure(source: Path, folder: Path) -> None:
    rows = []
    for name, size, files in SHAPES:
        runs = []
        for part in (size // 10, size):
            (folder / "texts").mkdir()
            for number, text in enumerate(files(source, part)):
                (folder / "texts" / f"{number}.txt").write_text(text, "utf-8")
            runs.append(run([*PHRASEBASE, "build", folder / "c.duckdb", folder / "texts"]))
            shutil.rmtree(folder / "texts")
            (folder / "c.duckdb").unlink()
        tenth, whole = runs
        rows.append(
            (
                f"{size:,} {name}",
                whole.seconds,
                whole.seconds / tenth.seconds,
                whole.megabytes,
                whole.megabytes / tenth.megabytes,
            )
        )
    report("Awkward input", ["input", "seconds", "× a tenth of it", "peak MB", "× a tenth"], rows)
