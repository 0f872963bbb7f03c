"""Every query and command through every interface: python -m benchmarks.catalog CORPUS.duckdb... [--options]"""

import argparse
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

import phrasebase
from benchmarks.queries import HALF
from benchmarks.serving import fetch, served
from benchmarks.timing import PHRASEBASE, in_process, median_run, report
from phrasebase.catalog import Query, find_query, query_names
from phrasebase.sqltext import literal
from phrasebase.web.exchange import address

RANKS = {"rare": 5000, "frequent": 1}  # The words are those at these ranks in each corpus, and the next ones.
FIXED = {"over": "document_id", "text": "document_id = 1"}
FACES = ("command", "Python", "SQL", "page")
READING = (["info"], ["check"], ["subcorpus"], ["sql", "SELECT count(*) FROM tokens"], ["export", "{}/out.vrt"])
WRITING = (
    ["metadata", "--name-pattern", "{{name}}"],
    ["import", "{}/sheet.csv"],
    ["install", "{}/own.sql"],
    ["add", "{}/added.txt"],
    ["remove", "--within", "document = 'added.txt'"],
)


def importing() -> float:
    """Timed beside each command, since a machine's speed drifts."""
    return median_run([sys.executable, "-c", "import duckdb, typer"], repeats=3).seconds


def cases(corpus: phrasebase.Corpus) -> Iterator[tuple[str, Query, dict[str, Any]]]:
    """Each query that the corpus can answer, with arguments for whatever it must be given."""
    for query in map(find_query, query_names()):
        if query.needs and not corpus.settings[f"has_{query.needs}"]:
            continue
        places = [name for name, parameter in query.parameters.items() if parameter.required or name == "search_b"]
        for label, rank in RANKS.items() if places and places[0] not in FIXED else [("", 1)]:
            words = corpus.sql(
                "SELECT word FROM words WHERE word_id >= ? AND word ~ '\\pL+' ORDER BY word_id LIMIT 2", [rank]
            )
            found = zip(places, words["word"], strict=False)
            given = {name: FIXED.get(name, f"{word} *" if name == "frame" else word) for name, word in found}
            yield (
                f"{query.name} {label}".strip(),
                query,
                given | ({"against": HALF} if query.name == "keywords" else {}),
            )


def seconds(corpus: phrasebase.Corpus, site: str, query: Query, options: dict[str, Any]) -> Iterator[float]:
    """Through each of FACES. SQL is the macro in plain DuckDB."""
    words = [
        word
        for name, value in options.items()
        for word in ([value] if query.parameters[name].positional else [f"--{name}", value])
    ]
    yield median_run([*PHRASEBASE, query.name, corpus.path, *words], repeats=3).seconds
    yield in_process(lambda: corpus.query(query.name, **options), 1)
    call = ", ".join(f'"{name}" := {literal(value)}' for name, value in options.items())
    with duckdb.connect(corpus.path, read_only=True) as bare:
        yield in_process(lambda: bare.execute(f"FROM {query.name}({call})").fetchall(), 1)
    yield fetch(site + address(f"/query/{query.name}", options | {"top": 20}))


def queries(path: Path, only: list[str]) -> None:
    rows: list[tuple[object, ...]] = []
    with served(path) as site, phrasebase.open(path) as corpus:
        fetch(site)
        for label, query, options in (case for case in cases(corpus) if not only or case[1].name in only):
            whole = list(seconds(corpus, site, query, options))
            half = seconds(corpus, site, query, {k: v for k, v in options.items() if k != "against"} | {"within": HALF})
            rows.append((label, whole[0] / importing(), *whole, *half))
            if query.name == "kwic":
                pages = (
                    fetch(site + address("/search", {"q": options["search"], "within": part})) for part in (None, HALF)
                )
                rows.append(
                    (label.replace("kwic", "a word's page,"), *[None] * 4, next(pages), *[None] * 3, next(pages))
                )
        ((words,),) = corpus.sql("SELECT sum(word_count) FROM documents")
    report(f"{path.stem}: {words:,} words", ("query", "× import", *FACES, *(f"half, {face}" for face in FACES)), rows)


def commands(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy(path, folder)
        for name, text in {"sheet.csv": "a,b\n1,2\n", "own.sql": "SELECT 1", "added.txt": "One more text."}.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        rows: list[tuple[object, ...]] = []
        for name, *arguments in (*READING, *WRITING):
            command = [*PHRASEBASE, name, copy, *(argument.format(folder) for argument in arguments)]
            taken = median_run(command, repeats=1).seconds
            rows.append((name, taken / importing(), taken))
    report(f"{path.stem}: other commands", ("command", "× import", "seconds"), rows)


def options(path: Path) -> None:
    """Every flag and every choice, one at a time, in Python. Those that need something else are passed over."""
    rows: list[tuple[str, float]] = []
    with phrasebase.open(path) as corpus:
        for label, query, given in cases(corpus):
            for name, parameter in query.parameters.items() if not label.endswith("rare") else ():
                for value in (True,) if parameter.type == "flag" else set(parameter.choices) - {parameter.default}:
                    run, start = partial(corpus.query, query.name, **given | {name: value}), time.perf_counter()
                    with suppress(phrasebase.PhrasebaseError):
                        run()
                        rows.append((f"{label}, {name} = {value}", time.perf_counter() - start))
    rows.sort(key=lambda row: -row[1])
    title = f"{path.stem}: the slowest of {len(rows)} options, whose median takes {rows[len(rows) // 2][1]:.2f} s"
    report(title, ("query and option", "seconds"), list(rows[:25]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--options", action="store_true", help="Time each option instead.")
    parser.add_argument("--only", nargs="+", default=[], help="These queries, and no other commands.")
    asked = parser.parse_args()
    print(f"Importing duckdb and typer takes {importing():.3f} s.")
    for corpus_path in asked.corpora:
        if asked.options:
            options(corpus_path)
        else:
            queries(corpus_path, asked.only)
            if not asked.only:
                commands(corpus_path)
