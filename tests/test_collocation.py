import math
import re
import statistics
from collections import Counter

import plain
import pytest
from pytest import approx

from phrasebase import PhrasebaseError


def stretches(texts, mode):
    """The runs of folded tokens within which a window may move."""
    for sentence in (sentence for text in texts for sentence in text):
        tokens = [form.lower() if mode == "keep" or plain.is_word(form) else None for form, _ in sentence]
        run = []
        for token in tokens:
            if token:
                run.append(token)
            elif mode == "break":
                yield run
                run = []
        yield run


@pytest.mark.parametrize("mode", ["skip", "break", "keep"])
def test_windows_equal_plain_counting(make, mode):
    texts = plain.random_corpus(f"window {mode}")
    corpus = make(plain.as_tagged(texts))
    for node, left, right, within in [
        (["the"], 5, 5, None),
        (["of", "the"], 2, 3, None),
        (["a"], 0, 4, "document_id > 2"),
    ]:
        together, outside, pairs, hits = Counter(), Counter(), Counter(), 0
        for run in stretches(texts[2:] if within else texts, mode):
            starts = [p for p in range(len(run)) if run[p : p + len(node)] == node]
            inside = {p + k for p in starts for k in range(len(node))}
            near = [(p + d, d) for p in starts for d in range(-left, 0)]
            near += [(p + len(node) - 1 + d, d) for p in starts for d in range(1, right + 1)]
            near = [(p, d) for p, d in near if 0 <= p < len(run)]
            together.update(run[p] for p in {p for p, _ in near} - inside)
            outside.update(word for p, word in enumerate(run) if p not in inside)
            pairs.update((run[p], d) for p, d in near)
            hits += len(starts)
        options = {"left": left, "right": right, "punctuation": mode, "within": within, "min_frequency": 1, "top": 0}
        search = " ".join(node)
        assert {row[0]: (row[1], row[2], row[4]) for row in corpus.collocates(search, measure="mi", **options)} == {
            word: (o, outside[word], approx(math.log2(o * outside.total() / together.total() / outside[word])))
            for word, o in together.items()
        }
        distances = [*range(-left, 0), *range(1, right + 1)]
        assert {row[0]: row[4:] for row in corpus.collocates(search, by_position=True, **options)} == {
            word: (approx(14 + math.log2(2 * o / (hits + outside[word]))), *(pairs[word, d] for d in distances))
            for word, o in together.items()
        }
        seen = {word: [d for d in distances for _ in range(pairs[word, d])] for word, _ in pairs}
        expected = {w: (len(d), approx(statistics.mean(d)), approx(statistics.pvariance(d))) for w, d in seen.items()}
        partners = corpus.separation(search, **options)
        assert {row[0]: row[1:4] for row in partners} == expected
        assert partners["variance"] == sorted(partners["variance"])
        assert corpus.separation(search, "red", **options).rows[0][1:4] == expected["red"]


def test_a_window_counts_words_and_folds_as_its_marginals_do(make):
    corpus = make(["Tea, tea; node -- TEA. Tea next", "tea"])
    assert corpus.collocates("node", left=2, right=2).rows[0][:3] == ("tea", 3, 5)
    assert corpus.collocates("node", case_sensitive=True, min_frequency=1, matching="Tea").rows[0][:3] == ("Tea", 1, 2)


def test_a_tag_filter_counts_a_word_only_with_that_tag(make):
    corpus = make("x/D run/V\nx/D run/N fast/J\nrun/N run/V")
    ((word, o, c, _, score),) = corpus.collocates("x", tags="N", measure="mi", min_frequency=1)
    assert (word, o, c, score) == ("run", 1, 2, approx(math.log2(1 * 5 / (3 * 2))))
    assert corpus.collocates("x", attribute="tag", min_frequency=1)["collocate"] == ["J", "N", "V"]


def plain_contrast(a, b, added=0.5):
    items = a.keys() | b.keys()
    p, q = a.total() + added * len(items), b.total() + added * len(items)
    return {
        item: (a[item], b[item], approx(((a[item] + added) / p - (b[item] + added) / q) / math.sqrt((a[item] + added) / p**2 + (b[item] + added) / q**2)))
        for item in items
    }  # fmt: skip


