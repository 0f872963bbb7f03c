"""The Python face of a corpus, and the one place that runs queries."""

import dataclasses
import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb
from duckdb import DuckDBPyConnection, StatementType

from phrasebase import database, definitions, subcorpora, udfs
from phrasebase.advice import with_advice
from phrasebase.catalog import find_query, query_names
from phrasebase.errors import PhrasebaseError, plain_errors
from phrasebase.methods import describe
from phrasebase.overview import overview
from phrasebase.preparing import prepare
from phrasebase.result import Result
from phrasebase.settings import read_settings
from phrasebase.sqltext import PACKAGE, identifier, literal
from phrasebase.stream import Row, Stream

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PathName = str | os.PathLike[str]
BATCH_ROWS = 10_000


class Corpus:
    """An open corpus file. Every named query is a method: corpus.ngrams(n=4, within="year > 1900")."""

    reads_files = True  # Whether a query's reference may be a file.

    def __init__(self, path: PathName, *, write: bool = False) -> None:
        self.path = Path(path).expanduser()
        self.notes: list[str] = []  # What a build had to report.
        self._connection = database.connect(self.path, write=write)
        self._has_udfs = False
        self._latest = object()  # Stands for the query whose rows the connection holds.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def __repr__(self) -> str:
        return f"<Corpus {self.path}>"

    @property
    def connection(self) -> DuckDBPyConnection:
        """The DuckDB connection, with the Python functions registered."""
        self._register_udfs()
        return self._connection

    def _register_udfs(self) -> None:
        if not self._has_udfs:
            self._connection.execute("SELECT 1").fetchall()  # No result may be left open.
            udfs.register(self._connection)
            self._has_udfs = True

    @property
    def settings(self) -> dict[str, Any]:
        with plain_errors():
            return read_settings(self._connection)

    def __getattr__(self, name: str) -> Callable[..., Result]:
        if name not in query_names():
            raise AttributeError(f"A corpus has no attribute {name!r}. Its queries are: {', '.join(query_names())}.")
        query = find_query(name)
        method = partial(self.query, name)
        order_by = inspect.Parameter("order_by", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=str | None)
        signature = query.signature()
        vars(method).update(
            __name__=name,
            __signature__=signature.replace(
                parameters=[*signature.parameters.values(), order_by], return_annotation=Result
            ),
            __doc__="\n".join([query.summary, "", *(f"{p.name}: {p.help}" for p in query.parameters.values())]),
        )
        return method

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *query_names()]

    def query(self, name: str | Path, /, *arguments: object, **options: Any) -> Result:
        """Run a named query, or a query file of your own."""
        sql, values = self._prepare(name, arguments, options)
        result = self.sql(sql)
        methods = self._methods(name, values, result.columns, sql)
        return dataclasses.replace(result, methods=methods, notes=values["notes"])

    def plot(self, name: str | Path, /, *arguments: object, file: PathName | None = None, **options: Any) -> "Figure":
        """A picture of a query's result, as a matplotlib figure; the file may be a .png, .svg or .pdf."""
        from phrasebase import plots

        return plots.draw_query(self.query, name, arguments, options, None if file is None else Path(file))

    def stream_query(
        self, name: str | Path, /, *arguments: object, with_methods: bool = False, **options: object
    ) -> Stream:
        """Run a query as stream runs SQL."""
        sql, values = self._prepare(name, arguments, options)
        methods = self._methods(name, values, self.sql(f"DESCRIBE {sql}")["column_name"], sql) if with_methods else ()
        top = None if values.get("top") == values.get("sample") else values.get("top")
        return dataclasses.replace(self.stream(sql), sql=sql, methods=methods, notes=values["notes"], top=top)

    def _prepare(
        self, name: str | Path, arguments: Sequence[object], options: dict[str, Any]
    ) -> tuple[str, dict[str, Any]]:
        self._latest = object()
        order_by = options.pop("order_by", None)
        with plain_errors():
            return prepare(self._connection, find_query(name), arguments, options, order_by, self.reads_files)

    def _methods(
        self, name: str | Path, values: dict[str, object], columns: Sequence[str], sql: str
    ) -> list[tuple[str, str]]:
        with plain_errors():
            return list(describe(self._connection, self.path.name, Path(name).stem, values, columns, sql))

    def query_sql(self, name: str | Path, /, *arguments: object, **options: object) -> str:
        """The SQL of a named query with these arguments, ready to run on this corpus."""
        return self._prepare(name, arguments, options)[0]

    def sql(self, statement: str, parameters: Sequence[object] | dict[str, object] | None = None) -> Result:
        """Run SQL, with values for its ? or $name placeholders. Of several statements, the last one answers."""
        return Result.of(self.stream(statement, parameters), statement)

    def stream(self, statement: str, parameters: Sequence[object] | dict[str, object] | None = None) -> Stream:
        """Like sql, but without holding all the rows in memory. Read it to its end before the next query."""
        with with_advice(self._connection, statement):
            connection = self.connection if udfs.are_mentioned(statement) else self._connection
            self._latest = turn = object()
            run = partial(database.interruptibly, connection, partial(connection.execute, statement, parameters))
            try:
                run()
            except duckdb.CatalogException as error:
                # A user's own macro or view may call the Python functions without the statement naming them.
                if (
                    self._has_udfs
                    or not udfs.are_mentioned(str(error).split("!")[0])
                    or ";" in statement.rstrip("; \n")
                ):
                    raise
                self._register_udfs()
                run()
            columns = connection.description or []
            return Stream(
                _distinct([name for name, *_ in columns]), self._batches(turn), [str(column[1]) for column in columns]
            )

    def _batches(self, turn: object) -> Iterator[list[Row]]:
        with plain_errors():
            while self._latest is turn:
                if not (
                    batch := database.interruptibly(self._connection, partial(self._connection.fetchmany, BATCH_ROWS))
                ):
                    return
                yield batch
        raise PhrasebaseError("Another query cut this stream short. Open the corpus twice to run both at once.")

    def script(self, text: str) -> Iterator[Stream]:
        """Run statements one by one, and yield the rows of those that ask for rows."""
        with with_advice(self._connection, text):
            statements = self._connection.extract_statements(text)
        for statement in statements:
            stream = self.stream(statement.query)
            if statement.type == StatementType.SELECT or not stream.is_receipt:
                yield stream

    def info(self) -> Result:
        """Sizes, settings, metadata and saved subcorpora."""
        with plain_errors():
            return Result(("section", "item", "value"), list(overview(self._connection)), "", ["VARCHAR"] * 3)

    def check(self) -> Result:
        """Run the integrity queries. A sound corpus has 0 faults in every row."""
        rows: list[Row] = []
        for path in sorted((PACKAGE / "sql" / "checks").glob("*.sql")):
            rule, sql = path.read_text(encoding="utf-8").split("\n", 1)
            ((faults, example),) = self.sql(f"SELECT count(*), min(fault::VARCHAR) FROM ({sql}) AS fault")
            rows.append((path.stem, faults, rule.removeprefix("-- "), example))
        return Result(("check", "faults", "rule", "example"), rows, "", ["VARCHAR", "BIGINT", "VARCHAR", "VARCHAR"])

    def subcorpora(self) -> Result:
        """The saved subcorpora, with their sizes."""
        rows: list[Row] = []
        for name, condition in self.sql("FROM main.subcorpora"):
            sizes = "SELECT count(DISTINCT document_id), coalesce(sum(word_count), 0) FROM subcorpus({})"
            rows.append((name, *self.sql(sizes.format(literal(identifier(name)))).rows[0], condition))
        return Result(("name", "documents", "words", "condition"), rows, "", ["VARCHAR", "BIGINT", "BIGINT", "VARCHAR"])

    def save_subcorpus(self, name: str, condition: str, *, replace: bool = False) -> None:
        """Give a condition a name that within accepts. The corpus must be open with write=True."""
        with plain_errors():
            subcorpora.save(self._connection, name, condition, replace=replace)

    def remove_subcorpus(self, name: str) -> None:
        """Forget a saved subcorpus's name. No text is removed."""
        with plain_errors():
            subcorpora.remove(self._connection, name)

    def change_metadata(
        self,
        sheet: PathName | None = None,
        *,
        name_pattern: str | None = None,
        drop: Sequence[str] = (),
        key: str | None = None,
        encoding: str | None = None,
    ) -> list[str]:
        """Take metadata from a sheet or from file names, or drop columns; and return notes. It needs write=True."""
        from phrasebase.building import describing
        from phrasebase.loaders.source import SourceFile

        files = [SourceFile(Path(sheet), Path(sheet).name, os.fspath(sheet))] if sheet else []
        with plain_errors():
            sheets = describing.Sheets(name_pattern, files, encoding)
            return describing.change(self._connection, sheets, [drop] if isinstance(drop, str) else drop, key)

    def export(
        self, target: PathName, *, within: str | None = None, name: str | None = None, replace: bool = False
    ) -> list[str]:
        """Write the texts to a .vrt or .conllu file; or everything to a folder.parquet, or to a postgresql:// address.

        The name is that of the schema in PostgreSQL. The notes say what was written and what was left out.
        """
        from phrasebase.exporting import export

        with plain_errors():
            return export(self.connection, self.stream, self.path.stem, os.fspath(target), within, name, replace)

    def import_sheet(
        self, path: PathName, name: str | None = None, *, encoding: str | None = None, replace: bool = False
    ) -> str:
        """Store a CSV file or workbook as a table, and return its name. The corpus must be open with write=True."""
        from phrasebase.building.importing import import_sheet

        with plain_errors():
            return import_sheet(self._connection, Path(path), name, encoding=encoding, replace=replace)

    def install(self, path: PathName) -> None:
        """Store a query file of your own as a table macro. The corpus must be open with write=True."""
        query = find_query(Path(path))
        taken = self.sql("SELECT function_name FROM duckdb_functions() WHERE internal")["function_name"]
        if query.name.lower() in {*taken, *definitions.macro_names()}:
            raise PhrasebaseError(f"{query.name} is the name of a built-in function. Rename {path}.")
        with plain_errors():
            definitions.create(self._connection, query.macro())


def _distinct(names: list[str]) -> list[str]:
    """SQL lets two columns share a name; JSON and data frames would lose one of them."""
    seen: list[str] = []
    for name in names:
        seen.append(next(n for k in range(len(names) + 1) if (n := f"{name}_{k + 1}" if k else name) not in seen))
    return seen


def open(path: PathName, *, write: bool = False) -> Corpus:
    """Open a corpus file, for reading unless write is true."""
    return Corpus(path, write=write)
