"""Values for real corpora that were worked out by plain counting."""

import json
import subprocess
import sys
from collections import Counter

import pytest
from conftest import counts
from pytest import approx

NGRAMS = [7430, 24592, 18161, 7207, 2577, 940, 454, 280]
FRAMES = [13763, 66014, 55474, 24250, 9181, 4078, 2510]
SCORES = [
    ("human rights", "mrr", 2.6150),
    ("human rights", "mi", 9.2043),
    ("human rights", "t_score", 17.2045),
    ("human rights", "dice", 0.5795),
    ("human rights", "gravity", 10.2853),
    ("united kingdom", "mrr", 0.8883),
    ("united kingdom", "mi", 11.3204),
    ("united kingdom", "gravity", 1.0995),
    ("common agricultural policy", "mrr", 3.4866),
]
THE_OF_THE = [2422, 736, approx(0.03757, abs=5e-6), approx(8.5516, abs=5e-5)]


def test_europarl_through_the_command_line(europarl, cli):
    def rows(command, *options):
        return cli(command, europarl.path, *options, "--format", "csv").rows

    sizes = {row["item"]: row["value"] for row in rows("info")}
    assert (sizes["words"], sizes["word types"]) == ("501224", "15145")
    assert [len(rows("ngrams", "--n", n, "--top", 0)) for n in range(1, 9)] == NGRAMS
    every_frame = ["--slots", "all", "--min-variants", 1, "--top", 0]
    assert [len(rows("frames", "--n", n, *every_frame)) for n in range(2, 9)] == FRAMES
    (frame,) = rows("frames", "--matching", "the * of the")
    assert [float(frame[name]) for name in ("frequency", "variants", "predictability", "entropy")] == THE_OF_THE
    assert len(rows("fillers", "the * of the", "--top", 0)) == 736
    for ngram, measure, expected in SCORES:
        (row,) = rows("mwes", "--matching", ngram, "--measure", measure)
        assert float(row["score"]) == approx(expected, abs=5e-5)


BARE = """
import json, sys
sys.modules["phrasebase"] = None
import duckdb
connection = duckdb.connect(sys.argv[1], read_only=True)
print(json.dumps([connection.execute(sql).fetchall()[0] for sql in json.load(sys.stdin)]))
"""


def bare(path, statements, python=sys.executable):
    """The first row of each statement, from a process that has DuckDB and no Phrasebase."""
    done = subprocess.run([python, "-c", BARE, path], input=json.dumps(statements), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_europarl_in_bare_duckdb(path, within, python=sys.executable):
    views = {"mrr": "mutual_rank_ratios", "gravity": "gravity_counts"}
    frame = "SELECT frequency, variants, predictability, entropy FROM"
    expected = {
        "SELECT sum(frequency), count(*) FROM words": [501224, 15145],
        "SELECT count(*), count(DISTINCT word) FROM tokens WHERE is_word": [501224, 15145],
        f"{frame} phrase_frames WHERE frame = 'the * of the'": THE_OF_THE,
        f"{frame} frames(matching := 'the * of the', within := {within})": THE_OF_THE,
        f"SELECT count(*) FROM fillers('the * of the', top := 0, within := {within})": [736],
    }
    for n, rows in enumerate(NGRAMS, start=1):
        expected[f"SELECT count(*) FROM ngrams WHERE n = {n}"] = [rows]
        expected[f"SELECT count(*) FROM ngrams(n := {n}, top := 0, within := {within})"] = [rows]
    for n, rows in enumerate(FRAMES, start=2):
        options = f"n := {n}, slots := 'all', min_variants := 1, top := 0, within := {within}"
        expected[f"SELECT count(*) FROM phrase_frames WHERE n = {n}"] = [rows]
        expected[f"SELECT count(*) FROM frames({options})"] = [rows]
    for ngram, measure, score in SCORES:
        close = [approx(score, abs=5e-5)]
        expected[f"SELECT {measure} FROM {views.get(measure, 'bigram_associations')} WHERE ngram = '{ngram}'"] = close
        expected[f"SELECT score FROM mwes(matching := '{ngram}', measure := '{measure}', within := {within})"] = close
    assert dict(zip(expected, bare(path, list(expected), python), strict=True)) == expected


@pytest.mark.parametrize("within", ["NULL", "'true'"], ids=["stored", "recounted"])
def test_europarl_through_bare_duckdb(europarl, within):
    assert_europarl_in_bare_duckdb(europarl.path, within)


def test_brown_loads_whole_and_gives_posgrams_by_genre(brown, data):
    sizes = brown.sql("SELECT (FROM documents SELECT count(*)), (FROM sentences SELECT count(*)), count(*) FROM tokens")
    assert sizes.rows == [(500, 57340, 1161192)]
    expected = Counter()
    for path in (data / "corpora/brown").glob("cr??"):
        for line in path.read_text().splitlines():
            tokens = [token.rsplit("/", 1) for token in line.split()]
            for window in zip(tokens, tokens[1:], tokens[2:], strict=False):
                if all(any(map(str.isalnum, form)) for form, _ in window):
                    expected[" ".join(tag for _, tag in window)] += 1
    assert counts(brown.posgrams(n=3, within="genre = 'humor'", min_frequency=1, top=0)) == expected


def test_ewt_keeps_its_documents_text_and_parses(ewt, data):
    lines = [
        line for path in sorted((data / "corpora/ud-ewt").iterdir()) for line in path.read_text("utf-8").split("\n")
    ]
    assert ewt.sql("SELECT count(*), sum(token_count) FROM documents").rows == [(634, 50241)]
    texts = [" ".join(line.removeprefix("# text = ").split()) for line in lines if line.startswith("# text = ")]
    assert ewt.sql("SELECT text FROM sentences ORDER BY sentence_id")["text"] == texts
    rows = [line.split("\t") for line in lines if line.split("\t")[0].isdigit()]
    assert ewt.sql(
        "SELECT form, tag, upos, coalesce(head_position - first_position + 1, 0), relation"
        " FROM tokens JOIN dependencies USING (position) JOIN sentences USING (sentence_id) ORDER BY position"
    ).rows == [(row[1], row[4], row[3], int(row[6]), row[7]) for row in rows]
    assert not any(ewt.check()["faults"])
