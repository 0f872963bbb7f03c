"""The metadata of documents and sentences: gathered from all its sources, typed, and stored."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from sys import intern

from duckdb import DuckDBPyConnection

from phrasebase import subcorpora
from phrasebase.building.steps import Steps
from phrasebase.errors import PhrasebaseError, suggest
from phrasebase.loaders.columns import (
    MOST_COLUMNS,
    Column,
    column_name,
    doubt,
    in_one_case,
    typed_column,
    typed_columns,
    unused_name,
)
from phrasebase.loaders.document import TREE, Document
from phrasebase.loaders.names import read_names
from phrasebase.loaders.sheet import Sheet, read_sheet
from phrasebase.loaders.source import SourceFile
from phrasebase.sqltext import Sql, identifier, literal
from phrasebase.subcorpora import BUILT_IN

SOURCE_COLUMNS = ("document", "source_file", "source_format", "source_encoding", "source_checksum")


@dataclass(slots=True)
class Entry:
    """What is kept of a document once its text has gone to the database."""

    file: SourceFile
    place: int  # Of the file.
    format: str
    encoding: str | None
    checksum: str
    name: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    reading: str = ""
    separator: str | None = None

    def learn(self, part: Document) -> None:
        self.name, self.reading, self.separator = part.name, part.reading, part.separator
        self.metadata = {intern(key): intern(value) for key, value in (self.file.folders | dict(part.metadata)).items()}

    @property
    def size(self) -> int:
        """About how many bytes it needs until the documents are stored."""
        return 700 + 150 * len(self.metadata)


@dataclass(frozen=True)
class Sheets:
    """Metadata from outside the texts. Each source overrules those before it."""

    pattern: str | None = None
    files: Sequence[SourceFile] = ()
    encoding: str | None = None
    are_asked_for: bool = True  # If they were only found or remembered, they change no value that is stored.

    def read(self, documents: Sequence[tuple[str, str]]) -> Iterator[Sheet]:
        """The documents are pairs of a name and a file."""
        if self.pattern is not None:
            yield read_names(self.pattern, [file for _, file in documents], must_fit=self.are_asked_for)
        for sheet in self.files:
            folder = sheet.name.rpartition("/")[0] + "/"
            inside = [
                (name.removeprefix(folder), file.removeprefix(folder))
                if folder == "/" or file.startswith(folder)
                else None
                for name, file in documents
            ]
            if any(inside):
                yield read_sheet(sheet, inside, self.encoding)


def own_columns(connection: DuckDBPyConnection, table: str) -> dict[str, str]:
    """The names and types of a table's metadata."""
    return {
        name: kind
        for name, kind, *_ in connection.execute(f"DESCRIBE {table}").fetchall()
        if name not in BUILT_IN and name != "_old_id"
    }


def _stored(connection: DuckDBPyConnection, table: str) -> dict[str, Column]:
    def values(name: str) -> list[object]:
        return [
            row[0]
            for row in connection.execute(f"SELECT {identifier(name)} FROM {table} ORDER BY document_id").fetchall()
        ]

    return {name: Column(name, kind, values(name)) for name, kind in own_columns(connection, table).items()}


def _renamed(names: Iterable[str], reserved: Collection[str], prefix: str, notes: list[str]) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for name in names:
        renamed[name] = unused_name(name, {*reserved, *renamed.values()}, prefix)
        if renamed[name] != name:
            notes.append(f"The metadata column {name} is called {renamed[name]}, as its own name is taken.")
    return renamed


def _merge(columns: dict[str, Column], sheet: Sheet, reserved: Collection[str], notes: list[str]) -> None:
    names = _renamed((column.name for column in sheet.columns), reserved, "meta_", notes)
    for column in sheet.columns:
        name = next((own for own in columns if own.lower() == names[column.name]), names[column.name])
        column = replace(column, name=name)
        if sheet.is_typed:
            column, remarks = in_one_case(column, columns[name].values if name in columns else ())
            notes += remarks
        columns[name] = replace(column.over(columns[name]), name=name) if name in columns else column
    notes += sheet.notes
    if len(columns) > MOST_COLUMNS:
        raise PhrasebaseError(f"That makes over {MOST_COLUMNS} columns of metadata. Remove those that are not needed.")


