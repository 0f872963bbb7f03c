import math
import shutil
import statistics
from collections import Counter
from fractions import Fraction

import plain
import pytest
from pytest import approx
from scipy.spatial.distance import jensenshannon

import phrasebase
from phrasebase import PhrasebaseError

TEXTS = plain.random_corpus("profiles")
WORDS = [Counter(word for _, (word,), _ in plain.occurrences([text], 1)) for text in TEXTS]


@pytest.fixture
def corpus(make):
    sheet = "file,year,side\n" + "".join(f"{n:03},{1900 + n * n},{'ab'[n % 2]}\n" for n in range(len(TEXTS)))
    return make({f"{n:03}.txt": text for n, text in enumerate(plain.as_tagged(TEXTS))} | {"metadata.csv": sheet})


def test_profiles_and_the_spectrum_equal_plain_counting(corpus):
    def expected(words, k=30):
        n = words.total()
        drawn = sum(1 - Fraction(math.comb(n - f, k), math.comb(n, k)) for f in words.values()) / k if n >= k else None
        return n, len(words), list(words.values()).count(1), approx(len(words) / n), drawn and approx(float(drawn))

    assert [row[-7:-2] for row in corpus.profile(sample_size=30)] == list(map(expected, WORDS))
    assert [row[:7] for row in corpus.profile(by="side", sample_size=30)] == [
        (side, 3, *expected(sum(WORDS[start::2], Counter()))) for start, side in enumerate("ab")
    ]
    assert set(corpus.profile(sample_size=5000)["sample_ttr"]) == {None}
    assert {row[0]: row[1] for row in corpus.profile(within="document_id = 1", spectrum=True)} == Counter(
        WORDS[0].values()
    )


def test_similarity_is_jensen_shannon_divergence(corpus):
    total = sum(WORDS, Counter())
    common = sorted(total, key=lambda word: (-total[word], word))[:7]
    rows = [[words[word] for word in common] for words in WORDS]
    assert {row[:2]: row[2] for row in corpus.similarity(by="year", commonest=7, top=0)} == {
        (str(1900 + a * a), str(1900 + b * b)): approx(jensenshannon(rows[a], rows[b], base=2) ** 2)
        for b in range(len(rows))
        for a in range(b)
    }


def test_trends_equal_plain_counting(corpus):
    years = [1900 + n * n for n, words in enumerate(WORDS) for _ in range(words.total())]
    seen = {}
    for document, words, _ in plain.occurrences(TEXTS, 2):
        seen.setdefault(" ".join(words), []).append(1900 + document**2)
    expected = {
        item: approx(
            (statistics.mean(own) - statistics.mean(years)) / math.sqrt(statistics.pvariance(years) / len(own))
        )
        for item, own in seen.items()
        if len(own) >= 3
    }
    rising, falling = (corpus.trends("year", n=2, top=0, falling=falling) for falling in (False, True))
    assert {row[0]: row[4] for row in [*rising, *falling]} == expected
    for _, frequency, documents, _, z, trend in rising:
        assert trend == approx(z * math.sqrt(min(1, documents / (6 * (1 - (5 / 6) ** frequency)))))
    assert min(rising["z_score"]) > 0 > max(falling["z_score"])
    with pytest.raises(PhrasebaseError, match="Only numbers and dates"):
        corpus.trends("side")


def test_a_new_text_and_a_held_out_one_are_scored_alike(make, tmp_path):
    known = {"cats/a.txt": "cat cat the", "dogs/b.txt": "dog the the"}
    (tmp_path / "new.txt").write_text("Cat, the zebra.")

    def bits(*ratios):
        trust = 3 / 20_003
        return approx(statistics.mean(math.log2(trust * ratio + 1 - trust) for ratio in ratios))

    expected = [("cats", 1, bits(2, 2 / 3), approx(2 / 3)), ("dogs", 1, bits(0, 4 / 3), approx(2 / 3))]
    assert make(known).resembles(tmp_path / "new.txt", by="folder").rows == expected
    assert make(known | {"new/c.txt": "Cat, the zebra."}).resembles("folder = 'new'", by="folder").rows == expected


def test_held_out_brown_texts_are_told_informative_or_imaginative(brown, tmp_path):
    with phrasebase.open(shutil.copy(brown.path, tmp_path), write=True) as corpus:
        corpus.save_subcorpus("imaginative", "document >= 'ck'")  # The categories K to R.
        held_out = corpus.sql("SELECT DISTINCT document_id, imaginative FROM metadata WHERE document_id % 10 = 0").rows
        right = [
            corpus.resembles(f"document_id = {number}", by="imaginative", within="document_id % 10 <> 0").rows[0][0]
            == kind
            for number, kind in held_out
        ]
    assert len(right) == 50 and sum(right) >= 45


def test_a_profile_of_hits_counts_their_variants_at_a_size_that_the_groups_have(make):
    corpus = make({"x/a.txt": "the end of the top of the end of it. Yes.", "y/b.txt": "the way of it. " * 60})
    rows = corpus.profile("the * of", by="folder", sample_size=2).to_dicts()
    # Two of end, top, end: one type in one draw of three, and else two.
    assert [(r["hits"], r["types"], r["hapaxes"], r["sample_ttr"]) for r in rows] == [
        (3, 2, 1, approx(5 / 6)),
        (60, 1, 0, 0.5),
    ]
    assert corpus.profile(within="folder = 'y'")["sample_size"] == [200]
    assert corpus.profile()["sentence_length"] == [11 / 2, 4]
    assert corpus.profile(by="folder", spectrum=True, within="folder = 'y'").rows == [("y", 60, 4, 1, 1)]
