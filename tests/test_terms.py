import math
import os
from collections import defaultdict
from pathlib import Path

import plain
import pytest
from conftest import require
from pytest import approx

from benchmarks.terms import average_precision, multiword_entries


def scores(corpus, **options):
    result = corpus.mwes(top=0, **options)
    return dict(zip(result["ngram"], result["score"], strict=True))


def test_c_value_takes_off_the_mean_frequency_of_the_longer_candidates(make):
    text = "soft contact lens\n" * 4 + "hard contact lens\n" * 6 + "contact lens\n" * 3 + "ha ha ha\n" * 3
    assert scores(make(text, format="lines"), measure="c_value", stop_rank=0) == approx(
        {
            "contact lens": 13 - (4 + 6) / 2,
            "soft contact lens": 4 * math.log2(3),
            "hard contact lens": 6 * math.log2(3),
            "soft contact": 0,
            "hard contact": 0,
            "ha ha": 6 - 3,
            "ha ha ha": 3 * math.log2(3),
        }
    )


def test_noun_phrases_are_those_mostly_tagged_so_and_only_they_nest(make):
    text = (
        "degree/NN of/IN freedom/NN is/VB\n" * 3
        + "the/DT red/JJ fox/NN runs/VBZ\n" * 3
        + "time/NN flies/VBZ\n" * 2
        + "time/NN flies/NNS\nfruit/NN flies/NNS\nfruit/NN flies/NNS\nfruit/NN flies/VBZ"
    )
    corpus = make(text)
    assert scores(corpus, measure="c_value", noun_phrases=True) == approx(
        {"degree of freedom": 3 * math.log2(3), "red fox": 3, "fruit flies": 3}
    )
    assert set(scores(corpus, noun_phrases=True)) == {"red fox", "fruit flies"}


@pytest.mark.parametrize("n", [2, 3])
def test_word_mrr_and_the_combined_score_equal_plain_counting(make, n):
    texts = plain.random_corpus("terms")
    texts[0].append([("-".join(["the"] * n), "N")])
    corpus = make(plain.as_tagged(texts))
    found = list(plain.occurrences(texts, n))
    ngrams, frames = plain.ngrams(found, 1), plain.frames(found, 1)
    own, overall = defaultdict(dict), defaultdict(dict)
    for frame, (frequency, _, fillers) in frames.items():
        for word, times in fillers.items():
            own[word][frame], overall[word][frame] = (times,), (frequency,)
    words = plain.ngrams(plain.occurrences(texts, 1), 1)
    size = sum(row[0] for row in words.values())
    commonest = sorted(words, key=lambda word: (-words[word][0], word))[:10]
    around = defaultdict(list)
    for sentence in (sentence for text in texts for sentence in text):
        padded = [None, *(form.lower() if plain.is_word(form) else None for form, _ in sentence), None]
        for start in range(1, len(padded) - n):
            around[tuple(padded[start : start + n])].append((padded[start - 1], padded[start + n]))
    word_mrr, combined = {}, {}
    for ngram, (frequency, documents, _) in ngrams.items():
        parts = ngram.split()
        if frequency >= 3:
            contexts = [(word, plain.frame_of(parts, slot)) for slot, word in enumerate(parts)]
            ratios = [
                plain.shared_ranks(overall[w])[frame] / plain.shared_ranks(own[w])[frame] for w, frame in contexts
            ]
            word_mrr[ngram] = math.prod(ratios) ** (1 / n)
            before, after = zip(*around[tuple(parts)], strict=True)
            combined[ngram] = (
                math.log2(documents)
                + 0.3 * math.log2(frequency * size ** (n - 1) / math.prod(words[w][0] for w in parts)) / (n - 1)
                + 0.5 * math.log2(min(len(set(before)), len(set(after))))
                + math.log2((sum(word in commonest for word in before) + 1) / (frequency + 2))
                + math.log2((after.count(None) + 1) / (frequency + 2))
                + 4 * ("-".join(parts) in words)
            )
    assert " ".join(["the"] * n) in combined
    assert scores(corpus, n=n, measure="word_mrr", stop_rank=0) == approx(word_mrr)
    assert scores(corpus, n=n, measure="combined", stop_rank=0) == approx(combined)


def test_average_precision():
    assert average_precision("abcd", {"a", "c", "z"}) == approx((1 / 1 + 2 / 3) / 2)


def test_the_combined_ranking_finds_wordnets_entries_best_in_brown(brown):
    wordnet = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
    require(wordnet.is_dir(), "WordNet is not installed")
    entries = multiword_entries(wordnet)
    ours, *others = (
        average_precision(scores(brown, measure=measure), entries)
        for measure in ("combined", "log_likelihood", "t_score", "mrr")
    )
    assert ours > 1.3 * max(others)


MANUAL = "A data frame has a name. We print the data frame. Data frames are lists. The rate of change is in a data frame, and the rate of change is high. It has a name. "


def test_terms_are_whole_noun_phrases_with_their_usual_spelling_and_an_example(make):
    corpus = make({"r/a.txt": MANUAL * 2, "other/b.txt": "She has a name and a dog. " * 9})
    found = {row["term"]: row for row in corpus.terms(within="folder = 'r'", top=0).to_dicts()}
    # Data occurs eight times, but never alone; and no term has a function word at its edge.
    assert set(found) == {"data frame", "name", "rate of change", "rate", "change"}
    frame, name = found["data frame"], found["name"]
    assert (frame["frequency"], frame["alone"], frame["document"]) == (6, 6, "r/a.txt")
    assert frame["example"] == "The rate of change is in a data frame, and the rate of change is high."
    typical = [math.log2((f * 1e6 / 70 + 20) / 20) for f in (8, 6)]
    assert frame["score"] == approx(math.log2(6) + math.log2(7 / 8) + sum(typical) / 2 + 3)
    assert name["score"] == approx(math.log2(4) + math.log2(5 / 6) + math.log2((4e6 / 70 + 20) / (9e6 / 63 + 20)))
    assert make("Call the routine glp_read now, and the solver. " * 3).terms()["term"] == ["solver", "Call"]
    assert corpus.terms(min_words=3)["term"] == ["rate of change"]


@pytest.mark.parametrize("within", [None, "folder = 'r'"])
def test_terms_do_not_depend_on_what_was_stored(make, within):
    files = {"r/a.txt": MANUAL * 2, "other/b.txt": "She has a name and a data frame. " * 9}
    stored, counted = (make(files, max_n=n).terms(within=within, top=0) for n in (4, 1))
    assert {"data frame", "rate of change"} < set(stored["term"]) and stored.rows == counted.rows


def test_terms_follow_tags_where_there_are_any_and_take_a_reference_from_outside(make):
    tagged, general = make("The/DT red/JJ fox/NN runs/VBZ fast/RB ./.\n" * 3), make("the red hen runs fast")
    assert tagged.terms(against=general.path)["term"] == ["red fox"]
