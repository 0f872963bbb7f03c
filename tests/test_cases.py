"""Small inputs on which corpus tools have gone wrong."""

import csv
import json
import math

import pytest
from conftest import counts, everything

from phrasebase import PhrasebaseError
from phrasebase.catalog import find_query

MEASURES = find_query("mwes").parameters["measure"].choices


def test_nothing_spans_two_documents(make):
    corpus = make(["red fox", "grey owl"], floor=1)
    assert everything(corpus, 2) == {"red fox": 1, "grey owl": 1}
    assert everything(corpus, 3, punctuation="skip") == {}
    assert not corpus.fillers("fox *").rows


def test_overlapping_repeats_all_count(make):
    assert everything(make("very very very good"), 2) == {"very very": 2, "very good": 1}


def test_every_measure_of_one_repeated_word_is_a_number_or_null(make):
    corpus = make("ha ha ha ha")
    for measure in MEASURES:
        score = corpus.mwes(n=2, measure=measure, stop_rank=0)["score"][0]
        assert score is None or math.isfinite(score), measure
    assert corpus.mwes(measure="npmi", stop_rank=0)["score"] == [pytest.approx(-1)]


def test_a_stop_list_does_not_make_words_adjacent(make):
    corpus = make("bread and butter. " * 3 + "and and. jam tart. " * 3)
    assert corpus.mwes(stop_rank=1)["ngram"] == ["jam tart"]
    assert corpus.mwes(n=3, stop_rank=1)["ngram"] == []
    assert corpus.mwes(n=3, stop_rank=1, edges_only=True)["ngram"] == ["bread and butter"]
    assert corpus.mwes(stop_rank=1, matching="and butter")["ngram"] == ["and butter"]


def test_punctuation_breaks_ngrams_by_default(make):
    corpus = make("Yes, sir")
    assert everything(corpus, 2) == {}
    assert everything(corpus, 2, punctuation="skip") == {"yes sir": 1}
    assert everything(corpus, 2, punctuation="keep") == {"yes ,": 1, ", sir": 1}


def test_a_bigram_at_the_floor_gets_its_ordinary_score(make):
    text = "red fox. " * 3 + "red hen. old fox. an owl."
    at_floor, above = make(text, floor=3), make(text, floor=1)
    for measure in MEASURES:
        rows = at_floor.mwes(measure=measure, stop_rank=0).rows
        assert rows[0][:2] == ("red fox", 3) and rows[0][3] is not None
        assert rows == above.mwes(measure=measure, stop_rank=0).rows
    assert at_floor.mwes(measure="mi", stop_rank=0)["score"] == [pytest.approx(math.log2(3 * 12 / 16))]


def test_an_empty_subcorpus_is_an_error(small):
    with pytest.raises(PhrasebaseError, match="subcorpus is empty"):
        small.ngrams(within="year > 2000")


def test_one_type_for_what_a_reader_takes_as_one_word(make):
    corpus = make("café cafe\u0301 don't don’t ΟΔΟΣ οδος co\u00adoperate cooperate हिन्दी भाषा Tea tea")
    assert everything(corpus) == {
        "café": 2,
        "don't": 2,
        "οδοσ": 2,
        "cooperate": 2,
        "हिन्दी": 1,
        "भाषा": 1,
        "tea": 2,
    }
    for typed in ("CAFE\u0301", "DON’T", "οδος"):
        assert corpus.ngrams(matching=typed, min_frequency=1)["frequency"] == [2]
    assert everything(corpus, case_sensitive=True, matching="café|?ea") == {"café": 2, "Tea": 1, "tea": 1}


def test_turkish_has_two_letters_i(make):
    assert everything(make("ISPARTA ısparta İZMİR izmir", language="tr")) == {"ısparta": 2, "izmir": 2}
    assert everything(make("IT it")) == {"it": 2}


def test_numerals_can_be_masked(make):
    text = "In 1999 and 2001, 1,000.5 or 7"
    assert everything(make(text, numerals="digits"), matching="*#*") == {"####": 2, "#,###.#": 1, "#": 1}
    assert everything(make(text, numerals="numbers"), matching="42") == {"#": 4}


def test_encodings_and_line_ends_do_not_change_counts(make):
    clean = "The café is\nopen\n\nThe café is shut.\n"
    files = [
        clean.encode(),
        ("\ufeff\n" + clean).encode(),
        clean.encode("utf-16"),
        clean.replace("\n", "\r\n").encode(),
        clean.replace("\n", "\r").encode(),
    ]
    assert everything(make(files), 2) == {"the café": 10, "café is": 10, "is open": 5, "is shut": 5}


def test_a_literal_asterisk_is_not_the_slot(make):
    corpus = make("a * b\na x b\na * c", format="lines", punctuation="keep", floor=1, max_n=3)
    frames = counts(corpus.frames(n=3, slots="all", min_frequency=1))
    assert frames == {"a * b": 2, "a \\* *": 2}
    assert counts(corpus.fillers("a \\* *")) == {"b": 1, "c": 1}
    assert counts(corpus.fillers("a * b")) == {"*": 1, "x": 1}
    assert corpus.frames(matching="a \\* *", slots="all", min_frequency=1)["frame"] == ["a \\* *"]


def test_words_that_look_like_values_stay_words(make, cli):
    words = ["007", "NA", "nan", "null", "true"]
    path = make(" ".join(words)).path
    arguments = ["ngrams", path, "--n", 1, "--min-frequency", 1, "--case-sensitive", "--format"]
    assert [row["ngram"] for row in cli(*arguments, "csv").rows] == words
    assert [row["ngram"] for row in json.loads(cli(*arguments, "json").out)] == words


def test_corpus_text_is_never_a_formula_or_markup(make, cli, tmp_path):
    corpus = make("=1+1 <b> a|b", format="lines")
    arguments = ["ngrams", corpus.path, "--n", 1, "--min-frequency", 1]
    assert [row["ngram"] for row in cli(*arguments, "--format", "csv").rows] == ["<b>", "=1+1", "a|b"]
    cli(*arguments, "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["ngram"] for row in csv.DictReader(file)] == ["<b>", "'=1+1", "a|b"]
    markdown = cli(*arguments, "--format", "markdown").out
    assert r"| \<b\> |" in markdown and r"| a\|b |" in markdown
    assert "&lt;b&gt;" in corpus.ngrams(n=1, min_frequency=1)._repr_html_()
