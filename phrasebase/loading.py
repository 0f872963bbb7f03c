"""The first half of a build: from files to documents, sentences and the lexicon."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from phrasebase import describing
from phrasebase.describing import Entry
from phrasebase.errors import PhrasebaseError, all_of, some_of
from phrasebase.loaders.annotation import annotate
from phrasebase.loaders.columns import column_name
from phrasebase.loaders.document import TREE, Document, Malformed, Syntax
from phrasebase.loaders.reading import Part, Problem, read_files
from phrasebase.loaders.source import Choices, SourceFile
from phrasebase.loaders.tokeniser import OTHER_SPACES, token_pattern
from phrasebase.steps import Steps

LONGEST_TOKEN = 10_000
ROW_CHARACTERS = 1 << 20  # Longer texts go to the database in several rows, which its threads can share.


@dataclass
class Loader:
    steps: Steps
    choices: Choices
    model: str | None = None  # A spaCy model to annotate with.
    kept: int = 0  # How many documents come from the corpus that is being changed. They are numbered first.
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    chunk_count: int = 0

    def read(self, files: Sequence[SourceFile], problems: Sequence[str], *, skip: bool) -> None:
        """Stage the texts. A fault can show late in a file, so skipping means reading the others again."""
        faults = self._stage(files)
        problems = [*problems, *(fault.message for fault in faults)]
        if problems and not (skip and len(faults) < len(files)):
            error = all_of(problems)
            raise PhrasebaseError(
                f"{error}\nTo go on without, add --skip-unreadable." if len(faults) < len(files) else str(error)
            )
        if faults:
            bad = {fault.place for fault in faults}
            self.read([file for place, file in enumerate(files) if place not in bad], [], skip=False)
        self.notes += [f"Skipped {problem}" for problem in problems]

    def _stage(self, files: Sequence[SourceFile]) -> list[Problem]:
        self.steps.run("staging")
        self.entries, self.chunk_count = [], self.steps.run("carried")[0][0] if self.kept else 0
        problems: list[Problem] = []
        syntaxes: dict[tuple[Syntax, tuple[str, ...]], int] = {}
        parts = self._parts(files, problems)
        share, names, lines = 0.9 if self.model else 0.1, functools.cache(column_name), 0
        connection = self.steps.connection
        with connection.appender("scratch.main.texts") as texts, connection.appender("scratch.main.spans") as spans:
            for part, document in annotate(parts, self.model) if self.model else parts:
                self.steps.progress("Annotating" if self.model else "Reading", share * part.place / len(files))
                if not document.continues:
                    self.entries.append(Entry(files[part.place], part.place, part.format, part.encoding, part.checksum))
                    lines = 0
                self.entries[-1].learn(document)
                number = self.kept + len(self.entries)
                if document.spans:
                    spans.append_rows(
                        (number, lines + first, lines + last, key if key == TREE else names(key), value)
                        for first, last, about in document.spans
                        for key, value in about.items()
                        if value
                    )
                syntax = syntaxes.setdefault((document.syntax, document.columns), len(syntaxes))
                for row in _rows(document.text):
                    texts.append_row(number, lines, syntax, row)
                    lines += row.count("\n") + 1
        self.steps.progress("Tokenising", 0.1)
        for (kind, columns), syntax in syntaxes.items():
            problems += self._tokenise(syntax, kind, columns)
        first_of_each = {problem.place: problem for problem in reversed(problems)}
        return [first_of_each[place] for place in sorted(first_of_each)]

    def _parts(self, files: Sequence[SourceFile], problems: list[Problem]) -> Iterator[tuple[Part, Document]]:
        for outcome in read_files(files, self.choices):
            if isinstance(outcome, Problem):
                problems.append(outcome)
            else:
                yield outcome, outcome.document

    def _tokenise(self, number: int, syntax: Syntax, columns: Sequence[str]) -> Iterator[Problem]:
        first_id = self.chunk_count + 1
        self.steps.run(
            "chunks",
            syntax_id=number,
            syntax=syntax,
            columns=columns,
            first_id=first_id,
            token_pattern=token_pattern(syntax, self.choices.language),
            other_spaces=OTHER_SPACES,
        )
        self.chunk_count += self.steps.value("SELECT count(*) FROM scratch.chunks")
        needs_tag = syntax in (Syntax.SLASH, Syntax.UNDERSCORE)
        for document_id, line, token in self.steps.run(
            "faulty_tokens", first_id=first_id, needs_tag=needs_tag, longest=LONGEST_TOKEN
        ):
            entry = self.entries[document_id - self.kept - 1]
            fault = (
                Malformed(
                    f'"{token[:30]}..." is a token of over {LONGEST_TOKEN:,} characters. Remove it, or divide it.'
                )
                if len(token) > LONGEST_TOKEN
                else Malformed(
                    f'"{token}" has no tag. Write it as word{syntax}tag, or read the file with --format text.', line
                )
            )
            yield Problem(entry.place, fault.in_file(entry.file.label))

    def store(self, sheets: describing.Sheets, *, has_old: bool) -> None:
        """Fill the corpus's tables of text."""
        self.notes += describing.stage_documents(
            self.steps.connection, self.entries, sheets, kept=self.kept, has_old=has_old
        )
        self.steps.progress("Numbering the words", 0.15)
        self.steps.run("sentences", chunk_count=self.chunk_count)
        if not self.steps.value("SELECT count(*) FROM lexicon WHERE is_word"):
            labels = list(dict.fromkeys(entry.file.label for entry in self.entries))
            raise PhrasebaseError(f"There are no words in {some_of(labels) or 'what would remain'}.")
        if self.steps.value("SELECT list_count(head_offsets) FROM memory.chunk_book"):
            self.steps.run("dependencies")
        self.notes += describing.store_sentence_metadata(self.steps)
        self.steps.run("documents")
        if self.entries:
            self._summarise()

    def _summarise(self) -> None:
        files = {entry.place: entry for entry in self.entries}.values()
        formats = Counter(entry.format + f" ({entry.reading})" * bool(entry.reading) for entry in files)
        self.notes.insert(0, f"Files read: {', '.join(f'{n:,} as {name}' for name, n in formats.items())}.")
        for encoding in sorted({entry.encoding or "utf-8" for entry in files} - {"utf-8"}):
            names = [entry.file.name for entry in files if entry.encoding == encoding]
            self.notes.append(
                f"Read as {encoding}: {some_of(names)}. If that is wrong, name the right one with --encoding."
            )
        remarks = {
            "names": "Names that several documents share: {}. source_file tells them apart.",
            "empty": "Documents without words: {}.",
            "twins": "Documents with the same text, all counted: {}.",
        }
        self.notes += [
            remarks[kind].format(some_of(names)) for kind, names in self.steps.run("oddities", kept=self.kept)
        ]


def _rows(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("\n", start + ROW_CHARACTERS)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]
