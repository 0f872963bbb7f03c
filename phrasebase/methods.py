"""A note on how a result was got, for the methods section of a paper."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from phrasebase import subcorpora
from phrasebase.definitions import glossary
from phrasebase.overview import sizes
from phrasebase.settings import read_settings
from phrasebase.sqltext import literal


def describe(
    connection: DuckDBPyConnection, name: str, query: str, values: Mapping[str, Any], columns: Sequence[str], sql: str
) -> Iterator[tuple[str, str]]:
    """Pairs of a label and its text. The values are those that the query ran with, worked-out ones included."""
    from importlib.metadata import version

    settings, whole = read_settings(connection), sizes(connection)
    yield "program", f"phrasebase {version('phrasebase')}"
    yield "corpus", f"{name}: {whole['documents']:,} documents, {whole['words']:,} words, {whole['tokens']:,} tokens"
    yield (
        "built with",
        ", ".join(
            f"{key} {settings[key]}" for key in ("language", "numerals", "annotate", "tagged_by") if settings.get(key)
        ),
    )
    rules = next(
        (value for key in ("context_rules", "rules", "search_rules") if isinstance(value := values.get(key), dict)), {}
    )
    size = f"size_of(token_count, word_count, {literal(rules)})" if rules else "word_count"
    saved = {
        spelling: condition for key, condition in subcorpora.saved(connection).items() for spelling in (key, f'"{key}"')
    }
    own = "target" if "target" in values else "subcorpus"
    sides = {own: values.get("target", values.get("within"))}
    sides |= {name: values[name] for name in ("reference", "text") if values.get(name)}
    for label, condition in sides.items():
        if str(condition).startswith("table:"):
            ((words,),) = connection.execute(
                f"SELECT any_value(size) FROM query_table({literal(condition[6:])})"
            ).fetchall()
            yield label, f"from a file: N = {words:,}"
        else:
            ((documents, words),) = connection.execute(
                f"SELECT count(DISTINCT document_id), sum({size}) FROM subcorpus({literal(condition)})"
            ).fetchall()
            meaning = " ".join(str(saved.get(str(condition), condition or "the whole corpus")).split())
            yield label, f"{meaning}: {documents:,} documents, N = {words:,}"
    if values.get("as_choices"):
        yield "sizes", "not N, but each side's total of these items; so a rate is per million of those, not of words"
    if rules:
        case = "case-sensitive" if rules["case_sensitive"] else "folded"
        yield "rules", f"{rules['attribute']}, {case}, punctuation {rules['punctuation']}, within sentences"
    if chosen := values.get("chosen"):
        yield "options", str(chosen)
    meanings = glossary()["columns"]
    for column in columns:
        key = str("chains" if values.get("chains") else values.get("measure", column)) if column == "score" else column
        if formula := glossary()["formulas"].get(f"{query}.{key}") or glossary()["formulas"].get(key):
            yield column, formula
        elif key in meanings:
            yield column, meanings[key]
    yield from (("note", note) for note in values.get("notes", ()))
    yield "SQL", sql
