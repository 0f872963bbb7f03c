"""From a named query and its arguments to SQL that runs as it stands."""

from collections.abc import Mapping, Sequence

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase import subcorpora
from phrasebase.catalog import Query
from phrasebase.errors import PhrasebaseError, plain_errors, suggest
from phrasebase.search import prepare_search
from phrasebase.sqltext import fill, literal, with_ctes


def prepare(
    connection: DuckDBPyConnection,
    query: Query,
    arguments: Sequence[object],
    options: Mapping[str, object],
    order_by: str | None,
) -> str:
    values = query.values(arguments, options)
    _check(connection, values)
    # Working out the values that follow from others leaves constants, which are easier to read and quicker to plan.
    for name, formula in query.formulas.items():
        if values.get(name) is None:
            ((values[name],),) = connection.execute(f"SELECT {fill(formula, values)}").fetchall()
    ctes = _compile_searches(connection, query, values)
    sql = with_ctes(ctes, query.sql(values, order_by))
    if order_by is not None:
        columns = [row[0] for row in connection.execute(f"DESCRIBE {with_ctes(ctes, query.sql(values))}").fetchall()]
        try:
            connection.execute(f"DESCRIBE FROM query({literal(sql)})")
        except duckdb.Error as error:
            raise PhrasebaseError(
                f'Cannot order by "{order_by}".{suggest(order_by, columns)} The columns are: {", ".join(columns)}.'
            ) from error
    return sql


def _check(connection: DuckDBPyConnection, values: dict[str, object]) -> None:
    """Catch the mistakes that DuckDB would report in its own terms."""
    if isinstance(within := values.get("within"), str):
        values["within"] = subcorpora.checked_condition(connection, within)
    if values.get("regex") and (pattern := values.get("matching")):
        with plain_errors("The pattern is no regular expression"):
            connection.execute(f"SELECT regexp_matches('', {literal(pattern)})")
    if isinstance(shown := values.get("show"), str):
        subcorpora.check_columns(connection, shown.lower().replace(",", " ").split(), "--show")


def _compile_searches(connection: DuckDBPyConnection, query: Query, values: dict[str, object]) -> list[str]:
    """Replace any CQL among the values by the names of CTEs, and return those."""
    ctes = []
    for name, parameter in query.parameters.items():
        is_literal = name == "search" and values.get("literal")
        if parameter.type == "search" and isinstance(search := values[name], str) and not is_literal:
            is_of_words = values.get("search_by") == "word"
            values[name], own = prepare_search(connection, search, name, values.get("within"), is_of_words=is_of_words)
            ctes += own
    return ctes
