"""Concordances, collocates and contrasts, beside Conc and CQP; and annotation, beside spaCy."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import phrasebase
from benchmarks import cwb, inputs
from benchmarks.builds import PEERS, has_module
from benchmarks.timing import PHRASEBASE, in_process, median_run, report, run

WORDS = ["strong", "little", "the"]
OTHERS = [
    'kwic "the * of the"',
    'kwic the --sort "R1 R2"',
    """kwic '"take" []{0,3} "of"'""",
    'collocates "of the"',
    "contrast strong powerful",
    "contrast the of",
    "contrast the of --unit window",
    "contrast the of --unit sentence",
    "contrast the of --unit document",
    "separation the",
]
MODEL = "en_core_web_sm"


def measure(database: Path, folder: Path, repeats: int, peer_python: str) -> None:
    conc = {}
    if has_module(peer_python, "conc"):
        found = run([peer_python, PEERS / "search_with_conc.py", folder / "lines", folder / "conc", *WORDS])
        conc = json.loads(found.output.splitlines()[-1])
    workbench = cwb.Workbench(folder / "cqp", has_marks=True) if cwb.is_installed() and shutil.which("cqp") else None
    if workbench:
        workbench.index(sorted((folder / "folded").iterdir()))
    rows: list[tuple[object, ...]] = []
    with phrasebase.open(database) as corpus:
        afresh = in_process(
            lambda: corpus.sql("SELECT word, count(*) AS n FROM tokens GROUP BY word ORDER BY n DESC LIMIT 20"), repeats
        )
        for query in [*(f"{name} {word}" for name in ("kwic", "collocates") for word in WORDS), *OTHERS]:
            name, *arguments = shlex.split(query)
            command = [*PHRASEBASE, name, database, *arguments]
            sql = run([*command, "--show-sql"]).output
            inside = in_process(lambda sql=sql: corpus.sql(sql), repeats)
            by_cqp = None
            if workbench and name != "separation" and query.removeprefix(f"{name} ") in WORDS:
                by_cqp = median_run(*workbench.cqp(name, arguments[0]), repeats=repeats)
                if int(by_cqp.output.splitlines()[1]) != corpus.kwic(arguments[0])["hits"][0]:
                    sys.exit(f"CQP finds another number of hits for {arguments[0]}.")
            whole = median_run(command, repeats=repeats).seconds
            rows.append((query, inside, inside / afresh, conc.get(query), whole, by_cqp and by_cqp.seconds))
    report(
        f"Searches, beside a frequency list counted afresh in {afresh:.2f} s",
        ["query", "seconds in process", "× list", "Conc in process", "whole process", "CQP"],
        rows,
    )


def measure_annotation(texts: Path, folder: Path, words: int) -> None:
    if not has_module(sys.executable, MODEL):
        return
    inputs.sample(texts, folder / "raw", words)
    alone = run([sys.executable, PEERS / "annotate_with_spacy.py", folder / "raw", MODEL])
    ours = run([*PHRASEBASE, "build", folder / "parsed.duckdb", folder / "raw", "--annotate", MODEL])
    report(
        f"Annotating {int(alone.output):,} tokens with {MODEL}",
        ["tool", "seconds", "× spaCy"],
        [
            ("spaCy alone, on all cores", alone.seconds, 1.0),
            ("The whole build", ours.seconds, ours.seconds / alone.seconds),
        ],
    )
