"""The few functions that SQL cannot say. Registering them imports NumPy, so it waits until one is wanted."""

import re
from collections.abc import Callable

from duckdb import DuckDBPyConnection
from duckdb.func import FunctionNullHandling

from phrasebase.sqltext import read_sql
from phrasebase.udfs.significance import chi_square_p, fisher, margin_of_error, normal_p

FUNCTIONS: dict[Callable[..., float | None], list[str]] = {
    fisher: ["BIGINT"] * 4,
    chi_square_p: ["DOUBLE"],
    normal_p: ["DOUBLE"],
    margin_of_error: ["DOUBLE"] * 2,
}


def are_mentioned(sql: str) -> bool:
    names = [function.__name__ for function in FUNCTIONS]
    return bool(re.search("|".join([*names, "bigram_tests", "keywords"]), sql, re.IGNORECASE))


def register(connection: DuckDBPyConnection) -> None:
    for function, parameters in FUNCTIONS.items():
        connection.create_function(
            function.__name__,
            function,
            [connection.sqltype(name) for name in parameters],
            connection.sqltype("DOUBLE"),
            null_handling=FunctionNullHandling.SPECIAL,
        )
    connection.execute(read_sql("udfs/views"))
