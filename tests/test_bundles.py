import math
from collections import Counter, defaultdict

import plain
import pytest
from pytest import approx

from phrasebase import PhrasebaseError


def covered(texts, n, is_bundle):
    """For each n-gram, its occurrences that lie in no longer bundle of any length: straight from the definition."""
    longer = {
        ngram
        for m in range(n + 1, 20)
        for ngram, row in plain.ngrams(plain.occurrences(texts, m), 1).items()
        if is_bundle(*row[:2])
    }
    free = Counter()
    for sentence in (sentence for text in texts for sentence in text):
        words = [form.lower() for form, _ in sentence]
        for start in range(len(words) - n + 1):
            spans = (" ".join(words[a:b]) for a in range(start + 1) for b in range(start + n, len(words) + 1))
            free[" ".join(words[start : start + n])] += not any(span in longer for span in spans)
    return free


@pytest.mark.parametrize(("seed", "n"), [(1, 2), (2, 3)])
def test_bundles_of_each_group_equal_plain_counting(make, seed, n):
    texts = plain.random_corpus(f"bundles {seed}")
    files = {f"{'ab'[k // 3]}/{k}.txt": text for k, text in enumerate(plain.as_tagged(texts))}
    corpus = make(files, floor=5)
    expected, rates, groups = {}, defaultdict(dict), Counter()
    for name, part in {"a": texts[:3], "b": texts[3:]}.items():
        size = len(list(plain.occurrences(part, 1)))

        def is_bundle(frequency, documents, size=size):
            return frequency * 1e6 / size >= 9000 and frequency >= 3 and documents >= math.ceil(0.6 * 3)

        free = covered(part, n, is_bundle)
        for ngram, (frequency, documents, _) in plain.ngrams(plain.occurrences(part, n), 1).items():
            rates[ngram][name] = frequency * 1e6 / size
            if is_bundle(frequency, documents):
                expected[name, ngram] = frequency, documents, free[ngram]
                groups[ngram] += 1
    options = {"by": "folder", "n": n, "min_per_million": 9000, "min_documents": 1, "min_share": 0.6, "top": 0}
    assert any(0 < outside < frequency for frequency, _, outside in expected.values())
    assert {
        (row["folder"], row["bundle"]): (row["frequency"], row["documents"], row["outside_longer"])
        for row in corpus.bundles(**options).to_dicts()
    } == expected
    for only, number in {"shared": 2, "unique": 1}.items():
        assert set(corpus.bundles(only=only, **options)["bundle"]) == {b for b in groups if groups[b] == number}
    assert {row[0]: row[1:] for row in corpus.bundles(side_by_side=True, **options)} == {
        bundle: (groups[bundle], approx(rates[bundle].get("a", 0)), approx(rates[bundle].get("b", 0)))
        for bundle in groups
    }


def test_an_occurrence_between_two_longer_bundles_is_taken_off_once(make):
    corpus = make(["at the end of it\n" * 3 + "oh the end of days"], format="lines")
    rows = corpus.bundles(matching="the end of", min_documents=1).to_dicts()
    assert [(row["frequency"], row["outside_longer"]) for row in rows] == [(4, 1)]


def test_a_group_of_marks_alone_shifts_no_column(make):
    corpus = make({"a/1": "! ! ! !", "b/1": "x y x y x y"}, format="lines")
    result = corpus.bundles(by="folder", n=2, min_documents=1, side_by_side=True, punctuation="keep")
    assert result.to_dicts() == [
        {"bundle": "! !", "in_groups": 1, "a": 750_000, "b": 0},
        {"bundle": "x y", "in_groups": 1, "a": 0, "b": 500_000},
    ]


def test_any_value_can_head_a_column(make):
    sheet = 'file,kind\n000,"say ""a"", b"\n001,bundle\n002,\n'
    corpus = make({"000.txt": "a b " * 3, "001.txt": "a b c", "002.txt": "c d", "metadata.csv": sheet})
    result = corpus.bundles(by="kind", n=2, min_documents=1, side_by_side=True)
    assert result.columns == ("bundle", "in_groups", "bundle_1", 'say "a", b', "none")
    assert result.rows == [("a b", 1, approx(1e6 / 3), 5e5, 0)]
    with pytest.raises(PhrasebaseError, match="Use PIVOT"):
        corpus.sql("FROM bundles(\"by\" := 'kind', side_by_side := true)")


def test_frames_as_bundles_have_their_variants_in_each_group(make):
    corpus = make(
        {"a/1.txt": "the end of it. the top of it. the end of it", "b/2.txt": "the end of me, the end of you"}
    )
    found = corpus.bundles(items="frames", by="folder", n=3, min_documents=1, min_frequency=2, matching="the * of")
    assert [(r["folder"], r["frequency"], r["variants"], r["in_groups"]) for r in found.to_dicts()] == [
        ("a", 3, 2, 2),
        ("b", 2, 1, 2),
    ]
