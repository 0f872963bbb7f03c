"""Whole-process timing, and the report's tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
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


def run(command: Command, stdin: str = "") -> Run:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdin=given, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read().decode(errors='replace')}")
        return Run(seconds, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10), output.read().decode())


def median_run(command: Command, repeats: int, stdin: str = "") -> Run:
    runs = [run(command, stdin) for _ in range(repeats)]
    return Run(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs), runs[0].output)


def megabytes(*paths: Path) -> int:
    files = [file for path in paths for file in [path, *path.rglob("*")] if file.is_file()]
    return sum(file.stat().st_size for file in files) >> 20


def report(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    rounded = [tuple(f"{value:.2f}" if isinstance(value, float) else value for value in row) for row in rows]
    write_markdown(Result(tuple(columns), rounded, "").stream(), sys.stdout)
    sys.stdout.flush()
