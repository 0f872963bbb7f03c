"""From a named query and its arguments to SQL that runs as it stands."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase import references, subcorpora
from phrasebase.catalog import Query
from phrasebase.errors import PhrasebaseError, plain_errors, suggest
from phrasebase.search import prepare_search
from phrasebase.sqltext import fill, literal, with_ctes

ONE_PHRASE = "That is one phrase with a choice of words. Between whole phrases, put spaces around the bar: a | b c"


def prepare(
    connection: DuckDBPyConnection,
    query: Query,
    arguments: Sequence[object],
    options: Mapping[str, object],
    order_by: str | None,
    reads_files: bool,
) -> tuple[str, dict[str, object]]:
    """The SQL, and the values in it. Among those, chosen describes the arguments as they were given."""
    values = query.values(arguments, options)
    typed = dict(values)
    _check(connection, query, values)
    reference_file = _reference_file(connection, query, values, reads_files)
    # Working out the values that follow from others leaves constants, which are easier to read and quicker to plan.
    for name, formula in query.formulas.items():
        if name in query.null_without and values[query.null_without[name]] is None:
            values[name] = None
        elif values.get(name) is None:
            ((values[name],),) = connection.execute(f"SELECT {fill(formula, values)}").fetchall()
    shown = {name: values[name] if typed[name] is None else typed[name] for name in query.parameters}
    values["chosen"] = ", ".join(
        f"{name} = {value}" for name, value in shown.items() if value is not None and value is not False
    )
    ctes, notes = _compile_searches(connection, query, values, reads_files)
    values["notes"] = notes + (references.bring_in(connection, *reference_file, values) if reference_file else [])
    sql = with_ctes(ctes, query.sql(values, order_by))
    if order_by is not None:
        columns = [row[0] for row in connection.execute(f"DESCRIBE {with_ctes(ctes, query.sql(values))}").fetchall()]
        try:
            connection.execute(f"DESCRIBE FROM query({literal(sql)})").fetchall()
        except duckdb.Error as error:
            raise PhrasebaseError(
                f'Cannot order by "{order_by}".{suggest(order_by, columns)} The columns are: {", ".join(columns)}.'
            ) from error
    return sql, values


def _check(connection: DuckDBPyConnection, query: Query, values: dict[str, object]) -> None:
    """Catch the mistakes that DuckDB would report in its own terms."""
    if isinstance(within := values.get("within"), str):
        values["within"] = subcorpora.checked_condition(connection, within)
    if values.get("regex") and (pattern := values.get("matching")):
        with plain_errors("The pattern is no regular expression"):
            connection.execute(f"SELECT regexp_matches('', {literal(pattern)})")
    for name, parameter in query.parameters.items():
        if parameter.type == "columns" and isinstance(names := values[name], str):
            option = name.upper() if parameter.positional else f"--{name}"
            values[name] = ", ".join(subcorpora.checked_columns(connection, names, option))


def _reference_file(
    connection: DuckDBPyConnection, query: Query, values: dict[str, object], reads_files: bool
) -> tuple[Path, str] | None:
    """Settle what the other side is. For a file, return its path and type, and leave its table's name in its place."""
    parameter = next((p for p in query.parameters.values() if p.type in ("reference", "texts")), None)
    if parameter is None:
        return None
    name = parameter.name
    other, within = values[name], values.get("within")
    if reads_files and isinstance(other, str) and other not in subcorpora.saved(connection):
        # Unlike Path, os.path does not mind a condition that is too long to be a file's name.
        path = os.path.expanduser(other)  # noqa: PTH111
        if (os.path.exists if parameter.type == "texts" else os.path.isfile)(path):
            values[name] = f"table:{references.TABLE}"
            return Path(path), parameter.type
        if re.search(r"\.(duckdb|[ct]sv|txt|conllu|xlsx|docx|pdf)$", other, re.IGNORECASE):
            raise PhrasebaseError(f"{other} does not exist. Check the spelling, and the folder that you are in.")
    if values.get("reference_size"):
        raise PhrasebaseError("--reference-size is only for a frequency list.")
    if (
        parameter.type == "texts"
        and re.fullmatch(r"[^\W\d]+([ ,.]+[^\W\d]+){3,}\W*", str(other))
        and not re.search(r"(?i) (or|not|is) ", str(other))
    ):
        raise PhrasebaseError("Name a file or a subcorpus. To try a text of your own, save it in a file first.")
    if isinstance(other, str):
        values[name] = subcorpora.checked_condition(
            connection, other, name.upper() if parameter.positional else f"--{name}"
        )
    if (other is None) != (within is None):
        rest = f"FROM subcorpus(all_but({literal(within or values[name])})) WHERE word_count > 0 LIMIT 1"
        if not connection.execute(rest).fetchall():
            raise PhrasebaseError("That subcorpus is the whole corpus, so there is no rest to compare it with.")
    return None


def _compile_searches(
    connection: DuckDBPyConnection, query: Query, values: dict[str, object], reads_files: bool
) -> tuple[list[str], list[str]]:
    """Replace any CQL among the values by the names of CTEs, and return those; and notes."""
    ctes, notes = [], []
    within = None if "against" in values else values.get("within")
    for name, parameter in query.parameters.items():
        is_literal = name == "search" and values.get("literal")
        if parameter.type == "search" and isinstance(search := values[name], str) and not is_literal:
            is_of_words = values.get("search_by", values.get("attribute")) == "word"
            values[name], own = prepare_search(
                connection, search, name, within, is_of_words=is_of_words, reads_files=reads_files
            )
            ctes += own
            notes += [ONE_PHRASE] * bool(
                re.search(r"\w\|\w+( \w+)+\|\w|\w\|\w+\|\w+ \w+$", search) and not own and " | " not in search
            )
    return ctes, notes
