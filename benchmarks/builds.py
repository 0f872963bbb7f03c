"""Building the tables: Phrasebase beside each peer that is installed."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import phrasebase
from benchmarks import cwb, inputs
from benchmarks.timing import PHRASEBASE, Run, median_run, megabytes, report, run

PEERS = Path(__file__).parent / "peers"
NGRAMS = [range(n) for n in range(1, 9)]
INNER_FRAMES = [[place for place in range(n) if place != slot] for n in range(3, 9) for slot in range(1, n - 1)]

# A peer's name, its run, megabytes on disk, and the rows it found. Frames are only CWB's to count.
Measured = tuple[str, Run, int | None, int]


def has_module(python: str, module: str) -> bool:
    test = f"import importlib.util, sys; sys.exit(not importlib.util.find_spec({module!r}))"
    return subprocess.run([python, "-c", test], check=False).returncode == 0


def measure(texts: Path, folder: Path, words: int, repeats: int, peer_python: str) -> None:
    inputs.sample(texts, folder / "raw", words)

    def build(name: str, source: str, *options: str) -> tuple[Run, int]:
        path = folder / f"{name}.duckdb"
        return median_run(
            [*PHRASEBASE, "build", path, folder / source, "--replace", *options], repeats=repeats
        ), megabytes(path)

    raw = build("raw", "raw", "--format", "text")
    inputs.export(folder / "raw.duckdb", folder)
    full = build("full", "lines", "--format", "lines")
    bare = build("bare", "lines", "--format", "lines", "--no-frames")
    with phrasebase.open(folder / "full.duckdb") as corpus:
        ((size,),) = corpus.sql("SELECT sum(word_count) FROM documents")
        by_length = [corpus.sql(f"SELECT count(*) FROM ngrams WHERE n = {n}").rows[0][0] for n in range(1, 9)]
        ((frames,),) = corpus.sql("SELECT count(*) FROM phrase_frames WHERE slot > 1 AND slot < n")
    ngrams = sum(by_length)
    rows: list[tuple[object, ...]] = [
        (
            f"Phrasebase, {name}",
            timed.seconds,
            timed.seconds / full[0].seconds,
            timed.seconds / bare[0].seconds,
            timed.megabytes,
            disk,
            "",
        )
        for name, (timed, disk) in {"lines": full, "lines, no frames": bare, "raw text": raw}.items()
    ]
    for name, timed, peer_disk, found in _peers(folder, peer_python, by_length):
        expected = ngrams + frames * ("frames" in name)
        verdict = "agree" if found == expected else f"DIFFER: {found} against {expected}"
        ratios = timed.seconds / full[0].seconds, timed.seconds / bare[0].seconds
        rows.append((name, timed.seconds, *ratios, timed.megabytes, peer_disk, verdict))
    report(
        f"Building from {size:,} words: {ngrams:,} n-grams and {frames:,} inner frames",
        ["tool", "seconds", "× default build", "× no frames", "peak MB", "disk MB", "counts"],
        rows,
    )
    if any(str(row[-1]).startswith("DIFFER") for row in rows):
        sys.exit("The counts differ.")


def _peers(folder: Path, python: str, by_length: list[int]) -> Iterator[Measured]:
    runs = folder / "runs"
    counter = run([sys.executable, PEERS / "count_with_counter.py", folder / "folded"])
    yield "Python Counter, n-grams", counter, None, int(counter.output)
    for shape, label in {"folded": "CWB", "runs": "CWB on text cut at marks"}.items() if cwb.is_installed() else ():
        workbench = cwb.Workbench(folder / f"cwb-{shape}", has_marks=shape == "folded")
        total, rows = workbench.index(sorted((folder / shape).iterdir())), 0
        for name, shapes in (("n-grams", NGRAMS), ("n-grams and inner frames", INNER_FRAMES)):
            scans, found = workbench.scan(shapes)
            total, rows = (
                Run(total.seconds + scans.seconds, max(total.megabytes, scans.megabytes)),
                rows + found,
            )
            yield f"{label}, {name}", total, megabytes(workbench.folder), rows
    for name, module, script in (("Colibri Core", "colibricore", "colibri"), ("Conc", "conc", "conc")):
        if has_module(python, module):
            (folder / script).mkdir()
            pages = ",".join(str(rows + 1) for rows in by_length)
            timed = run([python, PEERS / f"count_with_{script}.py", runs, folder / script, pages])
            yield f"{name}, n-grams", timed, None, int(timed.output.split()[-1])
