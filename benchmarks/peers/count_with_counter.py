"""Prints how many 1- to 8-grams occur three times or more in the folder's files, by plain counting."""

import functools
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

is_word = functools.cache(lambda token: any(map(str.isalnum, token)))
runs = [
    list(run)
    for file in Path(sys.argv[1]).iterdir()
    for line in file.read_text(encoding="utf-8").split("\n")
    for are_words, run in groupby(line.split(" "), is_word)
    if are_words
]
total = 0
for n in range(1, 9):
    counts = Counter(tuple(words[i : i + n]) for words in runs for i in range(len(words) - n + 1))
    total += sum(count >= 3 for count in counts.values())
print(total)
