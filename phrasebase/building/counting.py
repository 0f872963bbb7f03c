"""The second half of a build: the stored lists.

The counting itself is in sql/counting, and is the same for a subcorpus. What the build adds is order: it goes through
the lengths one by one, and keeps only the windows that can still reach the floor. A large corpus is counted in shares,
or by Spark.
"""

import glob
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from phrasebase.building.steps import Progress, Steps
from phrasebase.settings import Settings
from phrasebase.sqltext import Sql, literal

LONGEST_CHARGRAM = 8
FIRST_PRUNED = 3  # Most pairs recur, so pruning pays only from this length on.
WORDS_A_FRAME = 8  # Storing a frame takes as much memory as counting so many words.
WORDS_A_NODE = 8  # And so does finding the relations of a parsed word.
WINDOWS = "memory.ngram_windows"
NGRAMS, FRAMES = Sql("memory.ngram_counts"), Sql("memory.frame_counts")


class Engine(Protocol):
    """What can run the counting steps."""

    @property
    def progress(self) -> Progress: ...
    def run(self, name: str, **values: object) -> object: ...


# Given a scratch folder, it takes the sentences over from DuckDB, and at its end hands the counts back.
Elsewhere = Callable[[Steps, Path], AbstractContextManager[Engine]]


@dataclass(frozen=True)
class Counting:
    steps: Steps
    settings: Settings
    folder: Path  # For scratch files.
    has_tags: bool
    has_parses: bool

    def run(self, elsewhere: Elsewhere | None) -> None:
        steps = replace(self.steps, constants={**self.steps.constants, "width": max(self.settings.max_n, 2)})
        if self.has_parses:
            self._find_relations(steps.part(0, 0.4))
            steps = steps.part(0.4, 1)
        stretches = steps.run("stretches")
        for number, (first, last) in enumerate(stretches):
            steps.progress("Indexing the words", 0.05 * number / len(stretches))
            steps.run("index", first=first, last=last)
        steps.run("words")
        if self.has_tags:
            steps.run("pair_tags")
        with steps.alongside(lambda steps: self._count_the_rest(steps, with_posgrams=not elsewhere)):
            if elsewhere:
                with elsewhere(steps.part(0.05, 0.75), self.folder) as engine:
                    engine.run("windows")
                    engine.run("take_windows", source=Sql("memory.every_window"))
                    self._count_sequences(engine)
                    self._count_posgrams(engine)
            else:
                for share in self._shares(steps.part(0.05, 0.75), stretches):
                    self._count_sequences(share)
            for n in range(2, self.settings.max_n + 1):
                steps.progress("Storing the lists", 1 - 0.25 * 0.6 ** (n - 2))
                frames = steps.value(f"SELECT count(*) FROM {FRAMES} WHERE n = {n}")
                portions = -(-frames * WORDS_A_FRAME // steps.constants["words"])
                for portion in range(portions):
                    steps.run("store_frames", n=n, portion=portion, portions=portions)
                steps.run("store_ngrams", n=n)
        if self.has_tags:
            steps.run("store_posgrams")

    def _count_the_rest(self, steps: Steps, *, with_posgrams: bool) -> None:
        for n in range(1, LONGEST_CHARGRAM + 1):
            steps.run("store_chargrams", n=n)
        if with_posgrams:
            self._count_posgrams(steps)

    def _find_relations(self, steps: Steps) -> None:
        stretches = steps.run("stretches", words=steps.constants["words"] // WORDS_A_NODE)
        for number, (first, last) in enumerate(stretches):
            steps.progress("Finding triples", number / len(stretches))
            steps.run("triples", first=first, last=last)

    def _count_posgrams(self, engine: Engine) -> None:
        for n in range(1, self.settings.max_n + 1) if self.has_tags else ():
            engine.run("count_posgrams", n=n)

    def _shares(self, steps: Steps, stretches: list[tuple[int, ...]]) -> Iterator[Steps]:
        """Put each share of the windows in place in turn."""
        steps.run("windows")
        # Rows that are counted together then lie together in the processor's caches. Only frames repay the sorting.
        order = "ORDER BY w1" * self.settings.frames
        shares = 1 + steps.value("SELECT sum(word_count) FROM documents") // steps.constants["words"]
        if shares == 1:
            steps.run("take_windows", source=Sql(f"memory.every_window {order}"))
            yield steps
            return
        folder = self.folder / "windows"
        for number, (first, last) in enumerate(stretches):
            steps.progress("Sharing out the text", 0.1 * number / len(stretches))
            steps.run("partition", folder=folder, shares=shares, first=first, last=last)
        steps.connection.execute("DROP TABLE memory.encoded")
        sizes = {share: sum(file.stat().st_size for file in share.iterdir()) for share in sorted(folder.glob("*"))}
        done, scale = 0.1, 0.9 / max(sum(sizes.values()), 1)
        for share, size in sizes.items():
            files = literal([glob.escape(file.as_posix()) for file in share.iterdir()])
            steps.run("take_windows", source=Sql(f"read_parquet({files}, hive_partitioning = false) {order}"))
            shutil.rmtree(share)
            yield steps.part(done, done := done + size * scale)

    def _count_sequences(self, engine: Engine) -> None:
        # A frame's variants are worked out from the n-grams that recur, so those are counted down to 2.
        floor = min(self.settings.floor, 2) if self.settings.frames else self.settings.floor
        for n in range(2, self.settings.max_n + 1):
            engine.progress("Counting n-grams and frames", 1 - 0.55 ** (n - 2))
            # The windows now begin with n - 1 words that recur, as must a frame with its slot before or after those.
            for slot in (1, n) if self.settings.frames else ():
                engine.run("open_slot", slot=slot)
                engine.run("count", source="memory.opened", target=FRAMES, n=n)
            source = "memory.opened"
            for length in range(n + 1, self.settings.max_n + 1) if self.settings.frames else ():
                engine.run("prune", source=source, target=Sql(source := "memory.frame_windows"), n=length)
                engine.run("count", source=source, target=FRAMES, n=length)
            if n >= FIRST_PRUNED:
                engine.run("prune", source=WINDOWS, target=Sql(WINDOWS), n=n, floor=floor)
            engine.run("count", source=WINDOWS, target=NGRAMS, n=n, floor=floor)
