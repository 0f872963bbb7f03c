"""Prints how many 1- to 8-grams occur three times or more in the folder's files, by plain counting."""

import sys
from collections import Counter
from pathlib import Path

runs = [
    line.split(" ")
    for file in Path(sys.argv[1]).iterdir()
    for line in file.read_text(encoding="utf-8").split("\n")
    if line
]
total = 0
for n in range(1, 9):
    counts = Counter(tuple(words[i : i + n]) for words in runs for i in range(len(words) - n + 1))
    total += sum(count >= 3 for count in counts.values())
print(total)
