"""The first half of a build: from files to documents, sentences and the lexicon."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from phrasebase.errors import PhrasebaseError, all_of, some_of
from phrasebase.loaders import READERS, recognise
from phrasebase.loaders.annotation import annotate
from phrasebase.loaders.columns import Column, typed_columns, unused_name
from phrasebase.loaders.decoding import decode
from phrasebase.loaders.document import Document, Malformed, Syntax
from phrasebase.loaders.files import SourceFile
from phrasebase.loaders.sheet import read_sheet
from phrasebase.loaders.tokeniser import OTHER_SPACES, token_pattern
from phrasebase.sqltext import identifier
from phrasebase.steps import Steps
from phrasebase.subcorpora import BUILT_IN


@dataclass(frozen=True)
class Entry:
    """What is kept of a document once its text has gone to the database."""

    name: str
    file: SourceFile
    format: str
    encoding: str
    syntax: Syntax
    metadata: dict[str, str]

    def seen_from(self, folder: str) -> tuple[str, str] | None:
        """Its name and file as a sheet in that folder of the corpus knows them, if it lies there."""
        inside = self.file.name.startswith(folder)
        return (self.name.removeprefix(folder), self.file.name.removeprefix(folder)) if inside else None


@dataclass
class Loader:
    steps: Steps
    language: str
    format: str | None = None
    encoding: str | None = None
    model: str | None = None  # A spaCy model to annotate with.
    entries: list[Entry] = field(default_factory=list)
    sentence_metadata: dict[tuple[int, int], dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def load(self, files: Sequence[SourceFile], sheets: Mapping[Path, str]) -> None:
        self.steps.run("staging")
        problems = self._read(files)
        self.steps.progress("Tokenising", 0.1)
        chunk_count = 0
        for syntax in sorted({entry.syntax for entry in self.entries}):
            problems += self._tokenise(syntax, chunk_count + 1)
            chunk_count += self.steps.value("SELECT count(*) FROM scratch.chunks")
        if problems:
            raise all_of(problems)
        self._describe(sheets)
        self.steps.progress("Numbering the words", 0.15)
        self.steps.run("sentences", chunk_count=chunk_count)
        if not self.steps.value("SELECT count(*) FROM lexicon WHERE is_word"):
            raise PhrasebaseError(f"There are no words in {some_of([str(file.path) for file in files])}.")
        if any(entry.syntax is Syntax.COLUMNS for entry in self.entries):
            self.steps.run("dependencies")
        self.steps.run("documents")
        self._summarise()

    def _read(self, files: Sequence[SourceFile]) -> list[str]:
        """Hand the texts to the database, and return what is wrong with any of the files."""
        problems: list[str] = []
        documents = self._documents(files, problems)
        if self.model:
            documents = annotate(documents, self.model)
        share, places = 0.9 if self.model else 0.1, {file: place for place, file in enumerate(files)}
        with self.steps.connection.appender("scratch.main.texts") as texts:
            for entry, document in documents:
                self.steps.progress("Annotating" if self.model else "Reading", share * places[entry.file] / len(files))
                self.entries.append(replace(entry, syntax=document.syntax))
                texts.append_row(len(self.entries), str(document.syntax), document.text)
                for line, values in document.sentence_metadata.items():
                    self.sentence_metadata[len(self.entries), line] = dict(values)
        return problems

    def _documents(self, files: Sequence[SourceFile], problems: list[str]) -> Iterator[tuple[Entry, Document]]:
        for file in files:
            try:
                text, encoding = decode(file.path, self.encoding)
                format_name = self.format or recognise(file.path, text)
                for document in READERS[format_name](text, self.language):
                    name, metadata = document.name or file.name, {**file.folders, **document.metadata}
                    yield Entry(name, file, format_name, encoding, document.syntax, metadata), document
            except Malformed as error:
                problems.append(error.in_file(file.path))

    def _tokenise(self, syntax: Syntax, first_id: int) -> list[str]:
        pattern = token_pattern(syntax, self.language)
        self.steps.run("chunks", syntax=syntax, first_id=first_id, token_pattern=pattern, other_spaces=OTHER_SPACES)
        if syntax not in (Syntax.SLASH, Syntax.UNDERSCORE):
            return []
        return [
            Malformed(
                f'"{token}" has no tag. Write it as word{syntax}tag, or read the file with --format text.',
                line,
            ).in_file(self.entries[document_id - 1].file.path)
            for document_id, line, token in self.steps.run("untagged_tokens", first_id=first_id)
        ]

    def _describe(self, sheets: Mapping[Path, str]) -> None:
        """Stage the metadata of documents and sentences. A sheet overrules what the files say."""
        entries = self.entries
        own = {column.name: column for column in typed_columns([entry.metadata for entry in entries])}
        for path, folder in sheets.items():
            sheet = read_sheet(path, [entry.seen_from(folder) for entry in entries], self.encoding)
            self.notes += sheet.notes
            for column in sheet.columns:
                own[column.name] = column.over(own[column.name]) if column.name in own else column
        self._stage(
            "documents",
            "described_documents",
            [
                Column("document_id", "INTEGER", range(1, len(entries) + 1)),
                Column("document", "VARCHAR", [entry.name for entry in entries]),
                Column("source_file", "VARCHAR", [entry.file.name for entry in entries]),
                Column("source_format", "VARCHAR", [entry.format for entry in entries]),
                Column("source_encoding", "VARCHAR", [entry.encoding for entry in entries]),
            ],
            described := self._renamed(own.values(), BUILT_IN, "meta_"),
        )
        self._stage(
            "sentence_metadata",
            "described_sentences",
            [
                Column("document_id", "INTEGER", [document_id for document_id, _ in self.sentence_metadata]),
                Column("source_line", "INTEGER", [line for _, line in self.sentence_metadata]),
            ],
            self._renamed(
                typed_columns(list(self.sentence_metadata.values())),
                BUILT_IN | {column.name for column in described},
                "sentence_",
            ),
        )

    def _renamed(self, columns: Iterable[Column], reserved: Iterable[str], prefix: str) -> list[Column]:
        taken, renamed = set(reserved), []
        for column in columns:
            name = unused_name(column.name, taken, prefix)
            if name != column.name:
                self.notes.append(f"The metadata column {column.name} is called {name}, as its own name is taken.")
            taken.add(name)
            renamed.append(replace(column, name=name))
        return renamed

    def _stage(self, table: str, scratch: str, keys: list[Column], metadata: list[Column]) -> None:
        connection = self.steps.connection
        for column in metadata:
            connection.execute(f"ALTER TABLE {table} ADD COLUMN {identifier(column.name)} {column.type}")
        columns = keys + metadata
        heading = ", ".join(f"{identifier(column.name)} {column.type}" for column in columns)
        connection.execute(f"CREATE TABLE memory.{scratch} ({heading})")
        with connection.appender(f"memory.main.{scratch}") as rows:
            rows.append_rows(zip(*(column.values for column in columns), strict=True))

    def _summarise(self) -> None:
        files = {entry.file: entry for entry in self.entries}.values()
        formats = Counter(entry.format for entry in files)
        self.notes.insert(0, f"Files read: {', '.join(f'{n:,} as {name}' for name, n in formats.items())}.")
        for encoding in sorted({entry.encoding for entry in files} - {"utf-8"}):
            names = [entry.file.name for entry in files if entry.encoding == encoding]
            self.notes.append(
                f"Read as {encoding}: {some_of(names)}. If that is wrong, name the right one with --encoding."
            )
        if repeated := [name for name, n in Counter(entry.name for entry in self.entries).items() if n > 1]:
            self.notes.append(f"Names that several documents share: {some_of(repeated)}. source_file tells them apart.")
        if empty := self.steps.value("SELECT list(document ORDER BY document_id) FROM documents WHERE word_count = 0"):
            self.notes.append(f"Documents without words: {some_of(empty)}.")
