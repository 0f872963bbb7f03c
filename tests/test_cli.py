import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import pytest
from conftest import write_files
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from phrasebase.catalog import query_names
from phrasebase.cli import COMMANDS
from phrasebase.terminal.prompt import interact, is_complete, names

COMMAND = [sys.executable, "-m", "phrasebase"]


@pytest.fixture
def copy(small, tmp_path):
    return shutil.copy(small.path, tmp_path / "it's a copy.duckdb")


def test_every_format_gives_the_same_rows_and_only_the_table_rounds(small, cli):
    def output(format):
        return cli("sql", small.path, "SELECT 'é中' AS word, 1 / 3 AS x, NULL AS y", "--format", format).out

    assert output("table") == "word       x  y\n----  ------  -\né中   0.3333\n"
    assert output("csv") == "word,x,y\né中,0.3333333333333333,\n"
    assert output("tsv") == "word\tx\ty\né中\t0.3333333333333333\t\n"
    assert json.loads(output("json")) == [{"word": "é中", "x": 1 / 3, "y": None}]
    assert output("markdown") == "| word | x | y |\n| --- | --- | --- |\n| é中 | 0.3333333333333333 |  |\n"


def test_a_table_does_not_pass_escape_codes_to_the_terminal(small, cli):
    assert "\\x1b[2J" in cli("sql", small.path, "SELECT chr(27) || '[2J' AS x").out


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--matching", "red *"], ["red fox"]),
        (["--matching", "* of the", "--min-frequency", 1], ["end of the", "top of the"]),
        (["--matching", "R?D|GR*"], ["red", "grey"]),
        (["--matching", "owl", "--n", 3], ["the grey owl"]),
        (["--matching", "ow", "--n", 3], []),
        (["--matching", "^(red|GREY) [a-z]+$", "--regex"], ["red fox", "grey owl"]),
        (["--matching", "'); DROP TABLE x; -- ("], []),
        (["--matching", r"^the \S+ fox$", "--regex"], ["the red fox"]),
        (["--matching", "hill, the", "--punctuation", "keep", "--min-frequency", 1], ["hill , the"]),
        (["--matching", "Red/J|Owl/N", "--attribute", "word/tag"], ["red/J", "owl/N"]),
        (["--tags", "J N"], ["red fox", "grey owl"]),
        (["--min-documents", 2], ["red fox", "of the"]),
        (["--within", "party = 'Tory' -- a comment", "--min-frequency", 2], ["of the"]),
        (["--order-by", "ngram DESC", "--top", 2], ["the red", "the grey"]),
    ],
)
def test_filters(small, cli, options, expected):
    assert [row["ngram"] for row in cli("ngrams", small.path, *options, "--format", "csv").rows] == expected


def test_a_frame_pattern_with_its_slot_at_the_edge_finds_that_frame(small):
    assert small.frames(matching="* of the")["frame"] == ["* of the"]
    assert not any(frame.startswith("*") or frame.endswith("*") for frame in small.frames(min_variants=1)["frame"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ngrams", "--within", "part = 'Whig'"], 'No column "part" in --within. Did you mean "party"?'),
        (["ngrams", "--within", "party = Whig"], "put it in single quotes: 'Whig'"),
        (["ngrams", "--within", "group = 'x'"], 'in double quotes: "group"'),
        (["ngrams", "--within", "year"], "true or false"),
        (["ngrams", "--within", "year <"], "not a condition"),
        (["ngrams", "--within", "year = 'x'"], "not a condition"),
        (["ngrams", "--within", "true); SELECT (true"], "not a condition that works"),
        (["ngrams", "--within", "random() < 0.5"], "other text each time"),
        (["ngrams", "--within", "party > 5"], "two types"),
        (["ngrams", "--order-by", "frequncy"], 'Did you mean "frequency"?'),
        (["ngrams", "--n", 1, "--matching", "of the"], "more words than n"),
        (["ngrams", "--n", 0], "n must be a whole number from 1 to 32"),
        (["ngrams", "--matching", "(", "--regex"], "no regular expression"),
        (["ngrams", "--output", "x.pdf"], "End its name in one of"),
        (["frames", "--n", 1], "at least two"),
        (["fillers", "no slot"], "exactly one *"),
        (["mwes", "--measure", "tscore"], 'Did you mean "t_score"?'),
        (["mwes", "--measure", "gravity", "--n", 3], "two words only"),
        (["sql", "SELECT nothing FROM words"], '"nothing" not found'),
        (["sql", "CREATE TABLE mine (x INTEGER)"], "add --write"),
        (["sql", "missing.sql"], "missing.sql: No such file"),
    ],
)
def test_mistakes_get_a_message(small, cli, arguments, message):
    outcome = cli(arguments[0], small.path, *arguments[1:])
    assert outcome.status == 1 and message in outcome.err and not outcome.out
    assert arguments[0] == "sql" or "LINE" not in outcome.err


