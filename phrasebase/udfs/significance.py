"""Fisher's exact test and p-values."""

import functools
import math


def chi_square_p(statistic: float | None) -> float | None:
    """The p-value of a chi-square or log-likelihood, signed or not, with one degree of freedom."""
    return None if statistic is None else math.erfc(math.sqrt(abs(statistic) / 2))


def normal_p(score: float | None) -> float | None:
    """The two-sided p-value of a z-score, or of a t-score from a large corpus."""
    return None if score is None else math.erfc(abs(score) / math.sqrt(2))


def fisher(o: int | None, r: int | None, c: int | None, n: int | None) -> float | None:
    """-log10 of the probability of o or more co-occurrences, given the totals r and c among n."""
    if o is None or r is None or c is None or n is None or not 0 <= o <= min(r, c) <= max(r, c) <= n:
        return None
    return -_log_upper_tail(o, min(r, c), max(r, c), n) / math.log(10) + 0.0


@functools.lru_cache(maxsize=1 << 16)
def _log_upper_tail(o: int, r: int, c: int, n: int) -> float:
    if o <= max(0, r + c - n):
        return 0.0
    if o * n < r * c:
        # Below the expected count the terms grow before they shrink, so sum the other tail instead.
        return math.log1p(-math.exp(_log_falling_tail(r - o + 1, r, n - c, n)))
    return _log_falling_tail(o, r, c, n)


def _log_falling_tail(o: int, r: int, c: int, n: int) -> float:
    """Hypergeometric terms are summed as multiples of the first, whose own value may be too small for a float."""
    total = term = 1.0
    for k in range(o, min(r, c)):
        term *= (r - k) * (c - k) / ((k + 1) * (n - r - c + k + 1))
        total += term
        if term < total * 1e-16:
            break
    return min(0.0, _log_choose(c, o) + _log_choose(n - c, r - o) - _log_choose(n, r) + math.log(total))


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def margin_of_error(standard_error: float | None, confidence: float | None) -> float | None:
    """Half the width of the normal confidence interval at that level."""
    if standard_error is None or confidence is None or not 0 < confidence < 1:
        return None
    from statistics import NormalDist  # Slow to import, for a module that every query loads.

    return standard_error * NormalDist().inv_cdf((1 + confidence) / 2)
