"""Giving metadata, which arrives as text, real names and types."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time

from phrasebase.errors import PhrasebaseError, some_of

MISSING = {"", "NA", "N/A", "n/a", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"}
# These mean a missing value among numbers or dates, but are words or names among text.
MISSING_NUMBER = {"na", "nan", "null", "none", "-", "?"}
MOST_COLUMNS = 500
MONTHS = "january february march april may june july august september october november december".split()


class Ambiguous(PhrasebaseError):
    """A value can be read in two ways, and its column does not settle which."""


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    values: Sequence[object]

    def over(self, other: "Column") -> "Column":
        """This column, with its gaps filled from another of the same name."""
        values = [theirs if ours is None else ours for ours, theirs in zip(self.values, other.values, strict=True)]
        if self.type == other.type or all(value is None for value in other.values):
            return Column(self.name, self.type, values)
        if all(value is None for value in self.values):
            return Column(self.name, other.type, values)
        return typed_column(self.name, ["" if value is None else str(value) for value in values])


def in_one_case(column: Column, known: Sequence[object] = ()) -> tuple[Column, list[str]]:
    """Categories that were typed in several letter cases get a known spelling, or else the commonest; with a note."""
    written = Counter(value for value in column.values if isinstance(value, str))
    stored = {value: None for value in known if isinstance(value, str)}
    usual: dict[str, str] = {}
    for value in (*stored, *(value for value, _ in written.most_common())):
        usual.setdefault(value.casefold(), value)
    # Two spellings that both mix their cases, as aB and Ab do, were meant to differ.
    pairs = ((value, usual[value.casefold()]) for value in written if value not in stored)
    changes = {old: new for old, new in pairs if old != new and any(v.islower() or v.isupper() for v in (old, new))}
    # Where most values are unique they are codes, which may well differ in case alone.
    if not changes or len(usual) > max(sum(v is not None for v in (*column.values, *known)) / 2, 2):
        return column, []
    merged = some_of([f"{old} as {new}" for old, new in changes.items()])
    values = [changes.get(value, value) if isinstance(value, str) else value for value in column.values]
    return Column(column.name, column.type, values), [f"In the column {column.name}, read {merged}."]


def column_name(heading: str) -> str:
    """A heading as a name that needs no quotes in SQL: "Year of Birth" becomes year_of_birth."""
    letters = unicodedata.normalize("NFC", heading).lower()
    name = "_".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split())
    return f"column_{name}".rstrip("_") if not name or name[0].isdigit() else name


def unused_name(name: str, taken: Collection[str], prefix: str) -> str:
    while name in taken:
        name = prefix + name
    return name


def typed_columns(records: Sequence[Mapping[str, str]], separator: str | None = None) -> list[Column]:
    """One column for each key of the records."""
    columns: dict[str, list[str]] = {}
    names = functools.cache(column_name)
    for place, record in enumerate(records):
        for key, value in record.items():
            if names(key) not in columns:
                if len(columns) == MOST_COLUMNS:
                    raise PhrasebaseError(
                        f'The texts have over {MOST_COLUMNS} kinds of metadata, such as "{key}". Remove the stray ones.'
                    )
                columns[names(key)] = [""] * len(records)
            columns[names(key)][place] = value
    return [typed_column(name, values, separator) for name, values in columns.items()]


def typed_column(heading: str, cells: Sequence[str], separator: str | None = None) -> Column:
    """The narrowest type that holds every value without changing it: 007 is text.

    Cells of a sheet come with its separator. There NA is a missing value, and an ambiguous one is an error.
    Elsewhere what is ambiguous stays text, and only what is empty is missing.
    """
    texts = {cell.strip() for cell in cells} - {""}
    is_codes = all(re.fullmatch("[A-Z]{2,3}", text) for text in texts - MISSING) and texts - MISSING
    if separator:
        texts -= MISSING - ({"NA"} if is_codes else set())  # Among codes such as EU and ZA, NA is one more.
    present = {text for text in texts if text not in MISSING and text.lower() not in MISSING_NUMBER}
    # Japanese and Chinese keyboards type digits at full width.
    plain = {value: unicodedata.normalize("NFKC", value) if re.search("[０-９]", value) else value for value in present}
    readers: list[Callable[[], tuple[str, Mapping[str, object]] | None]] = [
        lambda: _booleans(present),
        lambda: _numbers(set(plain.values()), separator),
        lambda: _dates(set(plain.values())),
    ]
    try:
        reading = next(filter(None, (read() for read in readers)), None) if present else None
    except Ambiguous as error:
        if separator:
            raise Ambiguous(f'In the column "{heading}", {error}.') from None
        reading = None
    kind = reading[0] if reading else "VARCHAR"
    values = (
        {v: reading[1][plain[v]] for v in present} if reading else {v: unicodedata.normalize("NFC", v) for v in texts}
    )
    return Column(column_name(heading), kind, [values.get(cell.strip()) for cell in cells])


def doubt(column: Column) -> str | None:
    """A note on a column that has probably not got the type its maker meant."""
    values = [value for value in column.values if value is not None]
    if column.type == "BIGINT" and "date" in column.name.split("_") and all(len(str(v)) == 5 for v in values):
        return f"The column {column.name} holds numbers. If they are a spreadsheet's dates, save them as 1999-12-31."
    odd = [v for v in values if isinstance(v, str) and not re.fullmatch(r"[-+]?[\d.,/ :-]*\d", v)]
    if odd and len(odd) < len(values) / 2:
        return f'The column {column.name} is text, not numbers or dates, because of values such as "{odd[0]}".'
    return None


def _booleans(values: Collection[str]) -> tuple[str, dict[str, bool]] | None:
    if all(value.lower() in ("true", "false") for value in values):
        return "BOOLEAN", {value: value.lower() == "true" for value in values}
    return None


def _numbers(values: Collection[str], separator: str | None) -> tuple[str, Mapping[str, object]] | None:
    """Read with a decimal point or a decimal comma. Where both work, the sheet's separator decides."""
    for point, group in ((",", "."), (".", ",")) if separator == ";" else ((".", ","), (",", ".")):
        grouping = f"[{group} \u00a0\u202f']"
        whole = rf"0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}(?:{grouping}[0-9]{{3}}){{1,4}}"
        if not all(
            re.fullmatch(rf"[-+−]?(?:{whole})(?:[{point}][0-9]+(?:[eE][-+]?[0-9]{{1,2}})?|[eE][-+][0-9][0-9])?", v)
            for v in values
        ):
            continue
        # The separator settles what 1,234 and 1.234 mean only as far as this.
        doubtful = {";": ".", "\t": ",", "|": ","}.get(separator or "")
        marked = [value for value in values if doubtful and doubtful in value]
        if marked and all(re.fullmatch(rf"\W?[1-9][0-9]{{0,2}}([{doubtful}][0-9]{{3}})?", v) for v in values):
            raise Ambiguous(
                f"{min(marked)} may be a fraction or in the thousands. Write it without the thousands separator,"
                " or with a fourth decimal"
            )
        numbers = {v: float(re.sub(grouping, "", v).replace(point, ".").replace("−", "-")) for v in values}
        if all(number.is_integer() and abs(number) < 1e15 for number in numbers.values()):
            return "BIGINT", {value: int(number) for value, number in numbers.items()}
        # Section numbers such as 1.1 and 1.10 are different labels, but would be one number.
        fractions = [number for number in numbers.values() if not number.is_integer()]
        return ("DOUBLE", numbers) if len(set(fractions)) == len(fractions) else None
    return None


