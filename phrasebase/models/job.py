"""Running a model's steps. While they run, its tables are in the database "model" and all else is in "scratch"."""

import importlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from duckdb import DuckDBPyConnection

from phrasebase import subcorpora
from phrasebase.corpus import Corpus, PathName
from phrasebase.database import interruptibly
from phrasebase.definitions import CALL
from phrasebase.errors import plain_errors
from phrasebase.models.catalog import Model
from phrasebase.sqltext import fill
from phrasebase.stream import Row


@dataclass
class Job:
    corpus: Corpus
    model: Model
    connection: DuckDBPyConnection  # The corpus's, or one to the text that the model is applied to.
    values: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    defined: list[str] = field(default_factory=list)  # The macros.

    def do(self, step: str) -> None:
        """Take the steps that the model's header lists under this name, or else the one step of this name."""
        for part in self.model.plans.get(step, [step]):
            module, _, function = part.rpartition(".")
            if module:
                getattr(importlib.import_module(f"phrasebase.models.{module}"), function)(self)
            else:
                self.run(part)
        self.notes += [note for (note,) in self.sql("DELETE FROM scratch.notes RETURNING note")]

    def run(self, step: str, **values: object) -> list[Row]:
        """Run a step's SQL, and return the rows of its last statement."""
        return self.sql(self.model.steps[step], **values)

    def sql(self, statements: str, **values: object) -> list[Row]:
        for statement in statements.strip().split(";\n"):
            self._define_macros(statement)
            execute = partial(self.connection.execute, fill(statement, self.values | values))
            rows = interruptibly(self.connection, lambda: execute().fetchall())  # noqa: B023
        return rows

    def _define_macros(self, statement: str) -> None:
        """DuckDB wants a macro's tables to exist, so each is defined only when it is first called."""
        for name in CALL.findall(statement):
            if name in self.model.macros and name not in self.defined:
                self.defined.append(name)
                self.sql(self.model.macros[name].replace("CREATE", "CREATE OR REPLACE TEMP", 1))

    def arrays(self, select: str, **values: object) -> list[Any]:
        """The columns of a SELECT, for NumPy."""
        sql = fill(select, self.values | values)
        return list(interruptibly(self.connection, lambda: self.connection.execute(sql).fetchnumpy()).values())

    @contextmanager
    def lent(self, table: str, **columns: Any) -> Iterator[None]:
        """Let SQL see arrays as a table."""
        self.connection.register(table, columns)
        try:
            yield
        finally:
            self.connection.unregister(table)

    def put(self, table: str, **columns: Any) -> None:
        """Make a scratch table of arrays."""
        with self.lent("lent_arrays", **columns):
            self.sql(f"CREATE OR REPLACE TABLE scratch.{table} AS FROM lent_arrays")

    def append(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        with self.connection.appender(table.replace(".", ".main.")) as appender:
            appender.append_rows(rows)

    def take(self, values: Mapping[str, object]) -> None:
        """Accept the options of training, once they fit this corpus."""
        self.values |= values
        if isinstance(columns := values.get("by"), str):
            self.values["by"] = ", ".join(subcorpora.checked_columns(self.connection, columns, "--by"))

    def condition(self, typed: str | None, option: str = "--within") -> str | None:
        return None if typed is None else subcorpora.checked_condition(self.connection, typed, option)


@contextmanager
def job_on(corpus: Corpus | PathName, model: Model, *, write: bool = False) -> Iterator[Job]:
    """Nothing of the job stays behind in the connection."""
    with nullcontext(corpus) if isinstance(corpus, Corpus) else Corpus(corpus, write=write) as opened, plain_errors():
        job = Job(opened, model, opened.connection, {"is_own_text": True, **model.fixed})
        job.sql("ATTACH ':memory:' AS model; ATTACH ':memory:' AS scratch (ROW_GROUP_SIZE 16384)")
        job.sql("CREATE TABLE scratch.notes (note VARCHAR)")
        try:
            yield job
        finally:
            drops = [
                f"DROP MACRO{' TABLE' * (' AS TABLE' in model.macros[name])} IF EXISTS temp.main.{name}"
                for name in job.defined
            ]
            job.sql("; ".join([*drops, "DETACH model", "DETACH scratch", "DETACH DATABASE IF EXISTS source"]))
