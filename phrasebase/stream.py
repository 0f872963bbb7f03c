"""Rows on their way from a query to an output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Stream:
    """Rows that arrive in batches, and can be read once."""

    columns: Sequence[str]
    batches: Iterator[Sequence[Row]]
    types: Sequence[str] = ()  # In SQL.
    methods: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()
    sql: str = ""
    top: int | None = None  # Where a named query may have been cut off.

    @property
    def is_receipt(self) -> bool:
        """Whether it only says that a statement was carried out."""
        return list(self.columns) in (["Count"], ["Success"], [])
