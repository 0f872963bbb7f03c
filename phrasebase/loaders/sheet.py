"""A metadata sheet: one row a document, and one column that names the documents."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from phrasebase.errors import PhrasebaseError, some_of
from phrasebase.loaders.columns import Ambiguous, Column, doubt, typed_column, unused_name
from phrasebase.loaders.decoding import decode
from phrasebase.loaders.document import Malformed

Row = tuple[int, list[str]]  # A line number and its cells.


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]  # With one value for each document.
    notes: list[str]


class Index:
    """Finds the documents that a key names, with or without its folders, extension or capitals."""

    def __init__(self, documents: Sequence[tuple[str, str]]) -> None:
        self.names = [name for name, _ in documents]
        self.files = [file for _, file in documents]
        self.exact: dict[str, list[int]] = defaultdict(list)
        self.loose: dict[str, list[int]] = defaultdict(list)
        for place, (name, file) in enumerate(documents):
            for label in {name, file}:
                self.exact[label].append(place)
            for alias in {_loose(name), *_endings(_loose(file)), *_endings(_stem(_loose(file)))}:
                self.loose[alias].append(place)

    def find(self, key: str) -> list[int]:
        if key in self.exact:
            return self.exact[key]
        folded = _loose(key)
        for depth, ending in enumerate(_endings(folded)):
            for alias in (ending, _stem(ending)):
                # Folders in a key may be dropped only if they lie above the corpus folder.
                places = [
                    place
                    for place in self.loose.get(alias, ())
                    if depth == 0 or self.files[place].count("/") == ending.count("/")
                ]
                if places:
                    return places
        return []


def _loose(key: str) -> str:
    return unicodedata.normalize("NFC", key.replace("\\", "/").casefold())


def _stem(name: str) -> str:
    return re.sub(r"(?<=[^/])\.[a-z][a-z0-9]{0,5}$", "", name)


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def read_sheet(path: Path, documents: Sequence[tuple[str, str]]) -> Sheet:
    """Match a sheet's rows to documents, which are given as pairs of name and file."""
    try:
        return _read(path, Index(documents))
    except Malformed as error:
        raise PhrasebaseError(error.in_file(path)) from error


def _read(path: Path, index: Index) -> Sheet:
    separator, rows, key = _best_reading(path, index)
    header, body = _split_at_header(rows, key, index)
    row_of = _match(body, key, index)
    columns: list[Column] = []
    for place, heading in enumerate(header):
        # Only the rows that are used decide the type, and not a row of units or totals.
        cells = ["" if row is None else body[row][1][place] for row in row_of]
        if not heading and (place == key or not any(cells)):
            continue
        try:
            column = typed_column(heading, cells, strict=True, decimal_comma=separator == ";")
        except Ambiguous as error:
            raise Malformed(f'in the column "{heading}", {error}.') from error
        name = unused_name(column.name, [other.name for other in columns], "other_")
        columns.append(replace(column, name=name))
    used = set(row_of)
    spare = [row[key] or f"line {line}" for place, (line, row) in enumerate(body) if place not in used]
    bare = [name for name, row in zip(index.names, row_of, strict=True) if row is None]
    notes = [f"Metadata read from {path}.", *filter(None, map(doubt, columns))]
    notes += [f"Rows of {path.name} that name no document: {some_of(spare)}."] if spare else []
    notes += [f"Documents with no row in {path.name}: {some_of(bare)}."] if bare else []
    return Sheet(columns, notes)


def _best_reading(path: Path, index: Index) -> tuple[str, list[Row], int]:
    """The separator, rows and key column that name the most documents."""
    text, _ = decode(path)
    if path.name.lower() == "cats.txt":  # NLTK's layout: a name, a space and a category, with no header.
        text = "\tgenre\n" + re.sub(r"(?m)^(\S+) +", r"\1\t", text)
    best: tuple[int, str, list[Row], int] = (0, "", [], 0)
    for separator in ",;\t|":
        rows = _rows(text, separator)
        for key in range(len(rows[0][1]) if rows else 0):
            named = sum(bool(index.find(cell)) for cell in {row[key] for _, row in rows} if cell)
            if named > best[0] and len(rows[0][1]) > 1:
                best = (named, separator, rows, key)
    if not best[0]:
        raise Malformed(
            f"no column names any of the documents, such as {some_of(index.names, 3)}. A metadata sheet needs"
            " one column of file names and at least one other."
        )
    return best[1:]


def _rows(text: str, separator: str) -> list[Row]:
    """The rows that are not empty, all padded to one width."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise Malformed(f"{error}. Is a quotation mark left open?", reader.line_num) from error
    width = max((len(row) for _, row in rows), default=0)
    return [(line, row + [""] * (width - len(row))) for line, row in rows]


def _split_at_header(rows: list[Row], key: int, index: Index) -> tuple[list[str], list[Row]]:
    """The header is the fullest row above the first document; a title fills fewer cells."""
    first = next(place for place, (_, row) in enumerate(rows) if row[key] and index.find(row[key]))
    if first == 0:
        raise Malformed("the sheet has no header. Add a first row that names the columns.", rows[0][0])
    # R and pandas leave the first heading empty.
    place = max(range(first), key=lambda place: sum(map(bool, rows[place][1][1:])))
    header, body = rows[place][1], rows[place + 1 :]
    last = max(column for column, heading in enumerate(header) if heading or column == key)
    for line, row in body:
        if any(row[last + 1 :]):
            raise Malformed(
                "this row has more cells than the header. Put quotes around a value with a separator in it.",
                line,
            )
        for cell in row:
            if any(index.find(re.split("[,;\t|]", part)[0]) for part in cell.split("\n")[1:] if part):
                raise Malformed("a quotation mark above is left open, and swallows the rows after it.", line)
    return header, [(line, row) for line, row in body if row != header]


def _match(body: list[Row], key: int, index: Index) -> list[int | None]:
    """For each document, which row of the body describes it."""
    row_of: list[int | None] = [None] * len(index.names)
    for place, (line, row) in enumerate(body):
        documents = index.find(row[key]) if row[key] else []
        files = sorted({index.files[document] for document in documents})
        if len(files) > 1:
            raise Malformed(f'"{row[key]}" could be any of {some_of(files)}. Give its folder and extension.', line)
        for document in documents:
            if (earlier := row_of[document]) is not None:
                raise Malformed(
                    f"{index.names[document]} already has a row, on line {body[earlier][0]}. Keep one.", line
                )
            row_of[document] = place
    return row_of
