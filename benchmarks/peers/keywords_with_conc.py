"""Prints the seconds that Conc takes in process for a page of keywords between two folders."""

import statistics
import sys
import timeit
from pathlib import Path

from conc.keyness import Keyness
from conc_corpus import build

target, reference = (build(Path(folder), Path(sys.argv[3], str(side))) for side, folder in enumerate(sys.argv[1:3]))
print(statistics.median(timeit.repeat(lambda: Keyness(target, reference).keywords().to_frame(), number=1, repeat=3)))
