"""A frequency list made elsewhere: a sheet, kfNgram's n-gram and count, AntConc's word list, or uniq's output."""

import re
from dataclasses import dataclass
from pathlib import Path

from phrasebase.errors import PhrasebaseError
from phrasebase.loaders.columns import column_name
from phrasebase.loaders.decoding import decode
from phrasebase.loaders.document import Malformed
from phrasebase.loaders.grid import Row, is_workbook, padded, separated_rows, without_guard, worksheets

COUNT = re.compile(r"\d{1,15}(?:\.0)?|[1-9]\d{0,2}(?:[,. \u00a0]\d{3}){1,4}")
# In order of preference. A column n is a rank or a length where another is the frequency.
COUNT_HEADINGS = [
    r"((raw|abs|absolute)_?)?freq(uency)?(_?count)?",
    r"count|hits|occurrences|tokens|.*frequency.*",
    "f|n",
]
ITEM_HEADINGS = [
    r"word(_?form)?|form|type|item|n_?gram|token|term|feature|bundle|frame|filler|posgram|chargram",
    "lemma",
]
STATED = r"(?m)^#\s*(?:Word {0}|Total No\. of N-Gram {0}):\s*(\d+)"


@dataclass(frozen=True)
class FrequencyList:
    counts: list[tuple[str, int]]
    size: int | None  # The number of words, if the file says.
    lacks_rows: bool  # Whether it says that it had more.


def read_frequency_list(path: Path, attribute: str) -> FrequencyList:
    try:
        text = "" if (is_sheet := is_workbook(path)) else decode(path)[0]
        rows = next((rows for _, rows in worksheets(path)), []) if is_sheet else _rows(text)
        counts = _counts(padded(rows), attribute)
    except Malformed as error:
        raise PhrasebaseError(error.in_file(path).replace(" with --encoding", ", by saving it as UTF-8")) from error
    tokens, types = (re.search(STATED.format(kind), text[:1000]) for kind in ("Tokens", "Types"))
    return FrequencyList(counts, int(tokens[1]) if tokens else None, bool(types and int(types[1]) > len(counts)))


def _rows(text: str) -> list[Row]:
    text = re.sub(r"(?m)^#[A-Z][\w .-]*:.*", "", text[:1000]) + text[1000:]
    lines = [line for line in text[:20_000].split("\n") if line.strip()]
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    if sum(separator in line for line in lines) >= len(lines) / 2:
        return separated_rows(text, separator)
    # Only a space parts the count from the item, before it or after.
    counts_first = all(line.split()[0].isdigit() for line in lines[1:])
    split = str.split if counts_first else str.rsplit
    return [(number, split(line.strip(), None, 1)) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _counts(rows: list[Row], attribute: str) -> list[tuple[str, int]]:
    item, count, start = _layout([row for _, row in rows[:30]], attribute)
    counts = []
    for line, row in rows[start:]:
        if not row[item] or not COUNT.fullmatch(row[count]):
            raise Malformed("expected an item and a whole number. Mend or remove the line.", line)
        counts.append((without_guard(row[item]), int(re.sub(r"\.0$|\D", "", row[count]))))
    whole = sum(frequency for _, frequency in counts)
    if not whole:
        raise Malformed("it lists nothing. A frequency list has an item and its count on each line.")
    return [
        pair for pair in counts if pair != (pair[0], whole / 2) or not re.fullmatch(r"(?i)(grand )?total|sum", pair[0])
    ]


def _layout(rows: list[list[str]], attribute: str) -> tuple[int, int, int]:
    """The item's column, the count's column, and the first row of data."""
    start = next((place for place, row in enumerate(rows) if any(map(COUNT.fullmatch, row))), len(rows))
    above = [place for place in range(start) if sum(map(bool, rows[place])) > 1]
    named = [
        place for place in above if any(re.fullmatch("|".join(COUNT_HEADINGS), column_name(c)) for c in rows[place])
    ]
    start = [*named, *above, start - 1][0] + 1
    columns = [[cell for cell in column if cell] for column in zip(*rows[start:], strict=True)]
    numeric = [
        place for place, cells in enumerate(columns) if sum(map(bool, map(COUNT.fullmatch, cells))) > 0.9 * len(cells)
    ]
    worded = [
        place
        for place, cells in enumerate(columns)
        if place not in numeric and any(re.search(r"[^\d.,]", c) for c in cells)
    ]
    headings = list(map(column_name, rows[start - 1])) if start else [""] * len(columns)

    def headed(patterns: list[str], places: range | list[int]) -> list[int]:
        return [place for pattern in patterns for place in places if re.fullmatch(pattern, headings[place])]

    # With no heading to go by, a column that counts up is a rank or an id.
    rising = [p for p in numeric if len(numeric) > 1 and columns[p] == sorted(columns[p], key=lambda c: (len(c), c))]
    counts = (
        headed(COUNT_HEADINGS, range(len(columns)))
        or [p for p in numeric if p not in rising[:1]]
        or range(1, len(columns))
    )
    items = headed([re.escape(attribute), *ITEM_HEADINGS], range(len(columns))) or worded
    if not items or not counts or items[0] == counts[0]:
        raise Malformed('this is no frequency list. Give it the headings "item" and "frequency".')
    return items[0], counts[0], start
