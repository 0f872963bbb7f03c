"""The choices that a corpus was built with, which its file records."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from phrasebase.catalog import Parameter, common_parameters
from phrasebase.sqltext import literal

FORMAT_VERSION = 1
NUMERALS = ("keep", "digits", "numbers")


@dataclass(frozen=True)
class Settings:
    floor: int = 3
    max_n: int = 8
    punctuation: str = "break"
    frames: bool = True
    language: str = "en"
    numerals: str = "keep"
    annotate: str | None = None

    def __post_init__(self) -> None:
        common = common_parameters()
        for parameter in (
            Parameter("floor", "integer", required=True, minimum=1),
            Parameter("max_n", "integer", required=True, minimum=1, maximum=common["n"]["maximum"]),
            Parameter("punctuation", required=True, choices=tuple(common["punctuation"]["choices"])),
            Parameter("frames", "flag", required=True),
            Parameter("numerals", required=True, choices=NUMERALS),
        ):
            object.__setattr__(self, parameter.name, parameter.checked(getattr(self, parameter.name)))


def read_settings(connection: DuckDBPyConnection, database: str = "corpus") -> dict[str, Any]:
    rows = connection.execute(f"SELECT name, value FROM {database}.main.settings").fetchall()
    return {name: json.loads(value) for name, value in rows}


def write_settings(connection: DuckDBPyConnection, values: Mapping[str, object]) -> None:
    rows = ", ".join(f"({literal(name)}, {literal(json.dumps(value))})" for name, value in values.items())
    connection.execute(
        f"DELETE FROM main.settings WHERE name IN {literal(list(values))}; INSERT INTO main.settings VALUES {rows}"
    )


def setting_macro(values: Mapping[str, object]) -> str:
    """The settings again as constants, since a query can choose between tables only by a constant."""
    with_defaults = {"first_rare": None, "has_upos": None, **values}  # A file need not have these.
    return f"CREATE MACRO setting(name) AS {literal(with_defaults)}[name];"
