"""Searches in CQL. The rest of the search language is SQL, in sql/search."""

import re
from collections.abc import Mapping
from typing import Any

# As in sql/search/plain.sql, which refuses what this takes.
LOOKS_LIKE_CQL = re.compile(r'!?[(\s]*(\[|".|<s>|\w+:\[|@\[)')
# An ampersand between spaces joins two searches, unless it is inside a token's brackets or quotes.
PIECE = re.compile(r"""\[(?:"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|[^\]])*\]?|"(?:\\.|[^"])*"|\\.|(?P<joint>\s+&\s+)""")


def without_cql(search: str, name: str, within: object, settings: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The search with each part in CQL replaced by the name of a table of hits, and the CTEs that define those."""
    joints = [piece.span() for piece in PIECE.finditer(search) if piece["joint"]]
    bounds = zip([0, *(end for _, end in joints)], [*(start for start, _ in joints), len(search)], strict=True)
    parts, ctes = [], []
    for number, part in enumerate(search[start:end].strip() for start, end in bounds):
        if LOOKS_LIKE_CQL.match(part):
            from phrasebase.search.cql import compile_cql  # It imports sqlglot.

            negation = "!" if number and part.startswith("!") else ""
            ctes += compile_cql(part.removeprefix(negation), f"{name}_{number + 1}", within, settings)
            part = f"{negation}table:{name}_{number + 1}"
        parts.append(part)
    return (" & ".join(parts) if ctes else search), ctes
