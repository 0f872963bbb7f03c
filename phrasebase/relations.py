"""The tables and views of a corpus, with their columns and comments."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from phrasebase.errors import PhrasebaseError
from phrasebase.sqltext import identifier

INTERNAL = ("packed_codebook", "packed_postings", "packed_described")  # Only DuckDB's macros have a use for them.
RELATIONS = """
SELECT
    schema_name,
    table_name,
    is_view,
    about,
    list(column_name ORDER BY column_index),
    list(data_type ORDER BY column_index),
    list(comment ORDER BY column_index)
FROM duckdb_columns()
JOIN (
    SELECT table_oid, false AS is_view, comment AS about FROM duckdb_tables()
    UNION ALL
    SELECT view_oid, true, comment FROM duckdb_views()
) USING (table_oid)
WHERE database_name = current_database()
GROUP BY schema_name, table_name, is_view, about
ORDER BY is_view, schema_name, table_name
"""


@dataclass(frozen=True)
class Relation:
    schema: str
    table: str
    is_view: bool
    comment: str | None
    columns: list[str]
    types: list[str]
    comments: list[str | None]

    @property
    def full_name(self) -> str:
        return self.table if self.schema == "main" else f"{self.schema}.{self.table}"

    @property
    def name(self) -> str:
        """In the export, where all share one schema or folder."""
        return (self.table if self.schema == "main" else f"{self.schema}_{self.table}").lower()

    @property
    def source(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.table)}"


def relations(connection: DuckDBPyConnection) -> list[Relation]:
    return [Relation(*row) for row in connection.execute(RELATIONS).fetchall()]


def exported(connection: DuckDBPyConnection) -> list[Relation]:
    found: dict[str, Relation] = {}
    for relation in relations(connection):
        if (other := found.setdefault(relation.name, relation)) is not relation:
            raise PhrasebaseError(f"{other.source} and {relation.source} would both be {relation.name}. Rename yours.")
    return [relation for name, relation in found.items() if name not in INTERNAL]
