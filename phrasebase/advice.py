"""A word of advice before DuckDB's own message, for the slips that beginners make in SQL."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase.errors import PhrasebaseError, plain_errors, suggest
from phrasebase.relations import relations


@contextmanager
def with_advice(connection: DuckDBPyConnection, sql: str) -> Iterator[None]:
    """Like plain_errors, around a user's own SQL."""
    with plain_errors():
        try:
            yield
        except (duckdb.ParserException, duckdb.BinderException) as error:
            with suppress(duckdb.Error):  # The failure may have ended a transaction.
                if advice := _advice(connection, sql, str(error)):
                    # ANY_VALUE would turn the error into a wrong answer.
                    message = re.sub(r"\n.*\bANY_VALUE\b.*", "", str(error))
                    raise PhrasebaseError(f"{advice}\n{message}") from error
            raise


def _advice(connection: DuckDBPyConnection, sql: str, error: str) -> str:
    if re.search("[‘’“”]", re.sub("'[^']*'|--.*", "", sql)):
        return "There are curly quotation marks in this, as from a word processor. SQL needs straight ones: 'text'."
    if ungrouped := re.search(r'column "(.+?)" must appear in the GROUP BY', error):
        return f"To get a row for each {ungrouped[1]}, add it to GROUP BY."
    if unknown := re.search(r'Referenced column "(.+?)" (?:was )?not found', error):
        name, mentioned = unknown[1], set(re.findall(r"\w+", sql.lower()))
        known = sorted(relations(connection), key=lambda relation: relation.table in ("documents", "tokens", "words"))
        tables = {column: relation.full_name for relation in known for column in relation.columns}
        at_hand = [column for relation in known if relation.table in mentioned for column in relation.columns]
        if f'"{name}"' not in sql and name not in at_hand and (hint := suggest(name, at_hand)) and name not in tables:
            return f"There is no column {name}.{hint}"
        if name.lower() in tables and name.lower() not in at_hand:
            return f"{name} is no column here, but {tables[name.lower()]} has one. Join that table."
        if name not in at_hand:
            return f"There is no column {name}. If it is text, put it in single quotes: '{name}'."
    return ""
