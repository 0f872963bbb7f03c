"""From CQL to SQL: a test on the lexicon for each token of the pattern, and the order in which they must pass."""

from duckdb import DuckDBPyConnection

from phrasebase.search.parser import Parser
from phrasebase.sqltext import fill

ANNOTATIONS = {
    "lemma": "lemmas",
    "tag": "part-of-speech tags",
    "upos": "universal part-of-speech tags",
    "features": "morphological features",
}
MASKS = "{name}_masks AS MATERIALIZED (\n    FROM type_masks('main.lexicon', $tests)\n)"
SEQUENCE = "{name} AS (\n    FROM sequence_spans('{name}_masks', $sequence, $within)\n)"
PATTERN = """{name} AS (
    FROM pattern_spans('{name}_masks', $width, $regex, $first, $needed, $at_start, $at_end, $within)
)"""


def compile_cql(connection: DuckDBPyConnection, text: str, name: str, within: object) -> list[str]:
    """CTEs, of which the last is called name and has sentence_id, position and last_position for each hit."""
    parser = Parser(text, connection)
    pattern, at_start, at_end = parser.query()
    for column in sorted(parser.columns & ANNOTATIONS.keys()):
        connection.execute(
            f"SELECT error(lacking('{ANNOTATIONS[column]}')) FROM main.lexicon HAVING count({column}) = 0"
        ).fetchall()
    width = len(parser.tests) + 1
    # A token is spelled as its mask, with the highest bit first and bit 0 last.
    spellings = ["(?:" + "." * (width - 1 - test) + "1" + "." * test + ")" for test in range(width)]
    values = {
        "tests": ["false", *(test.sql("duckdb") for test in parser.tests)],
        "within": within,
        "sequence": pattern.sequence,
        "width": width,
        "regex": pattern.regex.format(*spellings),
        "first": sorted(pattern.first),
        "needed": sorted(pattern.needed),
        "at_start": at_start,
        "at_end": at_end,
    }
    matcher = SEQUENCE if pattern.sequence and not (at_start or at_end) else PATTERN
    return [fill(template.format(name=name), values) for template in (MASKS, matcher)]
