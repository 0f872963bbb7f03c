"""A whole corpus as a schema of a PostgreSQL database, written in one transaction."""

import importlib.util
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from phrasebase import definitions, subcorpora
from phrasebase.database import interruptibly
from phrasebase.engines.expanding import Expander, parse
from phrasebase.engines.postgres_dialect import for_postgres
from phrasebase.errors import PhrasebaseError, some_of
from phrasebase.relations import Relation, exported
from phrasebase.sqltext import identifier, literal, read_sql

VIEW = re.compile(r"^CREATE VIEW (\w+) AS\s(.*?);$", re.MULTILINE | re.DOTALL)
LONGEST_NAME = 63  # Bytes.
TYPES = {
    r"U?(TINY|SMALL)INT|INTEGER": "integer",
    r"BIGINT|UINTEGER": "bigint",
    r"UBIGINT|U?HUGEINT|DECIMAL.*\)": "numeric",
    r"DOUBLE": "float8",
    r"DOUBLE\[\]": "float8[]",
    r"FLOAT": "real",
    r"(INTEGER|BIGINT|BOOLEAN)\[\]|BOOLEAN|DATE|TIME|TIMESTAMP( WITH TIME ZONE)?|INTERVAL|UUID": r"\g<0>",
    r"VARCHAR|ENUM.*\)": "text",
    r".*\]|(STRUCT|MAP).*|JSON": "jsonb",
}
# The macros of these files become functions, except for a few that are no formulas.
FORMULAS = ("sql/measures/association", "sql/measures/keyness")
NO_FORMULAS = ("association", "steady_sum", "with_score", "has_python_functions")
NEED_FRAMES = ("gravity_counts", "mutual_rank_ratios")
HAS_FRAMES = "SELECT setting('frames') AND setting('max_n') > 1"
SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
MARK = "_phrasebase"
IN_SCHEMA = """
SELECT relname, relkind::text FROM pg_class WHERE relnamespace = to_regnamespace(%(schema)s)
UNION ALL SELECT proname, 'function' FROM pg_proc WHERE pronamespace = to_regnamespace(%(schema)s)
"""
KINDS = {"v": "VIEW", "m": "MATERIALIZED VIEW", "r": "TABLE"}


def export(connection: DuckDBPyConnection, url: str, schema: str, *, replace: bool) -> list[str]:
    """Returns notes on what was written and what was left out."""
    if not importlib.util.find_spec("psycopg"):
        raise PhrasebaseError('This needs psycopg. In the folder of Phrasebase, run: pip install ".[postgres]"')
    import psycopg

    if not re.fullmatch(r"(?!pg_)[a-z_][a-z0-9_]{0,62}", schema):
        raise PhrasebaseError(f'"{schema}" cannot name a schema. With --as, give one of a to z, digits and _.')
    try:
        with psycopg.connect(url, connect_timeout=10, client_encoding="utf8") as server:
            notes = Export(connection, server, schema).run(replace=replace)
            return [f"Wrote the schema {schema} of the database {server.info.dbname}.", *notes]
    except psycopg.Error as error:
        if error.sqlstate is None and isinstance(error, psycopg.ProgrammingError):  # It would quote any password.
            raise PhrasebaseError("Give the address as postgresql://USER@HOST:PORT/DATABASE.") from None
        raise PhrasebaseError(f"Nothing was exported. PostgreSQL says: {error}") from error


