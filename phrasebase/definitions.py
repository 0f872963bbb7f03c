"""Storing the macros, views and comments in a corpus, so that it works without Phrasebase."""

import functools
import graphlib
import re
import tomllib
import zlib
from collections.abc import Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from phrasebase.catalog import find_query, query_names
from phrasebase.relations import relations
from phrasebase.settings import read_settings, setting_macro, write_settings
from phrasebase.sqltext import PACKAGE, identifier, literal, read_sql

CREATE = re.compile(r'^CREATE (MACRO|VIEW) ("[^"]+"|\w+)', re.MULTILINE)
MACRO = re.compile(r"^CREATE MACRO (\w+)(\(.*?\)) AS(?: TABLE)?\s(.*?);$", re.MULTILINE | re.DOTALL)
MACRO_FILES = ("sql/counting/*.sql", "sql/measures/*.sql", "sql/search/*.sql")
CALL = re.compile(r"(\w+)\(")


def _files(*patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in sorted(PACKAGE.glob(pattern))]


@functools.cache
def fingerprint() -> int:
    """Changes whenever the stored SQL does, which tells that a file holds another release's."""
    files = _files("schema/*.*", *MACRO_FILES, "sql/queries/*.*")
    return zlib.crc32(b"".join(path.read_bytes().replace(b"\r", b"") for path in files))


@functools.cache
def glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads((PACKAGE / "schema" / "glossary.toml").read_text(encoding="utf-8"))


def scripts() -> Iterator[str]:
    """The files of definitions, each after those whose macros it calls."""
    files = _files(*MACRO_FILES, "schema/views.sql")
    texts = [path.read_text(encoding="utf-8") for path in files]
    home = {name: script for script in texts for _, name in CREATE.findall(script)}
    needs = {
        script: [home[name] for name in CALL.findall(script) if home.get(name, script) is not script]
        for script in texts
    }
    yield from graphlib.TopologicalSorter(needs).static_order()
    yield from (find_query(name).macro() for name in query_names())


def macro_names() -> set[str]:
    return {"setting", *(name.strip('"') for script in scripts() for _, name in CREATE.findall(script))}


def relation_names() -> set[str]:
    """Our own tables and views."""
    udf_views = (name for _, name in CREATE.findall(read_sql("udfs/views").replace("TEMP ", "")))
    return {*glossary()["tables"], *udf_views}


def create(connection: DuckDBPyConnection, script: str, *, temporary: bool = False) -> None:
    connection.execute(CREATE.sub(rf"CREATE OR REPLACE {'TEMP ' * temporary}\1 \2", script))


def install_folding(connection: DuckDBPyConnection) -> None:
    """Define only what loading needs. The rest depends on what the texts turn out to hold."""
    create(connection, setting_macro(read_settings(connection)) + "\n" + read_sql("sql/counting/forms"))


def install(connection: DuckDBPyConnection, *, temporary: bool = False) -> None:
    """Define this release's macros and views: in the file, or only for this connection."""
    create(connection, setting_macro(read_settings(connection)), temporary=temporary)
    for script in scripts():
        create(connection, script, temporary=temporary)
    if not temporary:
        write_settings(connection, {"definitions": fingerprint()})


def comment(connection: DuckDBPyConnection, *only: str) -> None:
    """Put the glossary's comments on our tables and their columns, or on some of them."""
    tables, columns = glossary()["tables"], glossary()["columns"]
    statements = []
    for relation in relations(connection):
        if (table := relation.full_name) in (only or tables):
            statements.append(
                f"COMMENT ON {'VIEW' if relation.is_view else 'TABLE'} {table} IS {literal(tables[table])}"
            )
            for name in relation.columns:
                text = (
                    columns.get(f"{table}.{name}") or columns.get(name.lstrip("_")) or "Metadata of this corpus's own."
                )
                statements.append(f"COMMENT ON COLUMN {table}.{identifier(name)} IS {literal(text)}")
    if not only:
        statements += [
            f"COMMENT ON MACRO TABLE {name} IS {literal(find_query(name).summary)}" for name in query_names()
        ]
    connection.execute(";\n".join(statements))
