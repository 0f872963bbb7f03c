"""Prints how many 1- to 8-grams occur three times or more in the folder's files, by Conc.

Conc lists by the page, not down to a floor, so the third argument gives a page size for each length.
"""

import sys
from pathlib import Path

from conc.ngrams import Ngrams
from conc_corpus import build

corpus = build(Path(sys.argv[1]), Path(sys.argv[2]), line_end=b" . ")
total = 0
for n, rows in enumerate(map(int, sys.argv[3].split(",")), start=1):
    page = Ngrams(corpus).ngram_frequencies(ngram_length=n, page_size=rows).to_frame()
    total += int((page["frequency"] >= 3).sum())
print(total)
