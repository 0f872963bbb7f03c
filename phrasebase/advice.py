"""A word of advice before DuckDB's own message, for the slips that beginners make in SQL."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase.errors import PhrasebaseError, plain_errors, suggest

COLUMNS = """
SELECT column_name, list(table_name ORDER BY table_name NOT IN ('documents', 'tokens'), table_name)
FROM duckdb_columns()
WHERE database_name = 'corpus' AND schema_name = 'main'
GROUP BY column_name
"""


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
    if re.search("[‘’“”]", re.sub("'[^']*'", "", sql)):
        return "There are curly quotation marks in this, as from a word processor. SQL needs straight ones: 'text'."
    if ungrouped := re.search(r'column "(.+?)" must appear in the GROUP BY', error):
        return f"To get a row for each {ungrouped[1]}, add it to GROUP BY."
    if unknown := re.search(r'Referenced column "(.+?)" (?:was )?not found', error):
        name, tables = unknown[1], dict(connection.execute(COLUMNS).fetchall())
        mentioned = set(re.findall(r"\w+", sql.lower()))
        at_hand = [column for column, own in tables.items() if not mentioned.isdisjoint(own)]
        if f'"{name}"' not in sql and name not in at_hand and (hint := suggest(name, at_hand)) and name not in tables:
            return f"There is no column {name}.{hint}"
        if name.lower() in tables and name.lower() not in at_hand:
            return f"{name} is no column here, but {tables[name.lower()][0]} has one. Join that table."
        if name not in at_hand:
            return f"There is no column {name}. If it is text, put it in single quotes: '{name}'."
    return ""
