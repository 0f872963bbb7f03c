"""Carrying the user's own tables, views, macros and saved subcorpora from an old corpus file into its successor."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase import definitions, subcorpora
from phrasebase.building.describing import own_columns
from phrasebase.building.steps import Steps
from phrasebase.errors import PhrasebaseError
from phrasebase.sqltext import identifier, literal

NAME = r'(?:"(?:[^"]|"")+"|[^\s(.;]+)'
CREATE = re.compile(rf"\s*CREATE (?:UNIQUE )?(?P<kind>\w+) (?P<name>{NAME}(?:\.{NAME})?)")
# Where a column of the user's holds one of our numbers, the number that it has after a removal or a new build.
RENUMBERED = {
    "document_id": "(SELECT new.document_id FROM memory.kept AS new WHERE new._old_id = {})",
    "sentence_id": "(SELECT new.sentence_id FROM memory.kept_sentences AS new WHERE new._old_id = {})",
    "position": "(SELECT {0} - shift FROM memory.kept_runs WHERE {0} BETWEEN old_first AND old_last)",
}
DESCRIBED = {"documents": ("document_id", "memory.kept"), "sentence_metadata": ("sentence_id", "memory.kept_sentences")}
# A column called position is a token's only beside one of these.
OF_TOKENS = {"document", "document_id", "sentence_id", "node", "form", "word"}


@dataclass(frozen=True)
class Belonging:
    kind: str
    name: str
    statement: str


def belongings(connection: DuckDBPyConnection, folder: Path) -> list[Belonging]:
    """Whatever the old file defines that Phrasebase does not. DuckDB writes the statements, for an empty copy."""
    exported = folder / "definitions"
    connection.execute(
        "ATTACH ':memory:' AS skeleton; COPY FROM DATABASE old TO skeleton (SCHEMA);"
        f" EXPORT DATABASE skeleton TO {literal(exported)}; DETACH skeleton"
    )
    ours = {"MACRO": definitions.macro_names(), "SCHEMA": {"packed"}}
    ours |= dict.fromkeys(["TABLE", "VIEW"], definitions.relation_names())
    statements = connection.extract_statements((exported / "schema.sql").read_text(encoding="utf-8"))
    return [
        Belonging(found["kind"], found["name"], statement.query.strip())
        for statement in statements
        if (found := CREATE.match(statement.query))
        and found["name"].replace('"', "") not in ours.get(found["kind"], ())
    ]


def check_no_added_columns(connection: DuckDBPyConnection) -> None:
    """The tables that are counted afresh have no place for a column of the user's."""
    added = connection.execute(
        """
        WITH columns AS (
            SELECT database_name, schema_name, table_name, column_name FROM duckdb_columns()
            WHERE table_name NOT IN ('documents', 'sentence_metadata')
                AND table_oid IN (SELECT table_oid FROM duckdb_tables())
        ),
        ours AS (FROM columns WHERE database_name = 'corpus')
        SELECT table_name || '.' || column_name
        FROM (FROM columns WHERE database_name = 'old')
        SEMI JOIN ours USING (schema_name, table_name)
        ANTI JOIN ours USING (schema_name, table_name, column_name)
        """
    ).fetchall()
    if added:
        raise PhrasebaseError(
            f"Nothing was changed, because your column {added[0][0]} would be lost. Move it to a table of your own."
        )


def match_documents(steps: Steps, own: list[Belonging]) -> Iterator[str]:
    """For a corpus that is built anew. Columns that no source gives now may be the user's coding, and stay."""
    connection = steps.connection
    given = {name.lower() for table in DESCRIBED for name in own_columns(connection, table)}
    left = [
        (table, name, kind)
        for table in DESCRIBED
        for name, kind in own_columns(connection, f"old.main.{table}").items()
        if name.lower() not in given
    ]
    if left or any(belonging.kind == "TABLE" for belonging in own):
        steps.run("matched")
    for table, name, kind in left:
        (key, pairs), column = DESCRIBED[table], identifier(name)
        known = (
            f"(SELECT kept.{key}, was.{column} AS value FROM old.main.{table} AS was"
            f" LEFT JOIN {pairs} AS kept ON _old_id = was.{key} WHERE was.{column} IS NOT NULL) AS known"
        )
        kept, in_all = steps.value(f"SELECT (count({key}), count(*)) FROM {known}")
        if kept:
            rows = (
                f"INSERT INTO {table} ({key}) SELECT {key} FROM {known} ANTI JOIN {table} USING ({key}) WHERE {key} > 0"
            )
            update = f"UPDATE {table} SET {column} = known.value FROM {known} WHERE known.{key} = {table}.{key}"
            connection.execute(f"ALTER TABLE {table} ADD COLUMN {column} {kind}; {rows}; {update}")
            subcorpora.change(connection, [])
        lost = f"; the text of the other {in_all - kept:,} is gone or changed" * (kept < in_all)
        yield f"Kept {kept:,} values of {name} from the old corpus{lost}."


