"""A metadata sheet: one row a document, and one column that names the documents."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from phrasebase.errors import PhrasebaseError, some_of
from phrasebase.loaders.columns import Ambiguous, Column, column_name, doubt, typed_column, unused_name
from phrasebase.loaders.decoding import decode
from phrasebase.loaders.document import Malformed
from phrasebase.loaders.grid import Row, is_workbook, padded, separated_rows, split_at, worksheets
from phrasebase.loaders.source import SourceFile

KEY_HEADING = re.compile(r"file|path|doc|text|^id$|^$", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]  # With one value for each document.
    described: list[bool]  # Whether each document has a row.
    notes: list[str]
    name: str = ""
    missing: Sequence[int] = ()  # The places of the documents that should have one, and do not.
    is_typed: bool = False  # By a person, who may spell one value in several ways.

    def gaps(self, names: Sequence[str], first: int) -> list[str]:
        """A note on those, from the first that is new."""
        bare = [names[place] for place in self.missing if place >= first]
        return [f"Documents with no row in {self.name}: {some_of(bare)}."] if bare else []


class Index:
    """Finds the documents that a key names, with or without its folders, extension or capitals."""

    def __init__(self, documents: Sequence[tuple[str, str] | None]) -> None:
        self.documents = documents
        self.exact: dict[str, list[int]] = defaultdict(list)
        self.whole: dict[str, list[int]] = defaultdict(list)
        self.partial: dict[str, list[int]] = defaultdict(list)
        for place, document in enumerate(documents):
            if document:
                name, file = map(_loose, document)
                for label in set(document):
                    self.exact[label].append(place)
                for alias in {name, file, _stem(file)}:
                    self.whole[alias].append(place)
                for alias in {*_endings(file)[1:], *_endings(_stem(file))[1:]}:
                    self.partial[alias].append(place)

    def find(self, key: str) -> list[int]:
        folded = _loose(key)
        # A key may leave out folders, or add those that lie above the corpus folder.
        tries = [
            (self.exact, key),
            *((index, alias) for alias in (folded, _stem(folded)) for index in (self.whole, self.partial)),
        ]
        tries += [(self.whole, alias) for ending in _endings(folded)[1:] for alias in (ending, _stem(ending))]
        return next((index[alias] for index, alias in tries if alias in index), [])

    def names(self, places: Iterable[int], part: int = 0) -> list[str]:
        """The names of these documents, or as part 1 their files."""
        return [document[part] for place in places if (document := self.documents[place])]


def _loose(key: str) -> str:
    return unicodedata.normalize("NFC", key.replace("\\", "/").casefold())


def _stem(name: str) -> str:
    return re.sub(r"(?<=[^/])\.[a-z][a-z0-9]{0,5}$", "", name)


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def read_sheet(file: SourceFile, documents: Sequence[tuple[str, str] | None], encoding: str | None = None) -> Sheet:
    """Match a sheet's rows to documents: pairs of name and file, or None for those that it is not about."""
    try:
        return _read(file, Index(documents), encoding)
    except Malformed as error:
        raise PhrasebaseError(error.in_file(file.label)) from error
    except Ambiguous as error:
        raise PhrasebaseError(f"{file.label}: {error}") from error


