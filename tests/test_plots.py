import re
import shlex

import pytest
from pytest import approx

from phrasebase import PhrasebaseError
from phrasebase.catalog import find_query, query_names


def labels(axes):
    return [tick.get_text() for tick in axes.get_yticklabels()]


def test_bars_show_the_rows_in_their_order(small):
    (axes,) = small.plot("ngrams", n=1, top=3).axes
    assert (labels(axes), [bar.get_width() for bar in axes.patches]) == (["the", "fox", "red"], [12, 4, 4])
    assert axes.get_xlabel() == "frequency"


def test_a_long_list_is_drawn_against_its_rank(make):
    corpus = make(" ".join(f"w{rank} " * (100 // rank) for rank in range(1, 101)))
    (axes,) = corpus.plot("ngrams", n=1, min_frequency=1, top=0).axes
    assert axes.lines[0].get_xydata().tolist() == [[rank, 100 // rank] for rank in range(1, 101)]
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")


def test_a_trend_and_a_strip_show_the_rates(small):
    rates = [3e6 / 26, 1e6 / 14]
    assert list(small.plot("distribution", "fox", by="year").axes[0].lines[0].get_ydata()) == approx(rates)
    heights, edges, _ = small.plot("dispersion", "fox").axes[0].patches[0].get_data()
    assert (list(heights), list(edges)) == (approx(rates), [0, 26, 40])


def test_keywords_are_named_at_their_points(small):
    (axes,) = small.plot("keywords", within="party = 'Whig'", matching="owl").axes
    # Three times in 26 words, against half a time in 14.
    assert (axes.texts[0].get_text(), *axes.texts[0].xy) == ("owl", 3, approx(1.6919, abs=1e-4))


def test_a_network_reaches_the_collocates_of_collocates(make):
    (axes,) = make("strong tea\ntea cup\n" * 3, format="lines").plot("collocates", "strong").axes
    assert [text.get_text() for text in axes.texts] == ["tea", "strong", "cup"]
    assert len(axes.lines) == 2


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")])
def test_files_are_of_their_type_and_text_stays_text(make, cli, tmp_path, name, start):
    corpus = make("$a^$ <b> " * 3, format="lines")
    assert cli("ngrams", corpus.path, "--n", 1, "--plot", tmp_path / name).status == 0
    picture = (tmp_path / name).read_bytes()
    assert picture.startswith(start)
    assert name != "a.svg" or {b"$a^$", b"&lt;b&gt;"} <= set(re.findall(rb">([^<>]+)</text>", picture))


def test_what_cannot_be_drawn_is_refused_and_leaves_no_file(make, cli, tmp_path):
    corpus = make("𐀀𐀁 " * 3)
    for file, options, message in [
        ("a.png", {"n": 1}, "No font here has"),
        ("a.png", {"n": 5}, "nothing to draw"),
        ("a.gif", {}, "End its name in"),
    ]:
        with pytest.raises(PhrasebaseError, match=message):
            corpus.plot("ngrams", file=tmp_path / file, **options)
        assert not (tmp_path / file).exists()
    assert "column of numbers" in cli("sql", corpus.path, "SELECT 'a'", "--plot", tmp_path / "a.svg").err


@pytest.mark.parametrize("name", sorted(set(query_names()) - {"examples"}))
def test_every_query_can_be_drawn(request, cli, tmp_path, name):
    query = find_query(name)
    corpus = request.getfixturevalue({None: "sotu", "tags": "ewt", "parses": "ewt"}[query.needs])
    outcome = cli(name, corpus.path, *shlex.split(query.examples[0])[2:], "--plot", tmp_path / "a.svg")
    assert outcome.status == 0, outcome.err
    assert f">{name.capitalize()}" in (tmp_path / "a.svg").read_text("utf-8")