def fill_table(connection: DuckDBPyConnection, name: str, columns: Sequence[Column]) -> None:
    """Make the table memory.NAME."""
    heading = ", ".join(f"{identifier(column.name)} {column.type}" for column in columns)
    connection.execute(f"CREATE OR REPLACE TABLE memory.main.{name} ({heading})")
    with connection.appender(f"memory.main.{name}") as rows:
        rows.append_rows(zip(*(column.values for column in columns), strict=True))


def stage_documents(
    connection: DuckDBPyConnection, entries: Sequence[Entry], sheets: Sheets, *, kept: int
) -> list[str]:
    """The documents that are kept from an earlier corpus come first, and a sheet may describe those too."""
    notes: list[str] = []
    in_file, seen = Counter(entry.place for entry in entries), Counter[int]()
    sources: list[tuple[str, ...]] = []
    columns: dict[str, Column] = {}
    reserved = set(BUILT_IN)
    if kept:
        sources = connection.execute(
            f"SELECT {', '.join(SOURCE_COLUMNS)} FROM memory.kept ORDER BY document_id"
        ).fetchall()
        reserved.update(own_columns(connection, "old.main.sentence_metadata"))
        whole = {} if entries else _stored(connection, "old.main.documents")
        texts = {
            n for n, c in whole.items() if c.type == "VARCHAR" == typed_column(n, [str(v or "") for v in c.values]).type
        }
        for name, column in _stored(connection, "memory.kept").items():
            values = [*column.values, *[None] * len(entries)]
            # What made a column text may be gone.
            retyped = typed_column(name, [str(v or "") for v in values]) if not entries and name in texts else None
            columns[name] = Column(name, retyped.type, retyped.values) if retyped else Column(name, column.type, values)
    for entry in entries:
        seen[entry.place] += 1
        name = entry.name or entry.file.name + f"#{seen[entry.place]}" * (in_file[entry.place] > 1)
        sources.append((name, entry.file.name, entry.format, entry.encoding, entry.checksum))  # type: ignore[arg-type]
    own = []
    # The separator of a table tells its decimal mark, so tables that differ in it are read apart.
    for separator in dict.fromkeys(entry.separator for entry in entries):
        records = (entry.metadata if entry.separator == separator else {} for entry in entries)
        typed = typed_columns([*[{}] * kept, *records], separator)
        own.append(
            Sheet(typed, [], list(filter(None, map(doubt, typed))) if separator else [], is_typed=bool(separator))
        )
    stored = dict(columns)
    for sheet in (*own, *sheets.read([(name, file) for name, file, *_ in sources])):
        _merge(
            columns,
            replace(sheet, notes=sheet.notes + sheet.gaps([name for name, *_ in sources], kept)),
            reserved,
            notes,
        )
    for name, column in () if sheets.are_asked_for else stored.items():
        columns[name] = column.over(columns[name])
    for column in columns.values():
        connection.execute(f"ALTER TABLE documents ADD COLUMN {identifier(column.name)} {column.type}")
    keys = [
        Column(name, "VARCHAR", values) for name, values in zip(SOURCE_COLUMNS, zip(*sources, strict=True), strict=True)
    ]
    numbers = Column("document_id", "INTEGER", range(1, len(sources) + 1))
    fill_table(connection, "described_documents", [numbers, *keys, *columns.values()])
    return notes