def _read(file: SourceFile, index: Index, encoding: str | None) -> Sheet:
    name, faults = file.name.rpartition("/")[2], []
    if file.path.is_file() and is_workbook(file.path):
        grids, encoding = [(",", padded(rows)) for _, rows in worksheets(file.path)], "utf-8"
    else:
        # Texts in a legacy encoding often come with a sheet in Unicode.
        text, encoding = decode(file.path, among=encoding and ("utf-8", "utf-8-sig", "utf-16", encoding))
        if name == "cats.txt":  # NLTK's layout: a name, a space and a category, with no header.
            text = "\tgenre\n" + re.sub(r"(?m)^(\S+) +", r"\1\t", text)
        grids = []
        for separator in ",;\t|":
            try:
                grids.append((separator, padded(separated_rows(text, separator))))
            except Malformed as fault:
                faults.append(fault)
    separator, rows, key = _best_reading(grids, index, faults)
    header, body = _split_at_header(rows, key, index)
    row_of = _match(body, key, index)
    columns: list[Column] = []
    for place, heading in enumerate(header):
        # Only the rows that are used decide the type, and not a row of units or totals.
        cells = ["" if row is None else body[row][1][place] for row in row_of]
        if (not heading and (place == key or not any(cells))) or _is_ours(header, place, key):
            continue
        column = (
            Column(column_name(heading), "VARCHAR", [cell or None for cell in cells])
            if place == key
            else typed_column(heading, cells, separator)
        )
        columns.append(replace(column, name=unused_name(column.name, [other.name for other in columns], "other_")))
    used = set(row_of)
    spare = [row[key] or f"line {line}" for place, (line, row) in enumerate(body) if place not in used]
    notes = [
        f"Metadata read from {file.label}"
        + (f", by its column {header[key]}" if header[key] else "")
        + ("." if encoding == "utf-8" else f", as {encoding}."),
        *filter(None, map(doubt, columns)),
    ]
    notes += [f"Rows of {name} that name no document: {some_of(spare)}."] if spare else []
    missing = [place for place, row in enumerate(row_of) if row is None and index.documents[place]]
    return Sheet(columns, [row is not None for row in row_of], notes, name, missing, is_typed=True)


def _is_ours(header: list[str], place: int, key: int) -> bool:
    """A sheet that began as the table documents has columns that are no metadata."""
    is_export = "source_checksum" in header and re.fullmatch(r"document(_id)?|source_\w+|\w+_count", header[place])
    return bool(is_export) or (place == key and column_name(header[place]) == "document")


def _best_reading(
    grids: list[tuple[str, list[Row]]], index: Index, faults: list[Malformed]
) -> tuple[str, list[Row], int]:
    """The separator or worksheet, and the key column, that name the most documents."""
    readings = []
    for separator, rows in grids:
        for key in range(len(rows[0][1]) if rows and len(rows[0][1]) > 1 else 0):
            named = {line: found for line, row in rows if row[key] and (found := index.find(row[key]))}
            if named:
                # A column of row numbers can name numbered files by accident.
                first = min(named)
                headed = any(KEY_HEADING.search(row[key]) for line, row in rows if line < first)
                exact = sum(row[key] in index.exact for _, row in rows)
                merit = len({found[0] for found in named.values()}), exact, headed
                readings.append((merit, named, separator, rows, key))
    if not readings:
        raise (
            faults[0]
            if faults
            else Malformed(
                f"no column names any of the documents, such as {some_of(index.names(range(len(index.documents))), 3)}."
                " A metadata sheet needs one column of file names and at least one other. For a sheet about speakers"
                " or students, build first, and then use phrasebase metadata --key."
            )
        )
    merit, named, separator, rows, key = max(readings, key=lambda reading: reading[0])
    if any(other[0] == merit and other[1] != named for other in readings):
        raise Malformed('two columns could name the documents, and they disagree. Head the right one "file".')
    return separator, rows, key


def _split_at_header(rows: list[Row], key: int, index: Index) -> tuple[list[str], list[Row]]:
    """The header is the fullest row above the first document; a title fills fewer cells."""
    first = next(place for place, (_, row) in enumerate(rows) if row[key] and index.find(row[key]))
    if first == 0:
        raise Malformed("the sheet has no header. Add a first row that names the columns.", rows[0][0])
    # R and pandas leave the first heading empty.
    return split_at(rows, max(range(first), key=lambda place: sum(map(bool, rows[place][1][1:]))), key + 1)


def _match(body: list[Row], key: int, index: Index) -> list[int | None]:
    """For each document, which row of the body describes it."""
    row_of: list[int | None] = [None] * len(index.documents)
    for place, (line, row) in enumerate(body):
        documents = index.find(row[key]) if row[key] else []
        files = sorted(set(index.names(documents, 1)))
        if len(files) > 1:
            raise Malformed(f'"{row[key]}" could be any of {some_of(files)}. Give its folder and extension.', line)
        for document in documents:
            if (earlier := row_of[document]) is not None:
                raise Malformed(
                    f"{index.names([document])[0]} already has a row, on line {body[earlier][0]}. Keep one.", line
                )
            row_of[document] = place
    return row_of