def _dates(values: Collection[str]) -> tuple[str, Mapping[str, object]] | None:
    readings = []
    for day_first in (True, False):
        try:
            readings.append({value: _date(value, day_first) for value in values})
        except (ValueError, OverflowError):
            continue
    if not readings:
        return None
    for value in sorted(values):
        if not re.search("[0-9]{4}", value):
            raise Ambiguous(f"the date {value} has no century. Write dates as 1999-12-31")
        if readings[0][value] != readings[-1][value]:
            raise Ambiguous(f"the date {value} may have the day or the month first. Write dates as 1999-12-31")
    if all(moment.time() == time() for moment in readings[0].values()):
        return "DATE", {value: moment.date() for value, moment in readings[0].items()}
    return "TIMESTAMP", readings[0]


def _date(value: str, day_first: bool) -> datetime:
    parts = re.fullmatch(
        r"(?:[a-z]{3,9},\s+)?(\w+?)(?:st|nd|rd|th)?([-/.]|\.?\s)\s?(\w+?)(?:st|nd|rd|th)?[-/.,\s]+(\d{1,4})"
        r"(?:[t ](\d\d?):(\d\d)(?::(\d\d)(?:\.0+)?)?\s?([ap]m)?(?:z|\+00:00)?)?",
        value.lower(),
    )
    if not parts:
        raise ValueError(value)
    first, separator, second, third, hour, minute, seconds, half = parts.groups()
    if re.fullmatch(r"\d{4}", first):
        year, month, day = first, second, third
    elif len(third) in (1, 3) or (len(third) == 2 and separator == "." and len(first + second) < 4):
        raise ValueError(value)  # A version or section number.
    elif first.isdigit() and (day_first or separator == "." or not second.isdigit()):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    named = [number for number, name in enumerate(MONTHS, start=1) if len(month) > 2 and name.startswith(month)]
    hours = int(hour or 0) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    return datetime(
        int(year) or 2000,
        named[0] if named else int(month),
        int(day),
        hours,
        int(minute or 0),
        int(seconds or 0),
    )