def store_sentence_metadata(steps: Steps) -> list[str]:
    """Types are decided from the distinct values, so that the rows never leave the database."""
    connection, notes = steps.connection, list[str]()
    keys = steps.value(f"SELECT list(DISTINCT key ORDER BY key) FROM scratch.spans WHERE key <> {literal(TREE)}") or []
    if len(keys) > MOST_COLUMNS:
        raise PhrasebaseError(f"The sentences have over {MOST_COLUMNS} kinds of metadata. Remove the stray ones.")
    taken = BUILT_IN | own_columns(connection, "main.documents").keys()
    keys_of: dict[str, list[str]] = {}
    for key in keys:
        keys_of.setdefault(_renamed([key], taken, "sentence_", notes)[key], []).append(key)
    readings: list[tuple[str, str, object]] = []
    picks = []
    for name, own in keys_of.items():
        distinct = f"SELECT DISTINCT value FROM scratch.spans WHERE key IN {literal(own)}"
        for limit in (" LIMIT 1000", ""):  # If a sample is text, so is the whole.
            values = [row[0] for row in connection.execute(distinct + limit).fetchall()]
            column = typed_column(name, values)
            if column.type == "VARCHAR":
                break
        else:
            typed = zip(values, column.values, strict=True)
            readings += [(key, value, "" if read is None else str(read)) for value, read in typed for key in own]
        connection.execute(f"ALTER TABLE sentence_metadata ADD COLUMN {identifier(name)} {column.type}")
        picks.append(f", max(value) FILTER (key IN {literal(own)}) AS {identifier(name)}")
    fill_table(
        connection,
        "readings",
        [
            Column(name, "VARCHAR", [row[place] for row in readings])
            for place, name in enumerate(("key", "value", "reading"))
        ],
    )
    steps.run("sentence_metadata", picks=Sql("".join(picks)), tree=TREE)
    return notes


def change(connection: DuckDBPyConnection, sheets: Sheets, drop: Sequence[str], key: str | None) -> list[str]:
    """Change the documents' metadata in place. No count depends on it. A sheet's rows may be about a key's values."""
    notes: list[str] = []
    documents = connection.execute("SELECT document, source_file FROM main.documents ORDER BY document_id").fetchall()
    before = _stored(connection, "main.documents")
    key = key and column_name(key)
    for name in (*map(column_name, drop), *filter(None, [key])):
        if name not in before:
            raise PhrasebaseError(f'The documents have no metadata "{name}".{suggest(name, before)}')
    if key:
        if sheets.pattern or not sheets.files:
            raise PhrasebaseError("--key is for a sheet, and not for --name-pattern.")
        documents = [("(none)" if value is None else str(value).casefold(),) * 2 for value in before[key].values]
    columns = {name: column for name, column in before.items() if name not in map(column_name, drop)}
    reserved = {
        *BUILT_IN,
        *own_columns(connection, "main.sentence_metadata"),
        *map(str.lower, subcorpora.saved(connection)),
    }
    for sheet in sheets.read(documents):
        sheet = replace(sheet, columns=[column for column in sheet.columns if column.name != key])
        # Here an empty cell clears a value.
        for name in {column.name for column in sheet.columns} & columns.keys():
            remaining = [None if is_in else v for v, is_in in zip(columns[name].values, sheet.described, strict=True)]
            columns[name] = replace(columns[name], values=remaining)
        _merge(
            columns, replace(sheet, notes=sheet.notes + sheet.gaps([name for name, _ in documents], 0)), reserved, notes
        )
    changed = [column for name, column in columns.items() if column != before.get(name)]
    fill_table(connection, "changed", [Column("document_id", "INTEGER", range(1, len(documents) + 1)), *changed])
    statements = [
        f"ALTER TABLE main.documents DROP COLUMN {identifier(name)}" for name in before if name not in columns
    ]
    for column in changed:
        name = identifier(column.name)
        if column.name not in before:
            statements.append(f"ALTER TABLE main.documents ADD COLUMN {name} {column.type}")
        elif column.type != before[column.name].type:
            statements.append(f"ALTER TABLE main.documents ALTER {name} TYPE {column.type} USING NULL")
    if changed:
        assignments = ", ".join(f"{identifier(column.name)} = changed.{identifier(column.name)}" for column in changed)
        statements.append(
            f"UPDATE main.documents SET {assignments} FROM memory.changed"
            " WHERE changed.document_id = documents.document_id"
        )
    subcorpora.change(connection, statements)
    return notes


def drop_unused(connection: DuckDBPyConnection, mentioned: str) -> None:
    """Columns that only removed documents filled go too, unless the user's SQL mentions them."""
    for name in own_columns(connection, "main.documents"):
        counts = [
            connection.execute(f"SELECT count({identifier(name)}) FROM {table}").fetchall()[0][0]
            for table in ("main.documents", "old.main.documents")
        ]
        if counts[1] and not counts[0] and not re.search(rf"(?i)\b{re.escape(name)}\b", mentioned):
            connection.execute(f"ALTER TABLE main.documents DROP COLUMN {identifier(name)}")
