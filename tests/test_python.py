import inspect
import shutil

import pytest

import phrasebase
from phrasebase import PhrasebaseError


def test_queries_are_methods_with_real_signatures(small):
    parameters = inspect.signature(small.fillers).parameters
    assert next(iter(parameters)) == "frame" and parameters["min_frequency"].default == 1
    assert "fillers" in dir(small) and "slot" in small.fillers.__doc__
    assert small.fillers("the * of the")["filler"] == ["end", "top"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_freq": 1}, 'Did you mean "min_frequency"'),
        ({"n": "2"}, "whole number"),
        ({"regex": "no"}, "true or false"),
    ],
)
def test_a_wrong_argument_is_never_ignored(small, options, message):
    with pytest.raises(PhrasebaseError, match=message):
        small.ngrams(**options)


def test_results_convert_and_outlive_the_corpus(small):
    with phrasebase.open(small.path) as corpus:
        result = corpus.sql("SELECT word, frequency, frequency FROM words WHERE word = ?", ["fox"])
    expected = {"word": ["fox"], "frequency": [4], "frequency_2": [4]}
    assert result.to_pandas().to_dict("list") == expected
    assert result.to_polars().to_dict(as_series=False) == expected
    assert result.to_arrow().to_pydict() == expected
    assert repr(result).splitlines()[-1].split() == ["fox", "4", "4"]


def test_a_long_result_shows_its_beginning(small):
    assert repr(small.sql("FROM range(1000)")).endswith("... and 950 more rows")


def test_two_corpora_and_their_python_functions_keep_apart(small, make):
    other = make("one two. " * 3)
    assert other.sql("SELECT ngram FROM bigram_tests")["ngram"] == ["one two"]
    assert small.connection.execute("SELECT frequency FROM bigram_tests WHERE ngram = 'red fox'").fetchall() == [(4,)]


def test_a_stream_that_another_query_cut_short_says_so(small):
    stream = small.stream("FROM range(25000)")
    next(stream.batches)
    small.sql("SELECT 1")
    with pytest.raises(PhrasebaseError, match="cut this stream short"):
        next(stream.batches)


def test_a_users_macro_can_call_the_python_functions(small, tmp_path):
    copy = shutil.copy(small.path, tmp_path)
    with phrasebase.open(copy, write=True) as corpus:
        corpus.sql("CREATE MACRO mine(z) AS normal_p(z)")
    with phrasebase.open(copy) as corpus:
        assert corpus.sql("SELECT mine(0)").rows == [(1.0,)]
