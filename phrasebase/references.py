"""A reference from outside the corpus, brought in as a temporary table for a comparison."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from phrasebase import database
from phrasebase.errors import PhrasebaseError, plain_errors
from phrasebase.settings import Settings, read_settings
from phrasebase.sqltext import fill

TABLE = "reference_list"
FROM_CORPUS = """
COPY (
    SELECT *, 0 AS unlisted
    FROM sized_list($items, rules(NULL, $attribute, $case_sensitive, $punctuation), $n, $frame, 1)
) TO $file (FORMAT parquet)
"""
FROM_LIST = f"""
CREATE OR REPLACE TEMP TABLE {TABLE} AS
SELECT
    array_to_string(
        [fold_term(term, rules(NULL, $attribute, $case_sensitive)) FOR term IN regexp_split_to_array(written, ' +')],
        ' '
    ) AS item,
    sum(frequency)::BIGINT AS frequency,
    NULL::INTEGER AS documents,
    $size::BIGINT AS size,
    NULL::INTEGER AS document_count,
    $unlisted AS unlisted
FROM written_list
GROUP BY item;
DROP TABLE written_list
"""


def bring_in(connection: DuckDBPyConnection, path: Path, kind: str, values: Mapping[str, object]) -> None:
    """Fill the table from texts, if that is the kind wanted; else from a corpus file or a frequency list."""
    if kind == "texts":
        _from_texts(connection, path, values)
    else:
        (_from_corpus if database.is_duckdb_file(path) else _from_list)(connection, path, values)


def _from_texts(connection: DuckDBPyConnection, path: Path, values: Mapping[str, object]) -> None:
    """Texts are read by building a small corpus of them, so that their words are cut and folded as ours are."""
    from phrasebase.building import build_file

    ours = read_settings(connection)
    alike = Settings(
        max_n=1, frames=False, language=ours["language"], numerals=ours["numerals"], annotate=ours["annotate"]
    )
    with tempfile.TemporaryDirectory() as folder:
        build_file(Path(folder, "text.duckdb"), [path], alike)
        _from_corpus(connection, Path(folder, "text.duckdb"), {**values, "items": "ngrams", "n": 1, "frame": None})


def _from_corpus(connection: DuckDBPyConnection, path: Path, values: Mapping[str, object]) -> None:
    ours = read_settings(connection)
    with database.connect(path, write=False) as other, tempfile.TemporaryDirectory() as folder:
        if (numerals := read_settings(other)["numerals"]) != ours["numerals"]:
            raise PhrasebaseError(
                f"{path} was built with --numerals {numerals}, and this corpus was not. Build both alike."
            )
        file = {"file": str(Path(folder, "list.parquet"))}
        # The other corpus is counted by this one's rule for marks, whatever it has stored.
        rule = {"punctuation": values["punctuation"] or ours["punctuation"]}
        with plain_errors(str(path)):
            other.execute(fill(FROM_CORPUS, {**values, **file, **rule}))
        connection.execute(fill(f"CREATE OR REPLACE TEMP TABLE {TABLE} AS FROM read_parquet($file)", file))


def _from_list(connection: DuckDBPyConnection, path: Path, values: Mapping[str, object]) -> None:
    from phrasebase.loaders.frequency_list import read_frequency_list

    listed = read_frequency_list(path)
    lowest = min(frequency for _, frequency in listed.counts)
    lengths = {len(item.split()) for item, _ in listed.counts}
    if values["items"] in ("ngrams", "frames", "posgrams") and values["n"] not in lengths:
        raise PhrasebaseError(f"{path} has no items of length {values['n']}. Add --n {min(lengths)}.")
    is_whole_word_list = lowest <= 1 and lengths == {1} and values["items"] == "ngrams"
    size = values["reference_size"] or listed.size or is_whole_word_list * sum(count for _, count in listed.counts)
    if not size:
        raise PhrasebaseError(
            f"{path} is not a complete word list, so its counts do not add up to the size of its corpus."
            " Give that number of words with --reference-size."
        )
    connection.execute("CREATE OR REPLACE TEMP TABLE written_list (written VARCHAR, frequency BIGINT)")
    with connection.appender("temp.main.written_list") as rows:
        rows.append_rows(listed.counts)
    # Tags are never folded, and a PoS-gram is all tags.
    attribute = "tag" if values["items"] == "posgrams" else values["attribute"]
    connection.execute(
        fill(FROM_LIST, {**values, "attribute": attribute, "size": size, "unlisted": max(lowest - 1, 0)})
    )
