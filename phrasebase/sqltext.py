"""Reading our SQL files, and putting values into SQL so that they stay values."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from phrasebase.errors import PhrasebaseError

PACKAGE = Path(__file__).parent

# Strings, quoted names and comments are matched only so that a dollar sign in them is passed over.
PARAMETER = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|\$(?P<name>[a-z_][a-z_0-9]*)""", re.DOTALL)


class Sql(str):
    """Text that is already SQL, and is not to be quoted."""


def read_sql(name: str) -> str:
    return (PACKAGE / f"{name}.sql").read_text(encoding="utf-8")


def names_in(text: str) -> list[str]:
    """The column names in an option such as --by."""
    return text.lower().replace(",", " ").split()


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: object) -> str:
    match value:
        case Sql():
            return value
        case None:
            return "NULL"
        case bool():
            return str(value).lower()
        case int() | float():
            return f"({value!r})" if value < 0 else repr(value)
        case dict():
            return "{" + ", ".join(f"{literal(key)}: {literal(field)}" for key, field in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(literal, value)) + "]"
    text = str(value)
    if re.search("[\0\ud800-\udfff]", text):
        raise PhrasebaseError(f"{text!a} is not valid text. Check the encoding of your terminal.")
    return "'" + text.replace("'", "''") + "'"


def parameters_in(sql: str) -> list[str]:
    """The $names in a statement, in order of first mention."""
    return list(dict.fromkeys(found["name"] for found in PARAMETER.finditer(sql) if found["name"]))


def substitute(sql: str, replacement: Callable[[str], str]) -> str:
    return PARAMETER.sub(lambda found: replacement(found["name"]) if found["name"] else found[0], sql)


def fill(sql: str, values: Mapping[str, object]) -> str:
    """Write the values in as constants, which lets DuckDB drop the branches that they rule out."""
    return substitute(sql, lambda name: literal(values[name]))


def with_ctes(ctes: Sequence[str], select: str) -> str:
    if not ctes:
        return select
    joined = ",\n".join(ctes)
    return (
        f"WITH {joined},\n{select[5:]}"
        if re.match(r"WITH (?!RECURSIVE)", select)
        else f"WITH {joined}\nFROM (\n{select}\n)"
    )
