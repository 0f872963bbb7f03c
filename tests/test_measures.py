import math
import random
from fractions import Fraction

import pytest
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures
from pytest import approx
from scipy import stats

from phrasebase.udfs.significance import fisher


def value(corpus, expression):
    return corpus.sql(f"SELECT {expression}").rows[0][0]


@pytest.mark.parametrize(
    ("expression", "expected", "within"),
    [
        # Church, Gale, Hanks and Hindle (1991), from the counts that they print.
        ("mi(7, 7809, 28, 44300000)", 10.47, 0.005),
        ("mi(16, 984, 194, 24677658)", 11.01, 0.005),
        # The table with cells 2, 2, 2 and 14, in which E = 0.8.
        ("log_likelihood(2, 4, 4, 20)", 2.41427, 0.000005),
        ("mi3(2, 4, 4, 20)", math.log2(8 / 0.8), 1e-9),
        ("npmi(2, 4, 4, 20)", math.log2(2.5) / math.log2(10), 1e-9),
        ("z_score(2, 4, 4, 20)", 1.2 / math.sqrt(0.8), 1e-9),
        ("log_dice(2, 4, 4)", 13, 1e-9),
        ("log_ratio(2, 4, 4, 20)", 2, 1e-9),
        ("log_ratio(4, 4, 4, 20)", 5, 1e-9),
        ("delta_p(2, 4, 10, 20)", 2 / 4 - 8 / 16, 1e-9),
        ("delta_p(3, 4, 10, 20)", 3 / 4 - 7 / 16, 1e-9),
        ("delta_p_reverse(3, 4, 10, 20)", 3 / 10 - 1 / 10, 1e-9),
        ("log_likelihood(0, 10, 10, 20)", -40 * math.log(2), 1e-9),
        ("gravity(8, 16, 32, 4, 16)", 3, 1e-9),
        ("mrr([4, 25], 2.5)", 4, 1e-9),
        # Products of such counts overflow a 64-bit integer.
        ("mi(4000000000, 8000000000, 8000000000, 64000000000)", 2, 1e-9),
        ("chi_square(2000000000, 4000000000, 4000000000, 20000000000) / 1e9", 2.8125, 1e-9),
        ("chi_square_p(-3.84)", stats.chi2.sf(3.84, 1), 1e-12),
        ("normal_p(-1.96)", 2 * stats.norm.sf(1.96), 1e-12),
    ],
)
def test_worked_values(small, expression, expected, within):
    assert value(small, expression) == approx(expected, abs=within)


def test_no_measure_is_nan_or_infinite_on_any_small_table(small):
    names = "mi mi3 npmi t_score z_score dice log_dice log_likelihood chi_square log_ratio delta_p delta_p_reverse"
    for name in names.split():
        scores = small.sql(
            f"SELECT association('{name}', o, r, c, n) AS score"
            " FROM range(5) a(o), range(5) b(r), range(5) d(c), range(5) e(n) WHERE o <= least(r, c) AND n >= greatest(r, c)"
        )["score"]
        defined = [score for score in scores if score is not None]
        assert defined and all(map(math.isfinite, defined)), name
        assert name != "npmi" or all(-1 <= score <= 1 for score in defined)


def test_fisher_equals_scipy():
    draw = random.Random(1)
    for _ in range(300):
        n = draw.choice([10, 200, 50_000])
        r, c = draw.randint(1, n), draw.randint(1, n)
        o = min(r, c, max(0, r + c - n, r * c // n + draw.randint(-20, 40)))
        assert fisher(o, r, c, n) == approx(-stats.hypergeom.logsf(o - 1, n, r, c) / math.log(10), abs=1e-7)


def test_fisher_works_where_p_is_too_small_for_a_float():
    o, r, c, n = 297, 411, 614, 501_224
    p = Fraction(sum(math.comb(c, k) * math.comb(n - c, r - k) for k in range(o, r + 1)), math.comb(n, r))
    assert fisher(o, r, c, n) == approx(math.log10(p.denominator) - math.log10(p.numerator))


def test_bigram_scores_agree_with_nltk(make):
    draw = random.Random(2)
    words = draw.choices([f"w{rank}" for rank in range(40)], [1 / rank for rank in range(1, 41)], k=3000)
    corpus = make(" ".join(words), format="lines")
    finder = BigramCollocationFinder.from_words(words)
    finder.apply_freq_filter(3)
    ours = corpus.sql("FROM bigram_associations JOIN bigram_tests USING (ngram, frequency)")
    for name, theirs in {
        "mi": BigramAssocMeasures.pmi,
        "t_score": BigramAssocMeasures.student_t,
        "dice": BigramAssocMeasures.dice,
        "chi_square": BigramAssocMeasures.chi_sq,
        "log_likelihood": BigramAssocMeasures.likelihood_ratio,
    }.items():
        expected = {" ".join(pair): approx(abs(score), abs=1e-8) for pair, score in finder.score_ngrams(theirs)}
        assert dict(zip(ours["ngram"], map(abs, ours[name]), strict=True)) == expected
        assert {row[0]: abs(row[3]) for row in corpus.mwes(measure=name, stop_rank=0, top=0)} == expected
    for row in ours.to_dicts():
        above = row["frequency"] * 3000 > row["first_frequency"] * row["second_frequency"]
        assert (row["log_likelihood"] > 0) == (row["mi"] > 0) == (row["t_score"] > 0) == above
        assert row["chi_square_p"] == approx(stats.chi2.sf(row["chi_square"], 1))


def test_two_top_lists_are_compared(sotu):
    by_mrr, by_mi = (set(sotu.mwes(measure=name, top=200, min_frequency=10)["ngram"]) for name in ("mrr", "mi"))
    result = sotu.mwes(compare="mi", top=200, min_frequency=10, order_by="frequency DESC")
    assert by_mrr & by_mi
    assert dict(zip(result["ngram"], result["found_by"], strict=True)) == (
        dict.fromkeys(by_mrr, "only mrr") | dict.fromkeys(by_mi, "only mi") | dict.fromkeys(by_mrr & by_mi, "both")
    )


def test_fletchers_mi_finds_expressions_with_common_words_inside(make):
    common = " ".join(f"w{number}" for number in range(148))
    corpus = make(["state of the art\n" * 3, f"{common} of the\n" * 4], format="lines")
    assert corpus.mwes(measure="pair_mi")["ngram"] == ["state of the art"]
    assert corpus.mwes(n=4)["ngram"] == []


def test_singletons_are_scored_and_can_be_listed_alone(make):
    corpus = make("hong kong. red fox. " * 3 + "red hen. old fox.")
    assert {row[0]: row[-1] for row in corpus.mwes(stop_rank=0)} == {"hong kong": True, "red fox": False}
    assert corpus.mwes(stop_rank=0, singletons=True, measure="mi")["ngram"] == ["hong kong"]
