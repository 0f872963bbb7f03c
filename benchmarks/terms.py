"""Deane's evaluation: how early each measure ranks the n-grams that are entries of WordNet."""

import argparse
from collections.abc import Collection, Iterable
from pathlib import Path

import phrasebase
from benchmarks.timing import report
from phrasebase.catalog import find_query


def average_precision(ranking: Iterable[str], entries: Collection[str]) -> float:
    places = [place for place, ngram in enumerate(ranking, start=1) if ngram in entries]
    return sum(found / place for found, place in enumerate(places, start=1)) / len(places)


def multiword_entries(wordnet: Path) -> set[str]:
    lines = [line for file in wordnet.glob("index.*") for line in file.read_text(encoding="utf-8").splitlines()]
    return {line.split(" ")[0].replace("_", " ") for line in lines}


def evaluate(corpus: phrasebase.Corpus, measure: str, n: int, entries: Collection[str]) -> str | None:
    # C-value leaves out common words at the edges only; the others' candidates are kept for all.
    candidates = set(corpus.mwes(n=n, stop_rank=160, top=0)["ngram"])
    try:
        ranking = corpus.mwes(n=n, measure=measure, stop_rank=160, top=0)["ngram"]
    except phrasebase.PhrasebaseError:
        if n == 2:
            raise
        return None  # The measure is for pairs.
    assert candidates <= set(ranking)
    return f"{average_precision((ngram for ngram in ranking if ngram in candidates), entries):.3f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.terms", description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder of WordNet's index.noun and the like")
    parser.add_argument("corpora", type=Path, nargs="+", help="corpus files")
    options = parser.parse_args()
    known = multiword_entries(options.wordnet)
    lists = [(phrasebase.open(path), n) for n in (2, 3) for path in options.corpora]
    all_candidates = [corpus.mwes(n=n, top=0)["ngram"] for corpus, n in lists]
    rows = [
        ("candidates", *(f"{len(candidates):,}" for candidates in all_candidates)),
        ("in WordNet", *(f"{len(known.intersection(candidates)):,}" for candidates in all_candidates)),
        *(
            (measure, *(evaluate(corpus, measure, n, known) for corpus, n in lists))
            for measure in find_query("mwes").parameters["measure"].choices
        ),
    ]
    report("Average precision", ["measure", *(f"{corpus.path.stem}, n = {n}" for corpus, n in lists)], rows)
