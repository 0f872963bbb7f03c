"""Keywords between two halves, beside Conc and beside counting the items once."""

import shlex
import shutil
from pathlib import Path

import phrasebase
from benchmarks.builds import PEERS, has_module
from benchmarks.queries import HALF
from benchmarks.timing import PHRASEBASE, in_process, median_run, report, run

WHOLE = '--within "document_id > 0"'  # Any condition makes a list be counted and not read.
QUERIES = {
    f'keywords --within "{HALF}"': f"ngrams --n 1 {WHOLE}",
    f'keywords --within "{HALF}" --n 2': f"ngrams --n 2 {WHOLE}",
    f'keywords --within "{HALF}" --n 4': f"ngrams --n 4 {WHOLE}",
    f'keywords --within "{HALF}" --n 4 --items frames': f"frames --n 4 {WHOLE}",
}


def measure(database: Path, folder: Path, repeats: int, peer_python: str) -> None:
    conc = None
    if has_module(peer_python, "conc"):
        halves = [folder / "even", folder / "odd"]
        for file in (folder / "lines").iterdir():
            halves[int(file.stem) % 2].mkdir(exist_ok=True)
            shutil.copy(file, halves[int(file.stem) % 2])
        conc = float(run([peer_python, PEERS / "keywords_with_conc.py", *halves, folder / "keys"]).output.split()[-1])
    rows: list[tuple[object, ...]] = []
    with phrasebase.open(database) as corpus:

        def seconds(query: str) -> tuple[float, float]:
            name, *options = shlex.split(query)
            command = [*PHRASEBASE, name, database, *options]
            sql = run([*command, "--show-sql"]).output
            return in_process(lambda: corpus.sql(sql), repeats), median_run(command, repeats=repeats).seconds

        for query, counting in QUERIES.items():
            inside, whole = seconds(query)
            rows.append((query.replace(f'"{HALF}"', "HALF"), inside, inside / seconds(counting)[0], conc, whole))
            conc = None
    report(
        "Keywords between two halves",
        ["query", "seconds in process", "× counting once", "Conc in process", "whole process"],
        rows,
    )
