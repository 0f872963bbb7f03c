"""The second half of a build: the stored lists.

The counting itself is in sql/counting, and is the same for a subcorpus. What the build adds is order:
it goes through the lengths one by one, and keeps only the windows that can still reach the floor.
"""

from phrasebase.settings import Settings
from phrasebase.sqltext import Sql
from phrasebase.steps import Steps

LONGEST_CHARGRAM = 8
# Most pairs recur, so pruning pays only from this length on.
FIRST_PRUNED = 3


def count(steps: Steps, settings: Settings, *, has_tags: bool, has_parses: bool) -> None:
    def count_other_grams(steps: Steps) -> None:
        for n in range(1, LONGEST_CHARGRAM + 1):
            steps.run("store_chargrams", n=n)
        for n in range(1, settings.max_n + 1) if has_tags else ():
            steps.run("store_posgrams", n=n)
        if has_parses:
            steps.run("triples")

    steps.progress("Counting words", 0.2)
    steps.run("words")
    with steps.alongside(count_other_grams):
        _count_ngrams(steps, settings)


def _count_ngrams(steps: Steps, settings: Settings) -> None:
    steps.run("windows")
    windows = "memory.ngram_windows"
    for n in range(1, settings.max_n + 1):
        steps.progress("Counting n-grams and frames", 0.85 - 0.65 * 0.6 ** (n - 1))
        # A frame with its slot in place n begins with an n-gram of n - 1 words.
        if settings.frames:
            _count_frames(steps, windows, slot=n, max_n=settings.max_n)
        if n > 1:
            windows = _pruned(steps, windows, "memory.ngram_windows", n)
            steps.run("count_ngrams", source=windows, n=n)
    steps.progress("Storing the lists", 0.85)
    with steps.alongside(lambda steps: steps.run("store_frames")):
        for n in range(2, settings.max_n + 1):
            steps.run("store_ngrams", n=n)


def _count_frames(steps: Steps, windows: str, *, slot: int, max_n: int) -> None:
    steps.run("open_slot", target=Sql("memory.opened"), source=windows, slot=slot)
    windows = "memory.opened"
    for n in range(max(slot, 2), max_n + 1):
        windows = _pruned(steps, windows, "memory.frame_windows", n)
        steps.run("count_frames", source=windows, n=n, slot=slot)


def _pruned(steps: Steps, source: str, target: str, n: int) -> str:
    if n < FIRST_PRUNED:
        return source
    steps.run("prune", source=source, target=Sql(target), n=n)
    return target
