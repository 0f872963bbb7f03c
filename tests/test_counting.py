"""On random corpora, every list equals plain counting, whether it is stored or counted on the spot."""

import math
import re
from collections import Counter
from functools import partial

import plain
import pytest
from conftest import counts
from pytest import approx

MODES = ["break", "skip", "keep"]


def assert_lists_are_right(corpus, texts, n, floor, mode, fold=str.lower, **options):
    found = list(plain.occurrences(texts, n, mode, fold))
    single = list(plain.occurrences(texts, 1, mode, fold))
    options |= {"n": n, "min_frequency": floor, "top": 0}

    def rate(frequency):
        return approx(frequency * 1e6 / len(single))

    def keyed(result):
        assert len({row[0] for row in result}) == len(result)
        return {row[0]: row[1:] for row in result}

    listed = corpus.ngrams(**options)
    assert keyed(listed) == {item: (f, rate(f), d) for item, (f, d, _) in plain.ngrams(found, floor).items()}
    assert listed.rows == sorted(listed.rows, key=lambda row: (-row[1], row[0]))
    assert keyed(corpus.posgrams(**options)) == {
        item: (f, rate(f), len(v), d) for item, (f, d, v) in plain.posgrams(found, floor).items()
    }
    assert keyed(corpus.chargrams(**options)) == {
        item: (f, rate(f), d) for item, (f, d, _) in plain.chargrams(single, n, floor).items()
    }
    if n > 1:
        assert keyed(corpus.frames(slots="all", min_variants=1, **options)) == {
            item: (f, rate(f), len(v), d, approx(max(v.values()) / f), approx(plain.entropy(v)), approx(len(v) / f))
            for item, (f, d, v) in plain.frames(found, floor).items()
        }
        assert {row[0]: row[3:] for row in corpus.mwes(stop_rank=0, **options)} == {
            item: (approx(mrr), singleton) for item, (mrr, singleton) in plain.rank_ratios(found, floor).items()
        }


@pytest.mark.parametrize("floor", [1, 2, 3, 5])
@pytest.mark.parametrize("mode", MODES)
def test_stored_lists_equal_plain_counting(make, mode, floor):
    texts = plain.random_corpus(f"{mode}{floor}", documents=70 if floor == 2 else 6)
    corpus = make(plain.as_tagged(texts), format="tagged", floor=floor, punctuation=mode, max_n=8)
    for n in range(1, 9):
        assert_lists_are_right(corpus, texts, n, floor, mode)
    assert not any(corpus.check()["faults"])


@pytest.mark.parametrize("built_as", MODES)
def test_no_answer_depends_on_what_was_stored(make, built_as):
    texts = plain.random_corpus(built_as)
    corpus = make(plain.as_tagged(texts), format="tagged", floor=4, punctuation=built_as, frames=built_as != "skip")
    for mode, n, floor in zip(MODES * 2, [1, 2, 3, 4, 2, 10], [1, 4, 2, 3, 1, 1], strict=True):
        assert_lists_are_right(corpus, texts, n, floor, mode, punctuation=mode)
    assert_lists_are_right(corpus, texts, 2, 4, built_as, fold=str, case_sensitive=True)


@pytest.mark.parametrize("mode", MODES)
def test_a_subcorpus_answers_as_a_corpus_of_its_documents_would(make, mode):
    texts = plain.random_corpus(f"part {mode}")
    whole = make(plain.as_tagged(texts), format="tagged", punctuation=mode, max_n=3)
    alone = make(plain.as_tagged(texts[1::2]), format="tagged", punctuation=mode, max_n=3)
    within = "document_id % 2 = 0"
    assert_lists_are_right(whole, texts[1::2], 3, 2, mode, within=within)
    for query, options in [
        ("frames", {"n": 3}),
        ("fillers", {"frame": "the *"}),
        ("mwes", {"n": 3, "stop_rank": 1}),
        ("mwes", {"n": 3, "stop_rank": 1, "measure": "pair_mi", "min_frequency": 1}),
        ("mwes", {"chains": True, "threshold": 1, "min_frequency": 1}),
        *(("mwes", {"measure": name, "stop_rank": 2}) for name in ("mi", "gravity", "log_likelihood", "fisher")),
    ]:
        expected = alone.query(query, top=0, **options).rows
        assert expected, (query, options)
        assert whole.query(query, top=0, within=within, **options).rows == expected


