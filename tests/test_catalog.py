"""One file gives a macro, a command and a method, and all three answer alike."""

import re
import shlex
import shutil

import duckdb
import pytest

import phrasebase
from phrasebase import PhrasebaseError
from phrasebase.catalog import TYPES, find_query, query_names
from phrasebase.sqltext import literal

OWN = """/*
summary = "Long words."
[parameters.letters]
type = "integer"
required = true
help = "The least length."
*/
SELECT word FROM words WHERE length(word) >= $letters AND word <> '$top' ORDER BY word LIMIT $top;
"""


@pytest.mark.parametrize(
    ("name", "example"), [(name, example) for name in query_names() for example in find_query(name).examples]
)
def test_each_example_gives_the_same_rows_as_command_method_and_macro(request, cli, name, example):
    query = find_query(name)
    corpus = request.getfixturevalue({None: "sotu", "tags": "brown", "parses": "ewt"}[query.needs])
    words = shlex.split(example)[2:]
    printed = cli(name, corpus.path, *words, "--format", "csv").rows
    options = {
        parameter.name: words.pop(0)
        for parameter in query.parameters.values()
        if parameter.positional and words and not words[0].startswith("--")
    }
    while words:
        key = words.pop(0)[2:].replace("-", "_")
        kind = query.parameters[key].type if key in query.parameters else "text"
        options[key] = kind == "flag" or TYPES[kind](words.pop(0))
    result = corpus.query(name, **options)
    assert printed
    assert [list(row.values()) for row in printed] == [["" if v is None else str(v) for v in row] for row in result]
    if options.pop("order_by", None):
        result = corpus.query(name, **options)
    call = ", ".join(f'"{key}" := {literal(value)}' for key, value in options.items())
    assert corpus.sql(f"FROM {name}({call})").rows == result.rows


@pytest.mark.parametrize("name", query_names())
def test_a_query_is_documented_and_no_parameter_hides_a_column(name, cli):
    query = find_query(name)
    assert query.examples and all(parameter.help for parameter in query.parameters.values())
    assert cli(name, "--help").status == 0
    code = re.sub(r"'[^']*'|--.*|(AS |\$|\.)\"?\w+", " ", query.body)
    assert not set(re.findall(r"\b\w+\b(?!\(|\s*:=)", code)) & set(query.parameters)


def test_a_macro_refuses_a_value_that_is_no_choice(small):
    with pytest.raises(PhrasebaseError, match="punctuation must be one of break, skip, keep"):
        small.sql("FROM ngrams(punctuation := 'ignore')")


def test_a_callers_cte_does_not_hide_a_table_from_a_macro(small):
    hidden = "WITH ngrams AS (SELECT 1), lexicon AS (SELECT 1), book AS (SELECT 1) "
    for call in ("FROM ngrams()", "FROM ngrams(case_sensitive := true)"):
        assert small.sql(hidden + call).rows[0][:2] == ("red fox", 4)


def test_a_users_own_file_works_like_a_built_in_one(small, cli, tmp_path):
    file, copy = tmp_path / "long_words.sql", shutil.copy(small.path, tmp_path)
    file.write_text(OWN)
    assert cli(file, copy, 4, "--top", 2, "--format", "csv").out == "word\ngrey\nhill\n"
    assert small.query(file, 4, top=2)["word"] == ["grey", "hill"]
    assert cli("install", copy, file).status == 0
    with duckdb.connect(copy, read_only=True) as bare:
        assert bare.execute("FROM long_words(4, top := 2)").fetchall() == [("grey",), ("hill",)]
    with phrasebase.open(copy, write=True) as corpus, pytest.raises(PhrasebaseError, match="built-in"):
        corpus.install(shutil.copy(file, tmp_path / "ngrams.sql"))


@pytest.mark.parametrize(
    "text", [OWN.replace("$letters", "$other"), OWN.replace("help", "hlep"), OWN.replace("=", ":")]
)
def test_a_faulty_header_is_reported(small, tmp_path, text):
    (tmp_path / "q.sql").write_text(text)
    with pytest.raises(PhrasebaseError, match=r"q\.sql: the header is faulty"):
        small.query(tmp_path / "q.sql")
