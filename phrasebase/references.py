"""A reference from outside the corpus, brought in as a temporary table for a comparison."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from phrasebase import database
from phrasebase.errors import PhrasebaseError, plain_errors
from phrasebase.settings import Settings, read_settings
from phrasebase.sqltext import fill

TABLE = "reference_list"
# What is compared, where a query does not say.
WORDS = {"items": "ngrams", "n": 1, "frame": None, "search": None, "slots": None, "punctuation": "break"}
FROM_CORPUS = """
COPY (
    SELECT *, 0 AS unlisted
    FROM sized_list(
        $items, rules(NULL, $attribute, $case_sensitive, $punctuation), $n, coalesce($frame, $search, $slots), 1
    )
) TO $file (FORMAT parquet)
"""
MISSING = f"""
SELECT
    coalesce(sum(ours.frequency) FILTER (item IS NULL AND (SELECT max(unlisted) FROM {TABLE}) = 0), 0)
        / sum(ours.frequency),
    max_by(ngram, ours.frequency, 5) FILTER (item IS NULL),
    sum(ours.frequency)
FROM ngram_list(with_subcorpus($rules, $target), 1, 1) AS ours
LEFT JOIN {TABLE} ON item = ngram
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


def bring_in(connection: DuckDBPyConnection, path: Path, kind: str, values: Mapping[str, object]) -> list[str]:
    """Fill the table from texts, if those are wanted; else from a corpus or a frequency list. Return notes."""
    values = {**WORDS, **values}
    if kind == "texts":
        _from_texts(connection, path, values)
        return []
    ((own,),) = connection.execute("SELECT path FROM duckdb_databases() WHERE database_name = 'corpus'").fetchall()
    if path.samefile(own):
        raise PhrasebaseError(
            f"{path} is this corpus, so the sides overlap. To compare with the rest, give only --within."
        )
    if (search := values["search"]) and (not database.is_duckdb_file(path) or "table:" in str(search)):
        raise PhrasebaseError("A search can be compared with another corpus only, and then cannot be CQL or a table.")
    (_from_corpus if database.is_duckdb_file(path) else _from_list)(connection, path, values)
    return _mismatch(connection, path, values) if (values["items"], values["n"]) == ("ngrams", 1) else []


def _mismatch(connection: DuckDBPyConnection, path: Path, values: Mapping[str, object]) -> list[str]:
    """Where a complete reference lacks what is common here, the two were probably not cut or tagged alike."""
    ((share, examples, size),) = connection.execute(fill(MISSING, values)).fetchall()
    if share > 0.5 and size > 1000:
        raise PhrasebaseError(
            f"{path} lacks {share:.0%} of this text, such as {', '.join(examples)}. The two sides must have the same"
            " language, attribute, tag set and use of capitals."
        )
    return [
        f"{path} lacks {share:.1%} of this text, most of all {', '.join(examples or ())}. If those are ordinary"
        " words, the two sides are not tokenised or folded alike."
    ] * (share > 0.01)


def _from_texts(connection: DuckDBPyConnection, path: Path, values: Mapping[str, object]) -> None:
    """Texts are read by building a small corpus of them, so that their words are cut and folded as ours are."""
    from phrasebase.building.files import Inputs, build_file

    ours = read_settings(connection)
    alike = Settings(
        max_n=1, frames=False, language=ours["language"], numerals=ours["numerals"], annotate=ours["annotate"]
    )
    with tempfile.TemporaryDirectory() as folder:
        build_file(Path(folder, "text.duckdb"), Inputs([path]), alike)
        _from_corpus(connection, Path(folder, "text.duckdb"), values, path)


def _from_corpus(
    connection: DuckDBPyConnection, path: Path, values: Mapping[str, object], source: Path | None = None
) -> None:
    ours = read_settings(connection)
    with database.connect(path, write=False) as other, tempfile.TemporaryDirectory() as folder:
        if (numerals := read_settings(other)["numerals"]) != ours["numerals"]:
            raise PhrasebaseError(
                f"{path} was built with --numerals {numerals}, and this corpus was not. Build both alike."
            )
        file = {"file": str(Path(folder, "list.parquet"))}
        # The other corpus is counted by this one's rule for marks, whatever it has stored.
        rule = {"punctuation": values["punctuation"] or ours["punctuation"]}
        with plain_errors(str(source or path)):
            other.execute(fill(FROM_CORPUS, {**values, **file, **rule}))
        connection.execute(fill(f"CREATE OR REPLACE TEMP TABLE {TABLE} AS FROM read_parquet($file)", file))


def _from_list(connection: DuckDBPyConnection, path: Path, values: Mapping[str, object]) -> None:
    from phrasebase.loaders.frequency_list import read_frequency_list

    listed, kind = read_frequency_list(path, str(values["attribute"])), values["items"]
    counts = listed.counts
    if kind == "ngrams" and values["attribute"] in ("word", "lemma"):
        ((keeps_marks,),) = connection.execute(fill("SELECT $rules['punctuation'] = 'keep'", values)).fetchall()
        counts = [pair for pair in counts if keeps_marks or all(re.search(r"[^\W_]", w) for w in pair[0].split(" "))]
    if kind in ("ngrams", "frames", "posgrams", "chargrams"):
        lengths = [len(item if kind == "chargrams" else item.split(" ")) for item, _ in counts]
        counts = [pair for pair, length in zip(counts, lengths, strict=True) if length == values["n"]]
        if not counts or (kind == "frames" and not any("*" in item for item, _ in counts)):
            other = f" Add --n {min(lengths)}." if lengths and values["n"] not in lengths else ""
            raise PhrasebaseError(f"{path} has no {kind} of length {values['n']}.{other}")
    if values["case_sensitive"] and len(counts) > 1000 and all(item == item.lower() for item, _ in counts):
        raise PhrasebaseError(f"{path} has no capitals, so it cannot serve with --case-sensitive.")
    lowest, total = min(count for _, count in counts), sum(count for _, count in counts)
    is_whole_word_list = lowest <= 1 and (kind, values["n"]) == ("ngrams", 1)
    size = values["reference_size"] or listed.size or is_whole_word_list * total
    if not isinstance(size, int) or not size:
        raise PhrasebaseError(
            f"{path} is not a complete word list, so its counts do not add up to the size of its corpus."
            " Give that number of words with --reference-size."
        )
    if size < total and kind == "ngrams":
        raise PhrasebaseError(f"The counts in {path} add up to {total:,}, so its corpus has more than {size:,} words.")
    # If rows are gone although rare items remain, as with a stop list, a missing item may be of any frequency.
    unlisted = size if listed.lacks_rows and lowest <= 1 else max(lowest - 1, 0)
    connection.execute("CREATE OR REPLACE TEMP TABLE written_list (written VARCHAR, frequency BIGINT)")
    with connection.appender("temp.main.written_list") as rows:
        rows.append_rows(counts)
    # Tags are never folded, and a PoS-gram is all tags.
    attribute = "tag" if values["items"] == "posgrams" else values["attribute"]
    connection.execute(fill(FROM_LIST, {**values, "attribute": attribute, "size": size, "unlisted": unlisted}))
