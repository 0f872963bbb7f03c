"""A corpus for SQL that strangers and beginners type: it reaches no file, and changes nothing that lasts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from duckdb import Statement, StatementType

from phrasebase.advice import with_advice
from phrasebase.catalog import query_names
from phrasebase.corpus import Corpus, PathName
from phrasebase.errors import TOO_SLOW, PhrasebaseError
from phrasebase.relations import Relation, relations
from phrasebase.result import Result
from phrasebase.sqltext import literal
from phrasebase.stream import Row, Stream

# The corpus is attached for reading, so these can write only to temporary tables.
ALLOWED = "SELECT CREATE INSERT UPDATE DELETE MERGE_INTO ALTER DROP TRANSACTION"
EXPLAINED = re.compile(r"(?is)(?:\s|--[^\n]*+)*+explain\s*+(?:analy[sz]e\b|\((?:analy[sz]e|format)[\w ,]*\))?+(.*)")
TOO_GREEDY = "That needs more memory than is allowed here, and was stopped. Ask for less."
REFUSED = "Here SQL cannot read or write files, attach or load anything, or change settings."


@dataclass(frozen=True)
class Limits:
    seconds: float = 60
    memory: int = 2_000_000_000  # Bytes.
    rows: int = 1_000_000


class Sandbox(Corpus):
    reads_files = False

    def __init__(self, path: PathName, limits: Limits | None = None) -> None:
        super().__init__(path)
        self.limits = limits or Limits()
        self.punctuation: str = self.settings["punctuation"]
        settings = {
            "memory_limit": f"{self.limits.memory}B",
            "max_execution_time": round(1000 * self.limits.seconds),
            "temp_directory": "",
            "python_enable_replacements": False,
            "autoload_known_extensions": False,
            "enable_external_access": False,
            # Even without external access, DuckDB would allow the corpus's own path.
            "disabled_filesystems": "LocalFileSystem",
            "lock_configuration": True,
        }
        self._connection.execute("; ".join(f"SET {name} = {literal(value)}" for name, value in settings.items()))

    def _prepare(
        self, name: str | Path, arguments: Sequence[object], options: dict[str, Any]
    ) -> tuple[str, dict[str, Any]]:
        if name not in query_names():
            raise PhrasebaseError(f'There is no query "{name}".')
        return super()._prepare(name, arguments, options)

    def run(self, text: str) -> Stream | None:
        """Run statements, and give the rows of the last, if it asks for any."""
        stream = None
        for statement in self._allowed(text):
            stream = self.stream(statement.query)
            stream = None if statement.type != StatementType.SELECT and stream.is_receipt else self.limited(stream)
        return stream

    def relations(self) -> list[Relation]:
        return sorted(relations(self._connection), key=lambda relation: (relation.schema, relation.table))

    def statements(self, text: str) -> list[str]:
        return [statement.query for statement in self._allowed(text)]

    def _allowed(self, text: str) -> list[Statement]:
        literal(text)  # Refuses what is no text.
        with with_advice(self._connection, text):
            statements = self._connection.extract_statements(text)
        for statement in statements:
            # EXPLAIN ANALYZE runs what it explains. So that must be allowed too.
            if statement.type == StatementType.EXPLAIN:
                inner = EXPLAINED.fullmatch(statement.query)
                if not inner or not self._allowed(inner[1]):
                    raise PhrasebaseError("Write EXPLAIN or EXPLAIN ANALYZE, and straight after it the query.")
            elif statement.type.name not in ALLOWED.split():
                raise PhrasebaseError(REFUSED)
        return statements

    def limited(self, stream: Stream) -> Stream:
        def batches() -> Iterator[Sequence[Row]]:
            rows = 0
            for batch in stream.batches:
                if (rows := rows + len(batch)) > self.limits.rows:
                    raise PhrasebaseError(
                        f"That is over {self.limits.rows:,} rows. Ask for fewer, or use the command line."
                    )
                yield batch

        return replace(stream, batches=batches())


def some_rows(stream: Stream, start: int, stop: int, sql: str = "") -> Result:
    """Read no further than needed."""
    rows = list(islice(chain.from_iterable(stream.batches), start, stop))
    return Result(tuple(stream.columns), rows, sql, stream.types, stream.methods, stream.notes)


def explained(error: PhrasebaseError) -> str:
    """A message in the terms of a form, not of the command line."""
    message = str(error)
    if "Permission Error" in message or "configuration has been locked" in message:
        return REFUSED
    if "open for reading only" in message:
        return "The corpus cannot be changed here. For a table, view or macro of your own, write CREATE TEMP."
    if message == TOO_SLOW:
        return f"{TOO_SLOW} In SQL, a join may lack its condition."
    if "out of memory" in message:
        return TOO_GREEDY
    return message
