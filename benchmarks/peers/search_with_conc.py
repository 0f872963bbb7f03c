"""Prints, as JSON, the seconds that Conc takes in process for a page of concordance and a collocate table."""

import json
import statistics
import sys
import time
from pathlib import Path

from conc.collocates import Collocates
from conc.concordance import Concordance
from conc_corpus import build

corpus = build(Path(sys.argv[1]), Path(sys.argv[2]))
seconds = {}
for word in sys.argv[3:]:
    for name, ask in {"kwic": Concordance(corpus).concordance, "collocates": Collocates(corpus).collocates}.items():
        times = []
        for _ in range(3):
            corpus.results_cache = {}
            start = time.perf_counter()
            ask(word).to_frame()
            times.append(time.perf_counter() - start)
        seconds[f"{name} {word}"] = statistics.median(times)
print(json.dumps(seconds))