def old_subcorpora(connection: DuckDBPyConnection) -> list[tuple[str, str]]:
    return connection.execute("SELECT name, condition FROM old.main.subcorpora ORDER BY rowid").fetchall()


def carry_over(connection: DuckDBPyConnection, own: list[Belonging], *, is_anew: bool, renumber: bool) -> list[str]:
    """In a corpus that is built anew, a view or condition may no longer fit. It is then given back in a note."""
    notes: list[str] = []
    waiting = [*own, *(Belonging("subcorpus", name, condition) for name, condition in old_subcorpora(connection))]
    failed: dict[Belonging, str] = {}
    # Each may need another, so those that fail are tried again for as long as any succeeds.
    while waiting:
        failed = {}
        for belonging in waiting:
            try:
                if belonging.kind == "subcorpus":
                    subcorpora.restore(connection, belonging.name, belonging.statement)
                else:
                    connection.execute(belonging.statement)
            except (duckdb.ProgrammingError, duckdb.DataError, PhrasebaseError) as error:
                failed[belonging] = str(error).splitlines()[0]
        waiting = list(failed) if len(failed) < len(waiting) else []
    for belonging, reason in failed.items():
        if not is_anew or belonging.kind == "TABLE":
            raise _misfit(belonging, reason)
        notes.append(
            f"Your {belonging.kind.lower()} {belonging.name} fits no more, and is gone. It was: {belonging.statement}"
        )
    for table in (belonging for belonging in own if belonging.kind == "TABLE"):
        try:
            notes += _copy_rows(connection, table.name, renumber=renumber)
        except duckdb.ConstraintException as error:
            raise _misfit(table, str(error).splitlines()[0]) from error
    for statement in _comments(connection, {belonging.name for belonging in own if belonging not in failed}):
        connection.execute(statement)
    return notes


def _misfit(belonging: Belonging, reason: str) -> PhrasebaseError:
    return PhrasebaseError(
        f"Nothing was changed, because your {belonging.kind.lower()} {belonging.name} would no longer work. Change or"
        f" remove it first. ({reason})"
    )


def _old(name: str) -> str:
    return f"old.{name}" if re.fullmatch(rf"{NAME}\.{NAME}", name) else f"old.main.{name}"


def _copy_rows(connection: DuckDBPyConnection, table: str, *, renumber: bool) -> Iterator[str]:
    kinds = {name: kind for name, kind, *_ in connection.execute(f"DESCRIBE {_old(table)}").fetchall()}
    # An INSERT with no list of columns expects all but the generated ones.
    generated = connection.execute(
        "SELECT column_name FROM duckdb_columns() WHERE database_name = 'old' AND is_generated"
        " AND ? IN (table_name, schema_name || '.' || table_name)",
        [table.replace('"', "")],
    ).fetchall()
    values = {name: f"own.{identifier(name)}" for name in kinds if (name,) not in generated}
    alike = [name for name in values if renumber and name.lower() in RENUMBERED and "INT" in kinds[name]]
    ours = [name for name in alike if name.lower() != "position" or not OF_TOKENS.isdisjoint(map(str.lower, kinds))]
    values |= {name: RENUMBERED[name.lower()].format(values[name]) for name in ours}
    if len(ours) < len(alike):
        yield f"In your table {table}, position is unchanged. If it is a token's, it is out of date."
    connection.execute(
        f"INSERT INTO {table} SELECT {', '.join(values.values())} FROM {_old(table)} AS own ORDER BY own.rowid"
    )
    if ours:
        yield f"In your table {table}, {' and '.join(ours)} followed the new numbering; for lost text it is NULL."


def _comments(connection: DuckDBPyConnection, names: set[str]) -> Iterator[str]:
    plain = {name.replace('"', "") for name in names}
    for kind, schema, table, column, comment in connection.execute(
        """
        SELECT * EXCLUDE (database_name) FROM (
            SELECT database_name, 'TABLE', schema_name, table_name, NULL, comment FROM duckdb_tables()
            UNION ALL SELECT database_name, 'VIEW', schema_name, view_name, NULL, comment FROM duckdb_views()
            UNION ALL SELECT database_name, 'COLUMN', schema_name, table_name, column_name, comment
            FROM duckdb_columns()
        )
        WHERE database_name = 'old' AND comment IS NOT NULL
        """
    ).fetchall():
        if (table if schema == "main" else f"{schema}.{table}") in plain:
            place = ".".join(identifier(part) for part in ("corpus", schema, table, column) if part)
            yield f"COMMENT ON {kind} {place} IS {literal(comment)}"