def test_shown_sql_runs_as_it_stands(small, cli, copy):
    shown = cli("frames", small.path, "--within", "party = 'Tory'", "--min-frequency", 2, "--show-sql").out
    with duckdb.connect(copy, read_only=True) as bare:
        assert [row[:2] for row in bare.execute(shown).fetchall()] == [("the * of", 2)]


def test_a_result_never_overwrites_the_corpus(cli, copy, small):
    assert cli("ngrams", copy, "--format", "csv", "--output", copy).status == 1
    assert cli("check", copy).status == 0
    for source in ("a.txt", "metadata.csv"):
        assert "its sources" in cli("ngrams", copy, "--output", small.path.parent / source).err


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_query_quietly(small):
    script = "SELECT 1; SELECT sum(hash(range)) FROM range(1000000000000)"
    with subprocess.Popen(
        [*COMMAND, "sql", small.path, script],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it as ignored.
    ) as process:
        process.stdout.readline()
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        try:
            assert b"Traceback" not in process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert process.returncode == 130


def test_saved_subcorpora_work_everywhere(cli, copy):
    assert cli("subcorpus", copy, "late-tories", "party = 'Tory' AND year > 1850").status == 0
    assert cli("subcorpus", copy, "others", 'NOT "late-tories"').status == 0
    assert "exists already" in cli("subcorpus", copy, "others", "true").err
    assert "taken by a column" in cli("subcorpus", copy, "Year", "true").err
    assert "Nothing was changed" in cli("subcorpus", copy, "late-tories", "--remove").err
    assert cli("ngrams", copy, "--n", 1, "--within", "late-tories", "--format", "csv").rows[0]["frequency"] == "4"
    with duckdb.connect(copy, read_only=True) as bare:
        assert bare.execute("FROM ngrams(n := 1, within := 'others')").fetchone()[:2] == ("the", 8)
    assert "others" not in cli("subcorpus", copy, "others", "--remove").out


def test_sql_comes_from_an_argument_a_file_or_standard_input(cli, copy, tmp_path):
    script = "CREATE TEMP TABLE t AS SELECT 'é;' AS x; -- a note\nFROM t;"
    (tmp_path / "q.sql").write_text(script, encoding="utf-16")
    piped = subprocess.run([*COMMAND, "sql", copy, "--format", "csv"], input=script.encode(), capture_output=True)
    assert piped.stdout.decode().splitlines() == ["x", "é;"]
    assert cli("sql", copy, script, "--format", "csv").out == "x\né;\n"
    assert cli("sql", copy, tmp_path / "q.sql", "--format", "csv").out == "x\né;\n"
    assert cli("sql", copy, "CREATE TABLE mine AS SELECT 5 AS x", "--write").status == 0
    assert cli("sql", copy, "FROM mine", "--format", "csv").rows == [{"x": "5"}]


