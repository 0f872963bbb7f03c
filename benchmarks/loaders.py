"""Every loader on the same text, beside the library that one would otherwise use."""

import re
import shutil
import sys
import time
from itertools import pairwise
from pathlib import Path

import phrasebase
from benchmarks import inputs
from benchmarks.builds import PEERS
from benchmarks.formats import WRITERS, Text
from benchmarks.timing import report, run


def _texts(source: Path, folder: Path, words: int) -> list[Text]:
    inputs.sample(source, folder / "raw", words)
    texts = []
    for path in sorted((folder / "raw").iterdir()):
        paragraphs = [re.findall(r"[^.!?]*\w[^.!?]*", paragraph) for paragraph in path.read_text("utf-8").split("\n\n")]
        text = [[[*re.findall(r"[^\W_]+|,", sentence), "."] for sentence in p] for p in paragraphs if p]
        # No paragraph is longer than a cell can hold ten of.
        texts.append([p[start : start + 4] for p in text for start in range(0, len(p), 4)])
    return texts


def stages(database: Path, files: Path) -> tuple[float, float, int]:
    """The seconds spent reading, and those until all is numbered and stored; and the number of words."""
    start, heard = time.perf_counter(), []
    with phrasebase.build(
        database, files, max_n=1, frames=False, progress=lambda doing, _: heard.append((doing, time.perf_counter()))
    ) as corpus:
        ((words,),) = corpus.sql("SELECT sum(word_count) FROM documents")
    database.unlink()
    reading = sum(until - since for (doing, since), (_, until) in pairwise(heard) if doing == "Reading")
    return reading, next(at for doing, at in heard if doing == "Indexing the words") - start, words


def measure(source: Path, folder: Path, words: int) -> None:
    texts = _texts(source, folder, words)
    rows = []
    for name, (format, write) in WRITERS.items():
        files = folder / "files"
        files.mkdir()
        for number, text in enumerate(texts):
            content = write(text)
            (files / f"{number}-{name}").write_bytes(content.encode() if isinstance(content, str) else content)
        reading, loading, size = stages(folder / "corpus.duckdb", files)
        library, *theirs = run([sys.executable, PEERS / "read_with_library.py", name, files]).output.split() or [None]
        peer = float(theirs[0]) if theirs else None
        rows.append((f"{format} ({name})", f"{size:,}", reading, loading, library, peer, peer and reading / peer))
        shutil.rmtree(files)
    report("Loaders", ["format", "words", "reading", "loading", "library", "its reading", "× library"], rows)
