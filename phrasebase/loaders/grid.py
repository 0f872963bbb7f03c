"""Rows of cells, from separated text or from a workbook."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path

from phrasebase.loaders.columns import MOST_COLUMNS
from phrasebase.loaders.decoding import decode
from phrasebase.loaders.document import Malformed

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = ",;\t|"

Row = tuple[int, list[str]]  # A line number and its cells.


def separated_rows(text: str, separator: str, *, quoted: bool = True) -> list[Row]:
    """The rows that are not empty, each as long as it was written."""
    csv.field_size_limit(2**31 - 1)  # A cell may hold a whole text.
    text = re.sub(r"\Asep=.(?=\n)", "", text)  # Excel's hint.
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, quotechar='"' if quoted else None, strict=True
    )
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        if quoted and separator == "\t":  # Many programs write tabs with no quoting at all.
            return separated_rows(text, separator, quoted=False)
        raise Malformed("a quotation mark is left open, here or above. Close it.", reader.line_num) from error
    return rows


def workbook_rows(data: bytes) -> Iterator[list[Row]]:
    """The rows of each worksheet, with cells written as a CSV file would have them."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            rows = [(line, list(map(_written, row))) for line, row in enumerate(cells, start=1)]
            yield [(line, row) for line, row in rows if any(row)]
    except CalamineError as error:
        raise Malformed(f"this workbook cannot be read ({error}). Save it again, with no password.") from error


def _written(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value).strip()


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
    return header, [(line, row) for line, row in body if row != header]


def best_separator(text: str) -> str:
    """The one that cuts the most of the first rows into the same number of cells, two or more."""

    def merit(separator: str) -> tuple[int, int]:
        csv.field_size_limit(2**31 - 1)
        rows = csv.reader(io.StringIO(text[:2_000_000]), delimiter=separator)
        widths = [len(row) for _, row in zip(range(50), filter(any, rows), strict=False)]
        # Commas in running text can be regular, but then the header lacks them.
        return max(
            ((n, width) for width, n in Counter(widths).items() if width > 1 and width in widths[:5]), default=(0, 0)
        )

    return max("\t;,|", key=merit)


def table_of(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The header is the first row that is about as full as any. A title above it fills fewer cells."""
    if len(rows) < 2:
        raise Malformed("a table needs a row of headings and at least one row below it.")
    rows = padded(rows)
    filled = [sum(map(bool, row)) for _, row in rows[:20]]
    return split_at(rows, next(place for place, count in enumerate(filled) if count > max(filled) / 2))


def read_table(path: Path, encoding: str | None = None) -> tuple[str, list[str], list[Row]]:
    """The separator, header and rows of a CSV file or of a workbook's first sheet."""
    if path.suffix.lower() in WORKBOOKS:
        return ",", *table_of(next(filter(None, workbook_rows(path.read_bytes())), []))
    text, _ = decode(path, encoding)
    separator = best_separator(text)
    return separator, *table_of(separated_rows(text, separator))


def without_guard(cell: str) -> str:
    """Our own CSV files put an apostrophe before what a spreadsheet would run."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)
