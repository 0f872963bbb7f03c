"""Conditions on metadata, and saving them under names."""

import re

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase import definitions
from phrasebase.errors import PhrasebaseError, all_or_nothing, suggest
from phrasebase.sqltext import identifier, literal, names_in

# The columns that every corpus has in the views metadata and sentences. Its own metadata may not reuse them.
BUILT_IN = frozenset(
    "document_id document source_file source_format source_encoding source_checksum sentence_count token_count"
    " word_count sentence_id starts_paragraph first_position text".split()
)


def saved(connection: DuckDBPyConnection) -> dict[str, str]:
    return dict(connection.execute("SELECT name, condition FROM main.subcorpora ORDER BY rowid").fetchall())


def metadata_columns(connection: DuckDBPyConnection) -> list[str]:
    return [column[0] for column in connection.execute("FROM main.metadata LIMIT 0").description]


def define_metadata_view(connection: DuckDBPyConnection) -> None:
    """Each saved subcorpus becomes a column, so that its name is itself a condition, in any client."""
    named = "".join(
        f", coalesce(({condition}\n), false) AS {identifier(name)}" for name, condition in saved(connection).items()
    )
    connection.execute(
        f"""
        CREATE OR REPLACE VIEW packed.described AS
        SELECT *{named}
        FROM (
            SELECT sentence_id, document_id, COLUMNS(* EXCLUDE (sentence_id, document_id)) AS '_\\0'
            FROM packed.sentences
        )
        JOIN main.documents USING (document_id)
        LEFT JOIN main.sentence_metadata USING (sentence_id);

        CREATE OR REPLACE VIEW main.metadata AS
        SELECT COLUMNS('^[^_].*') FROM packed.described
        """
    )


def checked_condition(
    connection: DuckDBPyConnection, within: str, option: str = "--within", *, may_be_empty: bool = False
) -> str:
    """The condition as SQL, once it is known to make sense and to select some words."""
    condition = identifier(within) if within in saved(connection) else within
    if not within.strip():
        raise PhrasebaseError(f"{option} is empty. Give a condition, or leave it out for the whole corpus.")
    if re.search(r"\b(random|uuid\w*)\s*\(|\busing\s+sample\b", re.sub("'[^']*'", "", within), re.IGNORECASE):
        raise PhrasebaseError(
            f"{option} would select other text each time it is read. For a fixed random half, write:"
            " md5_number(document) % 2 = 0"
        )
    try:
        kinds = connection.execute(
            f"FROM query({literal(f'SELECT ({condition}{chr(10)}) FROM main.metadata LIMIT 0')})"
        ).description
        if [str(kind[1]) for kind in kinds] != ["BOOLEAN"]:
            raise PhrasebaseError(f"{option} needs a condition that is true or false, such as: {within} = 'value'")
        if (
            not may_be_empty
            and not connection.execute(
                f"SELECT 1 FROM subcorpus({literal(condition)}) WHERE word_count > 0 LIMIT 1"
            ).fetchall()
        ):
            raise PhrasebaseError(
                f"The subcorpus is empty: no text meets {option} {within}. Values are case-sensitive;"
                " phrasebase info shows them."
            )
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise PhrasebaseError(_complaint(connection, within, option, str(error))) from error
    return condition


def checked_columns(connection: DuckDBPyConnection, text: str, option: str) -> list[str]:
    """A column may be given by its heading in the sheet, as "CEFR level"."""
    columns = metadata_columns(connection)
    known, names = {column.lower() for column in columns}, []
    for part in text.split(","):
        names += [joined] if (joined := "_".join(re.findall(r"\w+", part.lower()))) in known else names_in(part)
    for name in names or [""]:
        if name not in known:
            raise PhrasebaseError(f'No column "{name}" in {option}.{suggest(name, columns)} {_listing(columns)}')
    return names


def _listing(columns: list[str]) -> str:
    return f"The metadata has: {', '.join(name for name in columns if name == 'document' or name not in BUILT_IN)}."


def _complaint(connection: DuckDBPyConnection, within: str, option: str, error: str) -> str:
    columns = metadata_columns(connection)
    listing = _listing(columns)
    if unknown := re.search(r'Referenced column "(.*?)" (?:was )?not found', error):
        hint = suggest(unknown[1], columns) or f" If it is a value, put it in single quotes: '{unknown[1]}'."
        return f'No column "{unknown[1]}" in {option}.{hint} {listing}'
    reserved = re.search(r'syntax error at or near "(\w+)"', error)
    if reserved and reserved[1].lower() in columns:
        return f'{reserved[1]} is a word of SQL. In {option}, write the column in double quotes: "{reserved[1]}".'
    if re.search("Cannot (compare|mix) values of type", error):
        return (
            f"{option} {within!r} compares values of two types. Text and dates go in single quotes, as in"
            " '1999-12-31', and numbers do not. phrasebase info shows each column's type."
        )
    return f"{option} {within!r} is not a condition that works. {error.splitlines()[0].rstrip('.')}. {listing}"


def save(connection: DuckDBPyConnection, name: str, condition: str, *, replace: bool) -> None:
    existing = saved(connection)
    if name in existing and not replace:
        raise PhrasebaseError(
            f'The subcorpus "{name}" exists already, as {existing[name]}. Add --replace to change it.'
        )
    if not re.fullmatch(r"(?!_)\w[\w-]*", name):
        raise PhrasebaseError(f'"{name}" cannot name a subcorpus. Use letters, digits and, after the first, _ and -.')
    if name not in existing and name.lower() in map(str.lower, metadata_columns(connection)):
        raise PhrasebaseError(f'"{name}" is taken by a column of the metadata. Choose another name.')
    values = literal(name), literal(checked_condition(connection, condition, "the condition"))
    change(
        connection,
        [
            "UPDATE main.subcorpora SET condition = {1} WHERE name = {0}".format(*values)
            if name in existing
            else "INSERT INTO main.subcorpora VALUES ({}, {})".format(*values)
        ],
    )


def restore(connection: DuckDBPyConnection, name: str, condition: str) -> None:
    """Save a condition that an earlier file had, even if no text meets it now."""
    if name.lower() in map(str.lower, metadata_columns(connection)):
        raise PhrasebaseError("A column of the metadata has its name.")
    change(connection, [f"INSERT INTO main.subcorpora VALUES ({literal(name)}, {literal(condition)})"])


def remove(connection: DuckDBPyConnection, name: str) -> None:
    existing = saved(connection)
    if name not in existing:
        raise PhrasebaseError(f'There is no saved subcorpus "{name}".{suggest(name, existing)}')
    change(connection, [f"DELETE FROM main.subcorpora WHERE name = {literal(name)}"])


def change(connection: DuckDBPyConnection, statements: list[str]) -> None:
    """Change the saved conditions or the metadata, provided that all the conditions still work."""
    with all_or_nothing(connection):
        for statement in statements:
            connection.execute(statement)
        try:
            define_metadata_view(connection)
            for name in saved(connection):
                connection.execute(f"SELECT max({identifier(name)}) FROM main.metadata").fetchall()
        except (duckdb.BinderException, duckdb.ConversionException) as error:
            raise PhrasebaseError(
                "Nothing was changed, because a saved subcorpus would no longer work. It may only use the metadata,"
                f" and the subcorpora that were saved before it. {str(error).splitlines()[0]}"
            ) from error
        definitions.comment(connection, "documents", "sentence_metadata", "sentences", "metadata", "packed.described")
