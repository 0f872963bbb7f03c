"""Rows of cells, from separated text or from a workbook."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from phrasebase.loaders.archives import check_expansion
from phrasebase.loaders.columns import MOST_COLUMNS
from phrasebase.loaders.decoding import decode
from phrasebase.loaders.document import Malformed

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = "\t;,|"

Row = tuple[int, list[str]]  # A line number and its cells.


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]
    separator: str
    name: str = ""  # Of a worksheet.


def _reader(text: str, separator: str, *, quoted: bool = True, strict: bool = True) -> Any:
    csv.field_size_limit(2**31 - 1)  # A cell may hold a whole text.
    lines = io.StringIO(re.sub(r'\A"?sep=."?(?=\n)', "", text))  # Without Excel's hint.
    quote = '"' if quoted else None
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar=quote, strict=strict)


def separated_rows(text: str, separator: str, *, quoted: bool = True) -> list[Row]:
    """The rows that are not empty, each as long as it was written."""
    reader = _reader(text, separator, quoted=quoted)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        if quoted and separator == "\t":  # Many programs write tabs with no quoting at all.
            return separated_rows(text, separator, quoted=False)
        raise Malformed("a quotation mark is left open, here or above. Close it.", reader.line_num) from error
    # There, two stray quotation marks would make one cell of all the rows between them.
    if quoted and separator == "\t" and '"' in text and any("\t" in c and "\n" in c for _, row in rows for c in row):
        plain = separated_rows(text, separator, quoted=False)
        return plain if len({len(row) for _, row in plain}) == 1 else rows
    return rows


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\3\4", b"\xd0\xcf\x11\xe0")


def worksheets(path: Path) -> Iterator[tuple[str, list[Row]]]:
    """The name and rows of each one that has any, with cells written as a CSV file would have them."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        is_excel = True
        if zipfile.is_zipfile(path):
            check_expansion(path)
            is_excel = not zipfile.Path(path, "content.xml").exists()
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=is_excel)
            cells = sheet.to_python(skip_empty_area=False)
            # A cell that is merged down over several rows holds for each of them.
            for (top, column), (bottom, _) in (is_excel and sheet.merged_cell_ranges) or ():
                for row in cells[top + 1 : bottom + 1]:
                    row[column : column + 1] = cells[top][column : column + 1]
            if rows := [(line, row) for line, row in enumerate(([*map(_written, r)] for r in cells), 1) if any(row)]:
                yield name, rows
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Malformed(f"this workbook cannot be read ({error}). Save it again, with no password.") from error


def _written(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").strip()
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def padded(rows: list[Row]) -> list[Row]:
    width = max((len(row) for _, row in rows), default=0)
    if width > MOST_COLUMNS:
        raise Malformed(f"the sheet has over {MOST_COLUMNS} columns. Remove those that are not needed.")
    return [(line, row + [""] * (width - len(row))) for line, row in rows]


def split_at(rows: list[Row], place: int, least_width: int = 0) -> tuple[list[str], list[Row]]:
    """The header, which is the row in that place, and the rows below it."""
    header, body = rows[place][1], rows[place + 1 :]
    width = max(least_width, *(column + 1 for column, heading in enumerate(header) if heading))
    for line, row in body:
        if any(row[width:]):
            raise Malformed(
                "this row has more cells than the header. Name every column, and put quotes around a value with a"
                " separator in it.",
                line,
            )
    # Sheets that were pasted together repeat their header.
    return header, [(line, row) for line, row in body if width == 1 or row != header]


def best_separator(text: str) -> str:
    """The one that cuts most of the first rows alike. With none, each line is one cell."""

    def merit(separator: str) -> int:
        rows = list(islice(filter(any, _reader(text[:2_000_000], separator, strict=False)), 50))
        times = Counter(map(len, rows))
        # Commas in running text can be regular, but then a header lacks them.
        headers = [
            row for row in rows[:5] if len(row) > 1 and max(map(len, row)) < 60 and row[-1][-1:] not in tuple(".!")
        ]
        if times[1] > 1 and len(rows[0]) == 1:
            headers = [row for row in headers if f"{separator} ".join(row) not in text[:100_000]]
        return max((times[len(row)] for row in headers), default=0)

    if re.match(r'(?i)\s*"?(text|sentence|phrase|word)"?\n(?!\n)', text):
        return "\x1f"
    separator = max(SEPARATORS, key=merit)
    return separator if merit(separator) else "\t" if "\t" in text else "\x1f"


def _table(rows: list[Row], separator: str, name: str = "") -> Table:
    """The header is the first row with two cells or more, unless it is a title with a gap or fuller rows below."""
    rows = padded(rows)
    filled = [sum(map(bool, row)) for _, row in rows[:20]]
    place = next(
        place
        for place, count in enumerate(filled)
        if count > max(filled) / 2 or (count > 1 and place + 1 < len(rows) and rows[place + 1][0] == rows[place][0] + 1)
    )
    header, body = split_at(rows, place)
    return Table(header, body, separator, name)


def tables_in(path: Path, text: Callable[[], str]) -> Iterator[Table]:
    """Each worksheet of a workbook; or the one table of separated text, which the function gives."""
    if is_workbook(path):
        yield from (_table(rows, ",", name) for name, rows in worksheets(path))
    else:
        whole = text()
        separator = best_separator(whole)
        if rows := separated_rows(whole, separator):
            yield _table(rows, separator)


def first_table(path: Path, encoding: str | None = None) -> Table:
    if path.suffix.lower() == ".parquet":
        raise Malformed(f"Parquet needs no import. In SQL, write: FROM '{path}'")
    table = next(tables_in(path, lambda: decode(path, encoding)[0]), None)
    if not table or not table.rows:
        raise Malformed("a table needs a row of headings and at least one row below it.")
    return table


def without_guard(cell: str) -> str:
    """Our own CSV files put an apostrophe before what a spreadsheet would run."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)