@dataclass(frozen=True)
class Export:
    connection: DuckDBPyConnection
    server: Any
    schema: str

    def run(self, *, replace: bool) -> Iterator[str]:
        found = exported(self.connection)
        saved = list(subcorpora.saved(self.connection))
        # The conditions are the user's SQL, which may mean something else there. So their outcome is sent.
        members = Relation(
            "packed", "members", False, "Which saved subcorpora each sentence is in.",
            ["sentence_id", *saved], ["BIGINT", *["BOOLEAN"] * len(saved)], [None] * (1 + len(saved)),
        )  # fmt: skip
        tables = [relation for relation in found if not relation.is_view] + [members]
        views = {relation.name: relation for relation in found if relation.is_view}
        sources = {name: sql for script in definitions.scripts() for name, sql in VIEW.findall(script)} | {
            "metadata": f"SELECT {', '.join(map(identifier, views['metadata'].columns))}"
            " FROM packed.members JOIN (SELECT sentence_id, document_id FROM packed.sentences) USING (sentence_id)"
            " JOIN main.documents USING (document_id) LEFT JOIN main.sentence_metadata USING (sentence_id)"
        }
        for owner, name in ((table.name, name) for table in tables for name in (table.name, *table.columns)):
            if len(name.encode()) > LONGEST_NAME or name in SYSTEM_COLUMNS:
                raise PhrasebaseError(
                    f"PostgreSQL refuses the name {name}, in {owner}: it is reserved, or has over {LONGEST_NAME} bytes."
                    " Change it with phrasebase sql --write and ALTER TABLE ... RENAME."
                )
        if not self.server.execute("SELECT FROM pg_namespace WHERE nspname = %s", [self.schema]).fetchall():
            self.server.execute(f"CREATE SCHEMA {identifier(self.schema)}")
        self.server.execute(
            f"SET LOCAL search_path = {identifier(self.schema)}; SET LOCAL standard_conforming_strings = on"
        )
        self._make_room([*(table.name for table in tables), *sources], replace=replace)
        for table in tables:
            yield from self._copy(table, "main.metadata" if table is members else table.source)
        expander = Expander(self.connection, {table.name: table.columns for table in tables})
        for name, sql in sources.items():
            kind = "MATERIALIZED VIEW" if name == "tokens" else "VIEW"
            if name in NEED_FRAMES and not self.connection.execute(HAS_FRAMES).fetchall()[0][0]:
                yield f"Left out the view {name}, which needs a corpus with stored frames."
            else:
                self.server.execute(f"CREATE {kind} {name} AS {for_postgres(expander.plain(parse(sql)))}")
                self._comment(kind, views[name])
        self.server.execute(read_sql("engines/postgres"))
        self._define_formulas(expander)
        self.server.execute("; ".join(f"ANALYZE {identifier(name)}" for name in ["tokens", *(t.name for t in tables)]))
        if own := sorted(views.keys() - sources.keys()):
            yield f"Left out your own views, whose SQL might mean something else there: {', '.join(own)}."
        if own := [table.name for table in tables[:-1] if table.full_name not in definitions.relation_names()]:
            yield f"Your own tables came without any keys, constraints or indexes: {some_of(own)}."
        yield "Left out: the named queries, all macros but the formulas, and the tests that need Python (bigram_tests)."

    def _make_room(self, names: list[str], *, replace: bool) -> None:
        """Only an earlier export is dropped, and all of it. If anything else depends on it, the export fails."""
        kinds = dict(self.server.execute(IN_SCHEMA, {"schema": identifier(self.schema)}).fetchall())
        earlier = (
            {MARK, *(name for (name,) in self.server.execute(f"SELECT * FROM {MARK}"))} if MARK in kinds else set()
        )
        names = [*names, *(name for name, *_ in _formulas())]
        if foreign := sorted((kinds.keys() & names) - earlier):
            raise PhrasebaseError(
                f"The schema {self.schema} has {some_of(foreign)} of its own. Choose another with --as."
            )
        if earlier and not replace:
            raise PhrasebaseError(
                f"The schema {self.schema} holds a corpus. Add --replace, or choose another with --as."
            )
        for letter, kind in KINDS.items():
            if own := [identifier(name) for name in earlier if kinds.get(name) == letter]:
                self.server.execute(f"DROP {kind} {', '.join(own)}")
        self.server.execute(f"CREATE TABLE {MARK} (name text); COMMENT ON TABLE {MARK} IS 'What the export made.'")
        self.server.execute(f"INSERT INTO {MARK} SELECT unnest(%s::text[])", [names])

    def _copy(self, table: Relation, source: str) -> Iterator[str]:
        heading, values = [], []
        for column, kind in zip(map(identifier, table.columns), table.types, strict=True):
            theirs = next((found.expand(new) for old, new in TYPES.items() if (found := re.fullmatch(old, kind))), None)
            if theirs is None:
                yield f"{table.name}.{column} was sent as text, since its type is {kind}."
            heading.append(f"{column} {theirs or 'text'}")
            is_array = (theirs or "").endswith("[]")
            value = f"translate({column}::VARCHAR, '[]', '{{}}')" if is_array else column
            values.append(f"to_json({column})" if theirs == "jsonb" else value)
        self.server.execute(f"CREATE TABLE {identifier(table.name)} ({', '.join(heading)})")
        with tempfile.TemporaryDirectory(prefix="phrasebase-export-") as folder:
            file = Path(folder, "rows.csv")
            write = f"COPY (SELECT {', '.join(values)} FROM {source}) TO {literal(file)} (HEADER false, FORCE_QUOTE *)"
            interruptibly(self.connection, partial(self.connection.execute, write))
            with (
                self.server.cursor().copy(f"COPY {identifier(table.name)} FROM STDIN (FORMAT csv)") as copy,
                file.open("rb") as rows,
            ):
                while block := rows.read(1 << 20):
                    copy.write(block)
        self._comment("TABLE", table)

    def _comment(self, kind: str, relation: Relation) -> None:
        name = identifier(relation.name)
        columns = zip(map(identifier, relation.columns), relation.comments, strict=True)
        statements = [f"COMMENT ON COLUMN {name}.{column} IS {literal(text)}" for column, text in columns]
        self.server.execute("; ".join([f"COMMENT ON {kind} {name} IS {literal(relation.comment)}", *statements]))

    def _define_formulas(self, expander: Expander) -> None:
        for name, heading, body in _formulas():
            parameters = re.sub(r"(\w+)(?: :(= \w+))?", r"\1 float8 \2", heading)
            formula = for_postgres(expander.expanded(parse(body)))
            self.server.execute(
                f"CREATE OR REPLACE FUNCTION {name}{parameters} RETURNS float8 LANGUAGE sql IMMUTABLE RETURN {formula}"
            )


def _formulas() -> list[tuple[str, str, str]]:
    return [
        macro for file in FORMULAS for macro in definitions.MACRO.findall(read_sql(file)) if macro[0] not in NO_FORMULAS
    ]
