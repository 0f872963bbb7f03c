"""What a search needs before SQL can run it: CQL compiled, and words cut as the corpus has them."""

import re
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase.errors import PhrasebaseError
from phrasebase.sqltext import literal

STRING = r""""(?:\\.|""|[^"\\])*+"|'(?:\\.|''|[^'\\])*+'"""
# An ampersand between spaces joins two searches, unless it is inside a token's brackets or quotes.
PIECE = re.compile(rf"""\[(?:{STRING}|[^\]])*+\]?|"(?:\\.|[^"\\])*+"|\\.|(?P<joint>\s+&\s+)""")
# Ever finer places at which a tokeniser may have cut a word.
CUTS = [
    r"(-{2,}|\.{2,}|^\W|\W$|[^\w\s'’.,-]|[\u3041-\u3096\u3400-\u9fff])",
    r"(?i)(n['’]t\b|['’](?:s|re|ve|ll|d|m)\b)",
    r"(?<=\w['’])(?=\w)",
    r"(?<=\w)(-)(?=\w)",
    r"(?<=\w)([.,])(?=\w)",
]


def prepare_search(
    connection: DuckDBPyConnection,
    search: str,
    name: str,
    within: object,
    *,
    is_of_words: bool,
    reads_files: bool = True,
) -> tuple[str, list[str]]:
    """The search with each part in CQL replaced by the name of a table of hits, and the CTEs that define those."""
    if re.search(r"^\s*$|\s&\s*$|^\s*&\s", search):
        raise PhrasebaseError("The search, or one side of an & in it, is empty.")
    joints = [piece.span() for piece in PIECE.finditer(search) if piece["joint"]]
    bounds = zip([0, *(end for _, end in joints)], [*(start for start, _ in joints), len(search)], strict=True)
    parts, ctes = [], []
    for number, whole in enumerate((search[start:end].strip() for start, end in bounds), start=1):
        negation = "!" if number > 1 and re.match("!.", whole) else ""
        # Windows's Command Prompt passes single quotes on, which would make a word CQL, and so case-sensitive.
        part = re.sub(r"^'(\w[\w -]*)'$", r"\1", whole.removeprefix(negation))
        if re.match(r"file:[^/\s]|file:/[^/]", part):
            if not reads_files:
                raise PhrasebaseError("A list cannot be read from a file here. Type it, as in: however | in fact")
            part = _listed_phrases(Path(part.removeprefix("file:")).expanduser())
        if connection.execute(f"SELECT is_cql({literal(part)})").fetchall()[0][0]:
            from phrasebase.search.cql import compile_cql  # It imports sqlglot.

            ctes += compile_cql(connection, part, f"{name}_{number}", within)
            part = f"table:{name}_{number}"
        elif table := re.fullmatch(r"table:(\S+)", part):
            part = "table:" + _checked_table(connection, table[1])
        elif is_of_words:
            part = " ".join(as_tokens(connection, term) for term in part.split())
        parts.append(negation + part)
    return " & ".join(parts), ctes


def _listed_phrases(path: Path) -> str:
    """A file with a word or phrase on each line, as one search. Single words make one term, however many they are."""
    from phrasebase.loaders.decoding import read_text

    lines = [line.split() for line in read_text(path).splitlines()]
    words = "|".join(line[0] for line in lines if len(line) == 1)
    return " | ".join(filter(None, [words, *(" ".join(line) for line in lines if len(line) > 1)]))


def _checked_table(connection: DuckDBPyConnection, name: str) -> str:
    qualified = name if "." in name else f"main.{name}"  # So that no CTE of the query hides it.
    try:
        connection.execute(
            f"SELECT sentence_id, position, last_position FROM query_table({literal(qualified)}) LIMIT 0"
        )
    except duckdb.Error as error:
        raise PhrasebaseError(
            f"{name} must be a table or view with the columns sentence_id, position and last_position."
        ) from error
    return qualified


def as_tokens(connection: DuckDBPyConnection, term: str) -> str:
    """A term that the lexicon lacks, such as $100 or don't, in pieces that it has."""
    if re.search(r"[*|\\]|\?.|^(subject|verb|object):", term):
        return term
    readings = [[term]]
    for cut in CUTS:
        finer = [piece for token in readings[-1] for piece in re.split(cut, token) if piece]
        readings += [finer] if finer != readings[-1] else []
    # A final question mark is a wildcard.
    for tokens in readings if len(readings) > 1 and not term.endswith("?") else ():
        known = f"SELECT count(DISTINCT word) FROM main.lexicon WHERE word IN (SELECT fold(unnest({literal(tokens)})))"
        if connection.execute(known).fetchall()[0][0] == len({token.lower() for token in tokens}):
            return " ".join(tokens)
    return term
