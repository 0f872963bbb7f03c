"""A trained model is a schema in the corpus file. Its tables hold text and no ids, so it fits any corpus."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from phrasebase import database
from phrasebase.corpus import PathName
from phrasebase.errors import PhrasebaseError, all_or_nothing
from phrasebase.models.job import Job
from phrasebase.result import Result
from phrasebase.sqltext import identifier, literal

TAKEN = "corpus information_schema main memory model old packed pg_catalog scratch skeleton source system temp".split()
TABLES = "SELECT table_name FROM duckdb_tables() WHERE database_name = $home AND lower(schema_name) = $name"


def tables_of(job: Job, name: str, home: str = "corpus") -> set[str]:
    return {table for (table,) in job.sql(TABLES, home=home, name=name)}


def checked_name(job: Job, name: str | None) -> str:
    name = (name or job.model.name).lower()
    if name in TAKEN or not re.fullmatch(r"[^\W\d]\w*", name):
        raise PhrasebaseError(f'"{name}" cannot name a model. Choose another word, of letters, digits and _.')
    return name


def stored_settings(job: Job, name: str, home: str = "corpus") -> dict[str, Any] | None:
    """The options that the model of this name was trained with, if there is one."""
    tables = tables_of(job, name, home)
    if not tables - {"results"}:
        return None
    if not {"settings", "training_documents"} <= tables:
        raise PhrasebaseError(f"The schema {name} holds tables of your own. Give the model another name with --as.")
    settings = {key: json.loads(value) for key, value in job.sql(f"FROM {home}.{identifier(name)}.settings")}
    if (kind := settings.pop("model")) != job.model.name:
        raise PhrasebaseError(f"{name} is a model of the kind {kind}, not {job.model.name}.")
    return settings


def _attach_source(job: Job, source: Path | None) -> str:
    """The name of the database that holds the model: this corpus, or another."""
    if source is None or (source.exists() and source.samefile(job.corpus.path)):
        return "corpus"
    theirs = database.attach_corpus(job.connection, source, "source", write=False)
    if theirs["numerals"] != job.corpus.settings["numerals"]:
        raise PhrasebaseError(f"{source} was built with --numerals {theirs['numerals']}. Build both corpora alike.")
    return "source"


def load(job: Job, name: str, source: PathName | None) -> dict[str, Any]:
    """Put a stored model in force, and return its options."""
    home = _attach_source(job, None if source is None else Path(source).expanduser())
    settings = stored_settings(job, name, home)
    if settings is None:
        named = f" --as {name}" * (name != job.model.name)
        raise PhrasebaseError(
            f"{source or job.corpus.path} has no model {name}. Make it with: phrasebase model train DB"
            f" {job.model.name}{named}; or name a corpus that has it with --from."
        )
    for table in job.model.tables:
        job.sql(f"CREATE VIEW model.{table} AS FROM {home}.{identifier(name)}.{table}")
    return settings


def keep_results(job: Job, name: str) -> None:
    table = f"corpus.{identifier(name)}.results"
    job.sql(
        f"CREATE SCHEMA IF NOT EXISTS corpus.{identifier(name)};"
        f" CREATE OR REPLACE TABLE {table} AS FROM scratch.results;"
        f" COMMENT ON TABLE {table} IS 'What the model gave when it was applied to this corpus.'"
    )
    job.notes.append(f"All the rows are now the table {name}.results.")


def store(job: Job, name: str, settings: Mapping[str, object]) -> Result:
    """Copy the tables that training made into the corpus, all or none, and describe them."""
    job.run("record")
    job.append("model.settings", [(k, json.dumps(v)) for k, v in {"model": job.model.name, **settings}.items()])
    schema = f"corpus.{identifier(name)}"
    statements = [f"CREATE SCHEMA IF NOT EXISTS {schema}"]
    for table, comments in job.model.tables.items():
        statements.append(f"CREATE OR REPLACE TABLE {schema}.{table} AS FROM model.{table}")
        statements += [
            f"COMMENT ON TABLE {schema}.{table} IS {literal(text)}"
            if column == "about"
            else f"COMMENT ON COLUMN {schema}.{table}.{identifier(column)} IS {literal(text)}"
            for column, text in comments.items()
        ]
    with all_or_nothing(job.connection):
        job.sql(";\n".join(statements))
    rows = [
        (f"{name}.{table}", job.sql(f"SELECT count(*) FROM model.{table}")[0][0], comments["about"])
        for table, comments in job.model.tables.items()
    ]
    return Result(("table", "rows", "about"), rows, "", ["VARCHAR", "BIGINT", "VARCHAR"], notes=job.notes)
