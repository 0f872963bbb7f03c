"""Driving the IMS Open Corpus Workbench, if its programs are on the PATH."""

import os
import shutil
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import Command, Run, run


def is_installed() -> bool:
    return all(map(shutil.which, ["cwb-encode", "cwb-makeall", "cwb-scan-corpus"]))


@dataclass(frozen=True)
class Workbench:
    folder: Path
    has_marks: bool  # If so, every place of a scan is constrained to be a word.

    def index(self, texts: Sequence[Path]) -> Run:
        """Encode and index files that have one region a line. Writing the vertical file is not timed."""
        (self.folder / "data").mkdir(parents=True)
        (self.folder / "registry").mkdir()
        vertical = self.folder / "corpus.vrt"
        with vertical.open("w", encoding="utf-8") as file:
            for text in texts:
                for line in text.read_text(encoding="utf-8").split("\n"):
                    if line:
                        file.write("<s>\n" + line.replace(" ", "\n") + "\n</s>\n")
        registry = self.folder / "registry"
        steps = [
            run(
                [
                    "cwb-encode",
                    "-c",
                    "utf8",
                    "-d",
                    self.folder / "data",
                    "-f",
                    vertical,
                    "-R",
                    registry / "c",
                    "-S",
                    "s",
                ]
            ),
            run(["cwb-makeall", "-r", registry, "C"]),
        ]
        vertical.unlink()
        return Run(sum(step.seconds for step in steps), max(step.megabytes for step in steps))

    def scan_command(self, offsets: Sequence[int]) -> Command:
        keys = [f"word+{offset}" for offset in offsets]
        if self.has_marks:
            keys += [rf"?word+{offset}=/.*[\pL\pN].*/" for offset in range(offsets[-1] + 1)]
        return [
            "cwb-scan-corpus",
            "-r",
            self.folder / "registry",
            "-q",
            "-f",
            3,
            "-w",
            "s",
            "-o",
            self.list(offsets),
            "C",
            *keys,
        ]

    def cqp(self, query: str, word: str) -> tuple[Command, str]:
        """A command and its input: the number of hits, then a page of them, or the counts for each of ten places."""
        places = [*range(-5, 0), *range(1, 6)]
        counts = "".join(f'group A match[{place}] word cut 3 > "{os.devnull}";' for place in places)
        script = f'C; A = "{word}"; size A; {"cat A 0 19;" if query == "kwic" else counts}\n'
        return ["cqp", "-c", "-r", self.folder / "registry"], script

    def list(self, offsets: Sequence[int]) -> Path:
        return self.folder / f"list-{'-'.join(map(str, offsets))}"

    def scan(self, shapes: Sequence[Sequence[int]]) -> tuple[Run, int]:
        """Count each shape of n-gram or frame, one scan a core at a time. Also gives the number of rows."""
        cores = os.cpu_count() or 1
        start = time.perf_counter()
        with ThreadPoolExecutor(cores) as pool:
            scans = list(pool.map(run, map(self.scan_command, shapes)))
        seconds = time.perf_counter() - start
        rows = sum(self.list(offsets).read_bytes().count(b"\n") for offsets in shapes)
        return Run(seconds, max(scan.megabytes for scan in scans)), rows
