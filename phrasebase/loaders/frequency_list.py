"""A frequency list made elsewhere: CSV, kfNgram's n-gram and count, or AntConc's word list."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from phrasebase.errors import PhrasebaseError
from phrasebase.loaders.decoding import read_text
from phrasebase.loaders.grid import without_guard

COUNT = re.compile(r"\d{1,15}|\d{1,3}(?:[,. \u00a0]\d{3}){1,4}")
COUNT_HEADING = re.compile(r"(raw[ _]?)?(freq(uency|\.)?|count|f|n|hits|occurrences)", re.IGNORECASE)
ITEM_HEADING = re.compile(r"word|type|item|n-?gram|lemma|token|term|frame|filler|posgram|chargram", re.IGNORECASE)
SIZE = re.compile(r"^#\s*(?:Word Tokens|Total No\. of N-Gram Tokens):\s*(\d+)", re.MULTILINE)


@dataclass(frozen=True)
class FrequencyList:
    counts: list[tuple[str, int]]
    size: int | None  # The number of words, if the file says.


def read_frequency_list(path: Path) -> FrequencyList:
    text = read_text(path)
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in text[:20_000].split("\n")))
    # kfNgram and AntConc quote nothing, and a quotation mark can be one of their items.
    reader = csv.reader(io.StringIO(text), delimiter=separator, quotechar=None if separator == "\t" else '"')
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if sum(map(bool, row)) > 1]
    except csv.Error as error:
        raise PhrasebaseError(f"{path}, line {reader.line_num}: {error}. Is a quotation mark left open?") from error
    item, count, start = _layout([row for _, row in rows[:10]], path)
    counts = []
    for line, row in rows[start:]:
        if len(row) <= max(item, count) or not row[item] or not COUNT.fullmatch(row[count]):
            raise PhrasebaseError(f"{path}, line {line}: expected an item and a whole number. Mend or remove the line.")
        counts.append((without_guard(row[item]), int(re.sub(r"\D", "", row[count]))))
    if not any(frequency for _, frequency in counts):
        raise PhrasebaseError(f"{path} lists nothing. A frequency list has an item and its count on each line.")
    size = SIZE.search(text[:1000])
    return FrequencyList(counts, int(size[1]) if size else None)


def _layout(rows: list[list[str]], path: Path) -> tuple[int, int, int]:
    """The item's column, the count's column, and the first row of data."""
    for place, row in enumerate(rows):
        counts = [column for column, heading in enumerate(row) if COUNT_HEADING.fullmatch(heading)]
        items = [column for column, heading in enumerate(row) if ITEM_HEADING.fullmatch(heading)]
        if counts and not any(map(COUNT.fullmatch, row)):
            # A column n is a length where another is the frequency.
            count = max(counts, key=lambda column: len(row[column]))
            return items[0] if items else int(count == 0), count, place + 1
    shapes = {tuple(bool(COUNT.fullmatch(cell)) for cell in row if cell) for row in rows}
    for shape, (item, count) in {(False, True): (0, 1), (True, False): (1, 0), (True, True, False): (2, 1)}.items():
        if shape in shapes:
            return item, count, 0
    raise PhrasebaseError(f'{path} is no frequency list. Give it the headings "item" and "frequency".')