def test_an_endless_result_streams_and_a_closed_pipe_is_quiet(small):
    arguments = [*COMMAND, "sql", small.path, "FROM range(1000000000000)"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"range"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_prompt_runs_statements_survives_errors_and_remembers(small, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("typer.get_app_dir", lambda name: tmp_path)
    with create_pipe_input() as keys, create_app_session(input=keys, output=DummyOutput()):
        keys.send_text("FROM nowhere;\rSELECT count(*) AS n\rFROM documents; -- two\rquit\r")
        interact(small, "csv")
    out, err = capsys.readouterr()
    assert out == "n\n2\n" and "nowhere does not exist" in err
    with create_pipe_input() as keys, create_app_session(input=keys, output=DummyOutput()):
        keys.send_text("FROM range(5000)\r\rWHERE range >= 100;\rquit\r")
        interact(small, "csv")
    assert capsys.readouterr().out.split() == ["range", *map(str, range(100, 200))]
    assert "FROM nowhere;" in (tmp_path / "history").read_text()
    assert {"phrase_frames", "party", "mwes"} <= set(names(small))
    assert not is_complete("SELECT 'é;") and not is_complete("SELECT 1 -- ;") and is_complete("SELECT 'é';")


def test_a_plain_query_imports_nothing_heavy(small):
    code = "import sys; from phrasebase.cli import main\ntry: main()\nfinally: print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code, "mwes", small.path], capture_output=True, text=True)
    assert "duckdb" in done.stderr.split()
    assert not {"numpy", "pandas", "sqlglot", "chardet", "rich", "prompt_toolkit"} & set(done.stderr.split())


def test_help_is_one_screen_and_names_every_command(cli):
    lines = cli("--help").out.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    names = ["model", *query_names(), *(example.split()[0] for group in COMMANDS.values() for _, example in group)]
    assert set(names) <= set(re.findall(r"\w+", " ".join(lines)))
    assert 'Did you mean "kwic"' in cli("kwick", "x").err and cli("--version").out.startswith("phrasebase 0.")


def test_the_examples_of_the_commands_run(cli, tmp_path, monkeypatch):
    """Those of the queries and models have tests of their own, as have demo, serve and learn."""
    sheet = "file,party,year\n1790-a-1.txt,Whig,1790\n1950-b-1.txt,Tory,1950\n"
    texts = {
        "texts/1790-a-1.txt": "An old text.",
        "texts/1950-b-1.txt": "A new text.",
        "more/1960-c-1.txt": "One more.",
    }
    write_files(tmp_path, texts | {"sheet.csv": sheet, "my_query.sql": "FROM words"})
    monkeypatch.chdir(tmp_path)
    for _, example in (command for group in COMMANDS.values() for command in group):
        if example.startswith("import"):
            cli("ngrams", "DB", "--min-frequency", 1, "--output", "coded.xlsx")
        if example.split()[0] not in ("demo", "serve", "learn"):
            assert cli(*shlex.split(example)).status == 0, example
        assert f"phrasebase {example.split()[0]}" in cli(example.split()[0], "--help").out.split("$")[-1]


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("SELECT party FROM tokens", "documents has one. Join"),
        ("SELECT word_cont FROM documents", 'Did you mean "word_count"'),
        ('FROM documents WHERE party = "Whig"', "single quotes: 'Whig'"),
        ("FROM documents WHERE party = ‘Old Whig’", "curly"),
        ("FROM documents WHERE party = 'Whig’", "curly"),
        ("SELECT frequency FROM documents -- an author’s", "words has one"),
        ("SELECT word, count(*) FROM tokens", "add it to GROUP BY"),
    ],
)
def test_a_beginners_slip_gets_advice_that_fits(small, cli, sql, advice):
    error = cli("sql", small.path, sql).err
    assert advice in error.splitlines()[0] and "ANY_VALUE" not in error


def test_a_word_in_single_quotes_is_a_plain_search_and_a_cut_concordance_says_so(small, make, cli):
    assert len(cli("kwic", small.path, "'the'", "--format", "csv").rows) == 12
    assert "--top 0 gives all" in cli("kwic", make("use read.table " * 30).path, "read.table", "--format", "csv").err