def test_contrasts_equal_plain_counting_in_every_unit(make):
    texts = plain.random_corpus("contrast", documents=40)
    corpus = make(plain.as_tagged(texts))
    bigrams = [words for _, words, _ in plain.occurrences(texts, 2)]
    by_sentence = [{form.lower() for form, _ in s if plain.is_word(form)} for text in texts for s in text]
    by_document = [{form.lower() for s in text for form, _ in s if plain.is_word(form)} for text in texts]

    def ours(*searches, **options):
        return {row[0]: row[1:] for row in corpus.contrast(*searches, top=0, **options)}

    def with_all(units, *words):
        return Counter(item for unit in units if unit >= set(words) for item in unit)

    after = [Counter(y for x, y in bigrams if x == word) for word in ("red", "fox")]
    assert ours("red", "fox") == plain_contrast(*after)
    assert ours("red", "fox", estimator="mle") == plain_contrast(*after, added=0)
    assert ours("red", "fox", unit="before") == plain_contrast(
        *(Counter(x for x, y in bigrams if y == w) for w in ("red", "fox"))
    )
    for unit, units in {"sentence": by_sentence, "document": by_document}.items():
        assert ours("red & owl", 'red & "7"', unit=unit) == plain_contrast(
            with_all(units, "red", "owl"), with_all(units, "red", "7")
        )
        assert ours("ran", unit=unit) == plain_contrast(
            with_all(units, "ran"), with_all(units) - with_all(units, "ran")
        )
        o, r, c = with_all(units, "ran")["owl"], with_all(units)["ran"], with_all(units)["owl"]
        scored = corpus.collocates("ran", unit=unit, measure="mi", matching="owl", min_frequency=1)
        assert scored["score"] == [approx(math.log2(o * len(units) / r / c))]
    by_mi = {row[0]: row[4] for row in corpus.collocates("fox", unit="after", measure="mi", min_frequency=1, top=0)}
    assert {item: row[-1] for item, row in ours("red", "fox", with_mi=True).items() if row[1]} == by_mi
    ranked = corpus.contrast("red", "fox", top=0)["item"]
    assert corpus.contrast("red", "fox", top=2)["item"] == ranked[:2] + ranked[-2:]


def test_good_turing_by_arithmetic(make):
    # After a: p 2, q 1, r 1, s 0. These become 2, 1, 1 and 2. After b: s 1, the rest 0, which become 1 and 1/3.
    corpus = make("a p\na p\na q\na r\nb s", format="lines")
    (t,) = corpus.contrast("a", "b", estimator="good_turing", matching="p")["t_score"]
    assert t == approx((2 / 6 - (1 / 3) / 2) / math.sqrt(2 / 36 + (1 / 3) / 4))


def test_the_rest_of_the_corpus_leaves_out_the_windows_and_their_nodes(make):
    result = make("a x b. c c a").contrast("x", left=1, right=1, top=0)
    assert {row[0]: row[1:3] for row in result} == {"a": (1, 1), "b": (1, 0), "c": (0, 2)}


def test_case_can_be_the_contrast(make):
    corpus = make(["West Bank", "river bank"])
    assert corpus.contrast("Bank", "bank", unit="before", case_sensitive=True)["item"] == ["West", "river"]


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("t_score(2, 1984, 13428, 44300000)", 0.99),
        ("contrast_t(161, 7809, 0, 1984, 1841)", 12.42),
        ("contrast_t(175, 7809, 2, 1984, 1841)", 11.94),
        ("contrast_t(550, 7809, 68, 1984, 1841)", 10.08),
        ("contrast_t(1, 7809, 56, 1984, 1841)", -7.44),
        ("contrast_t(45, 12923, 4, 136231, 21585)", 6.63),
        ("contrast_t(6, 12923, 467, 136231, 21585)", -15.95),
    ],
)
def test_the_t_scores_that_church_et_al_print(small, expression, printed):
    assert small.sql(f"SELECT {expression}").rows == [(approx(printed, abs=0.01),)]


def printed_table(data, start, end):
    """Item to t, from a table of the paper."""
    text = (data / "papers/church-gale-hanks-hindle-1991.txt").read_text("utf-8")
    table = text[text.index(start) : text.index(end, text.index(start))]
    rows = re.findall(r"(-?\d+\.\d\d)\t\d+\t\d+\t(\S+)", table)
    return [(item.replace("\\", ""), float(t)) for t, item in rows]


@pytest.mark.parametrize(
    ("searches", "unit", "start", "end", "rows", "agreeing"),
    [
        (["to/to", "to/in"], "before", "Table 5: Which", "Thus, we see", 46, 46),
        (["that/cs", "that/dt"], "after", "Table 6: Which", "Which words precede the sub", 38, 36),
        (["that/cs", "that/dt"], "before", "Which words precede the sub", "Thus, we have", 40, 40),
    ],
)
def test_tables_5_and_6_come_out_of_brown(brown, data, cli, searches, unit, start, end, rows, agreeing):
    options = ["--attribute", "word/tag", "--case-sensitive", "--punctuation", "keep", "--top", 0, "--format", "csv"]
    ours = {
        row["item"]: float(row["t_score"])
        for row in cli("contrast", brown.path, *searches, "--unit", unit, *options).rows
    }
    printed = printed_table(data, start, end)
    differing = [item for item, t in printed if abs(ours.get(item, 99) - t) > 0.15]
    assert (len(printed), len(printed) - len(differing)) == (rows, agreeing)
    assert not any(map(plain.is_word, differing))  # The paper misprints two marks.


def test_the_error_check_finds_the_papers_mistagged_thats(brown):
    found = {row[0]: row[1:3] for row in brown.mistags(top=0)}
    assert found["fact that/dt"] == (5, "cs")
    assert found["so that/dt"][1] == "cs"


def test_relations_need_parses(small):
    for ask in (
        small.triples,
        lambda: small.collocates("fox", unit="subject_of", attribute="word"),
        lambda: small.kwic("verb:see"),
    ):
        with pytest.raises(PhrasebaseError, match=r"no dependency parses.*--annotate"):
            ask()
