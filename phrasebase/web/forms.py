"""From a query's parameters to a form, and from a filled form to arguments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from phrasebase.catalog import TYPES, Parameter, Query
from phrasebase.corpus import Corpus
from phrasebase.errors import PhrasebaseError
from phrasebase.sqltext import identifier, literal
from phrasebase.subcorpora import BUILT_IN
from phrasebase.web.exchange import Request

MOST_VALUES = 200
USUAL = ("n", "matching", "by")
NOT_HERE = ("page", "reference_size")  # Paging is the site's; a frequency list would be a file.
LABELS = {"n": "Length", "by": "Group by", "top": "Rows", "over": "Over the column", "text": "Text to place"}


@dataclass(frozen=True)
class Facet:
    """A column of metadata, as something to pick from."""

    name: str
    type: str
    values: Sequence[str]  # Empty if there are too many.
    lowest: str
    highest: str

    @property
    def is_ordered(self) -> bool:
        return self.type not in ("VARCHAR", "BOOLEAN")


def facets(corpus: Corpus) -> Iterator[Facet]:
    for table in ("documents", "sentence_metadata"):
        for name, kind, *_ in corpus.sql(f"DESCRIBE main.{table}"):
            if name not in BUILT_IN:
                ((values, lowest, highest),) = corpus.sql(
                    f"SELECT min(value, {MOST_VALUES + 1})::VARCHAR[], min(value)::VARCHAR, max(value)::VARCHAR"
                    f" FROM (SELECT DISTINCT {identifier(name)} AS value FROM main.{table})"
                )
                is_listed = values and len(values) <= MOST_VALUES and max(map(len, values)) < 100
                if values:
                    yield Facet(name, kind, values if is_listed else (), lowest, highest)


def name_in_sql(name: str) -> str:
    """In quotes only where it might need them, for those who read the SQL."""
    return (
        name
        if name in ("year", "date", "party", "genre", "president", "author", "folder", "speaker")
        else identifier(name)
    )


def condition(request: Request, side: str, known: Sequence[Facet], saved: Sequence[str]) -> str | None:
    """What was picked for one side, as SQL."""
    parts = [identifier(name) for name in request.all(f"{side}.") if name in saved]
    for facet in known:
        column, field = name_in_sql(facet.name), f"{side}.{facet.name}"
        if values := [_value(facet, value) for value in request.all(field)]:
            parts.append(f"{column} = {values[0]}" if len(values) == 1 else f"{column} IN ({', '.join(values)})")
        for end, operator in (("from", ">="), ("to", "<=")):
            parts += [f"{column} {operator} {_value(facet, value, end)}" for value in request.all(f"{field}.{end}")]
        parts += [f"contains(lower({column}), {literal(value.lower())})" for value in request.all(f"{field}.has")]
    if typed := request.get(side):
        parts.append(identifier(typed) if typed in saved and parts else closed(typed) if parts else typed)
    return " AND ".join(parts) or None


def _value(facet: Facet, value: str, end: str = "") -> str:
    """A bare year bounds a date at its first or last day."""
    typed = value.strip().replace(",", ".") if facet.is_ordered else value
    if facet.type in ("BIGINT", "DOUBLE") and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", typed):
        return typed
    is_year = facet.type in ("DATE", "TIMESTAMP") and re.fullmatch("[0-9]{4}", typed)
    return literal(typed + ("-12-31" if end == "to" else "-01-01") if is_year else typed)


def closed(condition: str) -> str:
    """In parentheses, which a comment at its end must not swallow."""
    return f"({condition}\n)" if "--" in condition else f"({condition})"


def rest(condition: str) -> str:
    return f"{closed(condition)} IS NOT TRUE"


def is_side(parameter: Parameter) -> bool:
    return parameter.name == "within" or parameter.type in ("reference", "texts")


def fields(query: Query) -> tuple[list[Parameter], list[Parameter], list[Parameter]]:
    """Those that are always shown, the subcorpora, and those that are folded away."""
    offered = [parameter for parameter in query.parameters.values() if parameter.name not in NOT_HERE]
    sides = list(filter(is_side, offered))
    usual = [p for p in offered if p not in sides and (p.positional or p.name in (query.usual or USUAL))]
    return usual, sides, [p for p in offered if p not in usual and p not in sides]


def arguments(query: Query, request: Request, known: Sequence[Facet], saved: Sequence[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for name, parameter in query.parameters.items():
        value = ", ".join(request.all(name)) if parameter.type == "columns" else request.get(name)
        if is_side(parameter):
            given[name] = condition(request, name, known, saved)
        elif value and name not in NOT_HERE:
            try:
                given[name] = value != "0" if parameter.type == "flag" else TYPES[parameter.type](value)
            except ValueError:
                raise PhrasebaseError(f'{label(name)} must be {parameter.allowed}, not "{value}".') from None
    return {
        name: value for name, value in given.items() if value is not None and value != query.parameters[name].default
    }


def label(name: str) -> str:
    return LABELS.get(name) or name.replace("_", " ").capitalize()


def in_plain_words(message: str) -> str:
    """Options are called by their labels here."""
    message = re.sub(r"; phrasebase info shows them| phrasebase info shows each column's type\.", "", message)
    if slip := re.search(
        r"""Could not convert string ('.*?') to|invalid (?:date|timestamp) field format: (".*?")""", message
    ):
        return f"In the subcorpus, {slip[1] or slip[2]} is not a number, or a date such as 1999-12-31."
    message = message.replace(", with commas between them", "").replace("; 0 gives all", "")
    message = message.replace(", another subcorpus, another corpus or a frequency list", " or with another")
    message = message.replace("--within", "the subcorpus").replace("--against", "the reference")
    return re.sub(r"(?<![\w-])--([a-z][a-z-]*)", lambda option: f"“{label(option[1].replace('-', '_'))}”", message)
