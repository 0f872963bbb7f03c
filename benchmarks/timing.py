"""Whole-process timing, and the report's tables."""

import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from phrasebase import Result
from phrasebase.output import write_markdown

Command = Sequence[object]
PHRASEBASE = (sys.executable, "-m", "phrasebase")


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: int  # Peak resident memory.
    output: str = ""


# A child's peak memory starts from its parent's, so a bare interpreter stands between us and the command.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - start} {usage.ru_maxrss}", end="", file=sys.stderr)
sys.exit(bool(status))
"""


def run(command: Command, stdin: str = "") -> Run:
    done = subprocess.run(
        [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    seconds, peak = done.stderr.split()[-2:]
    return Run(float(seconds), int(peak) >> (20 if sys.platform == "darwin" else 10), done.stdout)


def median_run(command: Command, stdin: str = "", *, repeats: int) -> Run:
    runs = [run(command, stdin) for _ in range(repeats)]
    return Run(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs), runs[0].output)


def in_process(work: Callable[[], object], repeats: int) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=repeats))


def megabytes(*paths: Path) -> int:
    files = [file for path in paths for file in [path, *path.rglob("*")] if file.is_file()]
    return sum(file.stat().st_size for file in files) >> 20


def report(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    rounded = [tuple(f"{value:.2f}" if isinstance(value, float) else value for value in row) for row in rows]
    write_markdown(Result(tuple(columns), rounded, "").stream(), sys.stdout)
    sys.stdout.flush()