@pytest.mark.parametrize("mode", MODES)
def test_fillers_are_all_the_variants_of_a_frame(make, mode):
    texts = plain.random_corpus(f"fillers {mode}")
    corpus = make(plain.as_tagged(texts), format="tagged", punctuation=mode)
    frames = plain.frames(list(plain.occurrences(texts, 3, mode)), 2)
    for frame in sorted(frames)[:: len(frames) // 12] + [frame for frame in frames if "\\*" in frame][:3]:
        assert counts(corpus.fillers(frame, top=0)) == frames[frame][2]


def test_variant_floor_builds_frames_from_a_cut_list(make):
    texts = plain.random_corpus("cut")
    found = list(plain.occurrences(texts, 3))
    listed = plain.ngrams(found, 3)
    expected = plain.frames([row for row in found if " ".join(row[1]) in listed], 3)
    result = make(plain.as_tagged(texts), max_n=3).frames(n=3, slots="all", min_variants=1, variant_floor=3, top=0)
    assert counts(result) == {frame: row[0] for frame, row in expected.items()}
    assert counts(result) != {frame: row[0] for frame, row in plain.frames(found, 3).items()}


def test_a_tag_pattern_counts_only_its_own_occurrences(make):
    texts = plain.random_corpus("tags")
    corpus = make(plain.as_tagged(texts))
    found = list(plain.occurrences(texts, 2))
    variants = plain.posgrams(found, 1)["D N"][2]
    assert counts(corpus.ngrams(tags="D N", min_frequency=1, top=0)) == {" ".join(k): f for k, f in variants.items()}
    assert counts(corpus.ngrams(tags="* N|V", min_frequency=1, top=0)) == Counter(
        " ".join(words) for _, words, tags in found if tags[1] in "NV"
    )
    assert counts(corpus.ngrams(n=2, attribute="word/tag", min_frequency=1, top=0)) == Counter(
        " ".join(map("/".join, zip(words, tags, strict=True))) for _, words, tags in found
    )


def test_gravity_chains_and_fletchers_mi_follow_their_definitions(make):
    texts = plain.random_corpus("gravity")
    corpus = make(plain.as_tagged(texts))
    words = Counter(word for _, (word,), _ in plain.occurrences(texts, 1))
    pairs = Counter(pair for _, pair, _ in plain.occurrences(texts, 2))
    after, before = Counter(x for x, _ in pairs), Counter(y for _, y in pairs)
    gravity = {
        (x, y): math.log2(f * after[x] / words[x]) + math.log2(f * before[y] / words[y]) for (x, y), f in pairs.items()
    }

    def scores(**options):
        return {row[0]: row[3] for row in corpus.mwes(min_frequency=1, stop_rank=0, top=0, **options)}

    assert scores(measure="gravity") == {" ".join(pair): approx(score) for pair, score in gravity.items()}

    chains = Counter()
    for sentence in (sentence for text in texts for sentence in text):
        chain = []
        for word in [form.lower() for form, _ in sentence] + [None]:
            if chain and gravity.get((chain[-1], word), -99) < 1.01:
                chains[" ".join(chain)] += len(chain) > 1
                chain = []
            chain.append(word)
    assert max(len(chain.split()) for chain in +chains) > 2
    assert counts(corpus.mwes(chains=True, threshold=1.01, min_frequency=1, top=0)) == +chains

    fourgrams = [gram for _, gram, _ in plain.occurrences(texts, 4)]
    ends = Counter((gram[0], gram[3]) for gram in fourgrams)
    assert scores(measure="pair_mi", n=4) == {
        " ".join(g): approx(math.log2(ends[g[0], g[3]] * words.total() / words[g[0]] / words[g[3]])) for g in fourgrams
    }
    assert scores(measure="mi", n=4) == {
        " ".join(g): approx(math.log2(f * words.total() ** 3 / math.prod(words[word] for word in g)))
        for g, f in Counter(fourgrams).items()
    }


@pytest.mark.parametrize("mode", MODES)
def test_a_pattern_in_a_subcorpus_only_filters_its_list(make, mode):
    corpus = make(plain.as_tagged(plain.random_corpus(f"narrow {mode}")), format="tagged", max_n=3, punctuation=mode)
    for query in (corpus.ngrams, partial(corpus.frames, slots="all")):
        options = {"n": 3, "within": "document_id > 1", "min_frequency": 2, "top": 0}
        whole = query(**options).rows
        for pattern, regex in {"owl": r"\bowl\b", "the * of": r"the \S+ of", "* Fox": r"\S fox\b"}.items():
            expected = [row for row in whole if re.search(regex, row[0])]
            assert query(matching=pattern, **options).rows == expected and (expected or pattern != "owl")
