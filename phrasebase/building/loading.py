"""The first half of a build: from files to documents, sentences and the lexicon."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from phrasebase.building import describing
from phrasebase.building.budget import Budget
from phrasebase.building.describing import Entry
from phrasebase.building.steps import Steps
from phrasebase.database import cursor
from phrasebase.errors import PhrasebaseError, all_of, some_of
from phrasebase.loaders.annotation import annotate
from phrasebase.loaders.columns import column_name
from phrasebase.loaders.document import TREE, Document, Malformed, Syntax
from phrasebase.loaders.reading import Part, Problem, read_files
from phrasebase.loaders.source import Choices, SourceFile
from phrasebase.loaders.tokeniser import OTHER_SPACES, token_pattern

LONGEST_TOKEN = 10_000
ROW_CHARACTERS = 1 << 20  # Longer texts go to the database in several rows, which its threads can share.
CHARACTERS_A_WORD = 6
READ_WHOLE = (".csv", ".tsv", ".json")
START = (0, 0, 0, 0)  # The sentence, position, document and line before the first.

Layout = tuple[Syntax, tuple[str, ...]]
Text = tuple[int, int, Layout, str]  # With its document, and the number of lines before it.


@dataclass
class Loader:
    steps: Steps
    choices: Choices
    budget: Budget
    model: str | None = None  # A spaCy model to annotate with.
    kept: int = 0  # How many documents come from the corpus that is being changed. They are numbered first.
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    batches: int = 0
    reached: tuple[int, ...] = ()
    share_read: float = 0
    share_done: float = 0

    def read(self, files: Sequence[SourceFile], problems: Sequence[str], *, skip: bool) -> None:
        """Stage the texts. A fault can show late in a file, so skipping means reading the others again."""
        for file in files:
            if (
                file.suffix in READ_WHOLE
                and file.path.is_file()
                and (size := 15 * file.path.stat().st_size) > self.budget.total
            ):
                raise PhrasebaseError(
                    f"{file.label} is read whole, in {size // 10**6:,}MB. Raise --memory-limit, or divide it."
                )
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
        self.entries, self.batches, self.reached = [], 0, START
        for batch in self.steps.run("carried_metadata") if self.kept else ():
            self.steps.run("open_batch")
            self._close_batch(
                self.steps.run("carried", **dict(zip(("first", "last", "start", "end"), batch, strict=True)))[0][0]
            )
        problems: list[Problem] = []
        parts = self._parts(files, problems)
        rows = self._rows(annotate(parts, self.model, self.budget.cores) if self.model else parts, files)
        while syntaxes := self._fill_batch(rows):
            problems += self._tokenise(syntaxes)
        first_of_each = {problem.place: problem for problem in reversed(problems)}
        return [first_of_each[place] for place in sorted(first_of_each)]

    def _rows(self, parts: Iterator[tuple[Part, Document]], files: Sequence[SourceFile]) -> Iterator[Text]:
        """The texts in pieces. On the way their documents and their sentences' metadata are noted."""
        names, lines = functools.cache(column_name), 0
        room = self.budget.for_documents
        sizes = [0, *accumulate(file.path.stat().st_size if file.path.is_file() else 0 for file in files)]
        with cursor(self.steps.connection) as second, second.appender("scratch.main.spans") as spans:
            for part, document in parts:
                self.share_read = 0.8 * sizes[part.place] / (1 + sizes[-1])
                # Unless a model annotates it, reading a batch is a quarter of the work on it.
                done = self.share_read if self.model else (self.share_read + 3 * self.share_done) / 4
                self.steps.progress("Annotating" if self.model else "Reading", done)
                if not document.continues:
                    self.entries.append(Entry(files[part.place], part.place, part.format, part.encoding, part.checksum))
                    lines = 0
                self.entries[-1].learn(document)
                if (room := room - self.entries[-1].size * (not document.continues)) < 0:
                    raise PhrasebaseError(
                        f"A memory limit of {self.budget.total // 10**6:,}MB has room for {len(self.entries) - 1:,}"
                        " such documents, and there are more. Raise --memory-limit."
                    )
                number = self.kept + len(self.entries)
                if document.spans:
                    spans.append_rows(
                        (number, lines + first, lines + last, key if key == TREE else names(key), value)
                        for first, last, about in document.spans
                        for key, value in about.items()
                        if value
                    )
                for row in _pieces(document.text):
                    yield number, lines, (document.syntax, document.columns), row
                    lines += row.count("\n") + 1

    def _fill_batch(self, rows: Iterator[Text]) -> list[Layout]:
        layouts: dict[Layout, int] = {}
        room = CHARACTERS_A_WORD * self.budget.words
        with self.steps.connection.appender("scratch.main.texts") as texts:
            for number, lines, layout, text in rows:
                texts.append_row(number, lines, layouts.setdefault(layout, len(layouts)), text)
                if (room := room - len(text)) <= 0:
                    break
        return list(layouts)

    def _parts(self, files: Sequence[SourceFile], problems: list[Problem]) -> Iterator[tuple[Part, Document]]:
        for outcome in read_files(files, self.choices, self.budget.cores):
            if isinstance(outcome, Problem):
                problems.append(outcome)
            else:
                yield outcome, outcome.document

    def _tokenise(self, layouts: Sequence[Layout]) -> Iterator[Problem]:
        self.steps.progress("Tokenising", (self.share_read + 3 * self.share_done) / 4)
        self.steps.run("open_batch")
        chunks = 0
        for number, (syntax, columns) in enumerate(layouts):
            self.steps.run("chunks", syntax_id=number, first_id=chunks + 1)
            with self.steps.alongside(functools.partial(Steps.run, name="number_chunks", first_id=chunks + 1)):
                pattern = token_pattern(syntax, self.choices.language)
                self.steps.run(
                    "tokenise", syntax=syntax, columns=columns, token_pattern=pattern, other_spaces=OTHER_SPACES
                )
            yield from self._faults(syntax, chunks + 1)
            chunks += self.steps.value("SELECT count(*) FROM scratch.chunks")
        self._close_batch(chunks)
        self.share_done = self.share_read

    def _close_batch(self, chunks: int) -> None:
        self.batches += 1
        names = ("last_sentence", "last_position", "last_document", "last_line")
        before = dict(zip(names, self.reached, strict=True))
        (self.reached,) = self.steps.run("close_batch", batch=self.batches, chunk_count=chunks, **before) or [
            self.reached
        ]

    def _faults(self, syntax: Syntax, first_id: int) -> Iterator[Problem]:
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

    def store(self, sheets: describing.Sheets) -> None:
        """Fill the corpus's tables of text."""
        self.notes += describing.stage_documents(self.steps.connection, self.entries, sheets, kept=self.kept)
        self.steps.run("lexicon")
        for batch in range(self.batches):
            self.steps.progress("Numbering the words", 0.85 + 0.15 * batch / self.batches)
            self.steps.run("sentences", batch=batch + 1)
        if not self.steps.value("SELECT count(*) FROM lexicon WHERE is_word"):
            labels = list(dict.fromkeys(entry.file.label for entry in self.entries))
            raise PhrasebaseError(f"There are no words in {some_of(labels) or 'what would remain'}.")
        self.notes += describing.store_sentence_metadata(self.steps)
        self.steps.run("documents")
        if self.entries:
            self._summarise()
        self.entries = []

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


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("\n", start + ROW_CHARACTERS)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]
