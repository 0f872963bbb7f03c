import itertools
import math
import statistics
from collections import Counter

import plain
import pytest
from conftest import counts
from pytest import approx
from scipy import stats
from test_real_corpora import bare

from phrasebase import PhrasebaseError

FIRST = "document_id = 1"


def by_item(result):
    return {row["item"]: row for row in result.to_dicts()}


@pytest.mark.parametrize("floor", [2, 5])
def test_both_sides_have_their_true_counts_for_every_kind_of_item(make, floor):
    texts = plain.random_corpus(f"keys {floor}")
    corpus = make(plain.as_tagged(texts), floor=floor, max_n=3)

    def fillers(side):
        return plain.tally(((w[1], None, d) for d, w, _ in plain.occurrences(side, 2) if w[0] == "the"), 1)

    def inner_frames(side):
        return {k: v for k, v in plain.frames(list(plain.occurrences(side, 3)), 1).items() if " * " in k}

    for options, count in [
        ({}, lambda side: plain.ngrams(plain.occurrences(side, 1), 1)),
        ({"n": 3}, lambda side: plain.ngrams(plain.occurrences(side, 3), 1)),
        ({"items": "frames"}, inner_frames),
        ({"items": "posgrams"}, lambda side: plain.posgrams(plain.occurrences(side, 3), 1)),
        ({"items": "chargrams", "n": 2}, lambda side: plain.chargrams(plain.occurrences(side, 1), 2, 1)),
        ({"frame": "the *"}, fillers),
    ]:
        here, there = count(texts[:2]), count(texts[2:])
        expected = {item: (*here.get(item, (0, 0))[:2], *there.get(item, (0, 0))[:2]) for item in here | there}
        result = corpus.keywords(within="document_id <= 2", direction="both", top=0, **options)
        assert {
            item: (row["frequency"], row["documents"], row["reference_frequency"], row["reference_documents"])
            for item, row in by_item(result).items()
        } == {item: row for item, row in expected.items() if max(row[0], row[2]) >= 3}


def test_an_item_below_the_floor_on_one_side_shows_its_count_and_every_score_is_right(make):
    corpus = make(["tea " * 8 + "new " * 4 + "x " * 28, "tea " * 2 + "x " * 48, "x " * 30], format="lines")
    rows = by_item(corpus.keywords(within=FIRST))
    g2 = stats.chi2_contingency([[8, 32], [2, 78]], correction=False, lambda_="log-likelihood").statistic
    margin = stats.norm.ppf(0.975) * math.sqrt(1 / 8 - 1 / 40 + 1 / 2 - 1 / 80) / math.log(2)
    assert rows["tea"] == {
        "item": "tea",
        "tests": 3,
        "frequency": 8,
        "reference_frequency": 2,
        "per_million": 200_000,
        "reference_per_million": 25_000,
        "documents": 1,
        "reference_documents": 1,
        "log_likelihood": approx(g2),
        "p_value": approx(3 * stats.chi2.sf(g2, 1)),
        "log_ratio": approx(3),
        "log_ratio_low": approx(3 - margin),
        "log_ratio_high": approx(3 + margin),
        "percent_diff": approx(700),
        "odds_ratio": approx(8 / 32 / (2 / 78)),
        "simple_maths": approx(200_001 / 25_001),
        "t_score": approx((8.5 / 41.5 - 2.5 / 81.5) / math.sqrt(8.5 / 41.5**2 + 2.5 / 81.5**2)),
        "document_keyness": approx(2 * (math.log(3 / 2) + math.log(3 / 4) + math.log(3 / 2))),
        "keyness": approx(g2),
    }
    assert (rows["new"]["reference_frequency"], rows["new"]["log_ratio"], rows["new"]["percent_diff"]) == (
        0,
        approx(4),
        None,
    )
    assert corpus.keywords(within=FIRST, direction="negative")["item"] == ["x"]
    assert corpus.keywords(against=FIRST)["item"] == ["x"]


def test_p_values_are_corrected(sotu):
    def p_values(correction):
        return sotu.keywords(within="year = 1863", min_frequency=500, direction="both", top=0, correction=correction)[
            "p_value"
        ]

    assert p_values("fdr") == approx(list(stats.false_discovery_control(p_values("none"))))
    kept = sotu.keywords(within="year = 1863", min_frequency=500, direction="both", top=0, max_p=0.05)
    assert 0 < len(kept) == sum(p <= 0.05 for p in p_values("bonferroni"))


def test_a_name_that_one_document_repeats_does_not_top_the_list(make):
    texts = ["emma " * 60 + "we we", "emma we we", *["we we we a b"] * 10, *["we " + "a b " * 20] * 12]
    result = make(texts, format="lines").keywords(within="document_id <= 12")
    assert result["item"] == ["we", "emma"]
    assert result["log_likelihood"][0] < result["log_likelihood"][1]


def test_stable_items_are_frequent_and_alike(make):
    corpus = make(["a " * 50 + "b " * 3 + "c " * 40, "a " * 50 + "b " * 3 + "d " * 40], format="lines")
    assert corpus.keywords(within=FIRST, direction="stable", top=2)["item"] == ["a", "b"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to compare"),
        ({"within": "year > 0"}, "no rest to compare"),
        ({"within": FIRST, "against": "year > 0"}, "overlap"),
        ({"within": FIRST, "against": "year > 3000"}, "empty: no text meets --against"),
        ({"against": "missing.csv"}, "missing.csv does not exist"),
        ({"within": FIRST, "items": "fillers"}, "give --frame"),
    ],
)
def test_a_comparison_that_makes_no_sense_is_refused(small, options, message):
    with pytest.raises(PhrasebaseError, match=message):
        small.keywords(**options)


def test_another_corpus_is_as_good_as_a_subcorpus(make):
    texts = plain.as_tagged(plain.random_corpus("files"))
    whole, target, other = make(texts), make(texts[:2]), make(texts[2:], punctuation="keep", floor=9)
    for options in ({}, {"n": 2}, {"items": "frames"}):
        expected = whole.keywords(within="document_id <= 2", direction="both", top=0, **options).rows
        assert target.keywords(against=other.path, direction="both", top=0, **options).rows == expected


@pytest.mark.parametrize(
    "text",
    [
        "x\t1977\nTea\t20\ntea\t2\nnull\t1\n",
        "#Word Types: 3\n#Word Tokens: 2000\n#Search Hits: 0\n1\t1977\tx\t\n2\t22\ttea\t\n3\t1\tnull\t\n",
        "Type\tPOS\tHeadword\tRank\tFreq\tRange\nx\t\t\t1\t1977\t2\ntea\t\t\t2\t22\t1\nnull\t\t\t3\t1\t1\n",
        'My list\r\n\r\nn,Word,Frequency\r\n1,x,"1,977"\r\n1,TEA,22\r\n1,null,1\r\n',
        'Rank,Wordform,Frequency\n1,x,1977\n2,tea,22\n3,null,1\n4,",",500\n5,tea x,9\n,Total,2509\n',
        ",feature,frequency\n1,x,1977\n2,tea,22\n3,null,1\n",
        "N\tWord\tAbsolute frequency\n1\tx\t1977\n2\ttea\t22\n3\tnull\t1\n",
        "rank,lemma,word,freq\n1,y,x,1977\n2,y,tea,22\n3,y,null,1\n",
        "   1977 x\n     22 tea\n      1 null\n",
        "word count\nx 1977\ntea 22\nnull 1\n",
        '101\tx\t1977\n102\t"\t70\n103\ttea\t22\n104\t"\t7\n105\tnull\t1\n',
        "\ufeffcount;item\n1.977;x\n22;tea\n1;null",
    ],
)
def test_a_frequency_list_means_the_same_in_any_layout(tea, tmp_path, text):
    (tmp_path / "list.txt").write_text(text, "utf-8")
    rows = by_item(tea.keywords(against=tmp_path / "list.txt"))
    assert {item: (row["reference_frequency"], row["reference_per_million"]) for item, row in rows.items()} == {
        "tea": (22, 11_000), "null": (1, 500), "new": (0, 0),
    }  # fmt: skip


@pytest.fixture(scope="module")
def tea(tmp_path_factory):
    import phrasebase

    folder = tmp_path_factory.mktemp("tea")
    (folder / "a.txt").write_text("tea null new x " * 5)
    with phrasebase.build(folder / "c.duckdb", folder, max_n=1) as corpus:
        yield corpus


def test_below_a_lists_cut_off_is_not_zero(tea, tmp_path):
    (tmp_path / "list.txt").write_text("x\t900\ntea\t11\n")
    with pytest.raises(PhrasebaseError, match="--reference-size"):
        tea.keywords(against=tmp_path / "list.txt")
    new = by_item(tea.keywords(against=tmp_path / "list.txt", reference_size=1280))["new"]
    assert (new["reference_frequency"], new["log_ratio"]) == (None, approx(math.log2(5 / 20 / (10 / 1280))))
    for text in ("x\t900\ntea\tmany\n", "word,freq\nx,\ntea,1", "word,freq\nx,0.512\ntea,1"):
        (tmp_path / "list.txt").write_text(text)
        with pytest.raises(PhrasebaseError, match="line 2: expected an item and a whole number"):
            tea.keywords(against=tmp_path / "list.txt")


@pytest.mark.parametrize("extension", ["tsv", "csv", "xlsx"])
def test_a_corpus_is_just_like_its_own_list(make, cli, tmp_path, extension):
    corpus, file = make('" " a , =b 007 " a', format="lines"), tmp_path / f"list.{extension}"
    options = {"min_frequency": 1, "punctuation": "keep", "top": 0}
    corpus.ngrams(n=1, **options).save(file)
    result = corpus.keywords(against=file, direction="both", **options)
    assert result["frequency"] == result["reference_frequency"] and len(result) == 5
    assert "is read by this command" in cli("keywords", corpus.path, "--against", file, "--output", file).err


def test_a_reference_that_does_not_fit_is_refused_or_remarked_on(tea, make, tmp_path):
    with pytest.raises(PhrasebaseError, match="overlap"):
        tea.keywords(against=tea.path)
    with pytest.raises(PhrasebaseError, match="lacks 100% of this text, such as NN"):
        make("a/NN " * 1001).keywords(against=make("a/nn").path, attribute="tag")
    (tmp_path / "list.txt").write_text("#Word Types: 3\n#Word Tokens: 2000\n1\t22\ttea\n2\t1\tnull\n")
    assert tea.keywords(against=tmp_path / "list.txt")["item"] == ["null", "tea"]  # The others may be stop words.
    with pytest.raises(PhrasebaseError, match="add up to 23"):
        tea.keywords(against=tmp_path / "list.txt", reference_size=20)
    assert "lacks 25.0% of this text, most of all new" in tea.keywords(against=make("tea null x").path).notes[0]


def test_the_options_of_keywords_take_effect(make, cli):
    corpus = make(["tea " * 8 + "x " * 32, "tea tea " + "emma " * 30 + "x " * 18, "x " * 30], format="lines")
    rows = by_item(corpus.keywords(within=FIRST, direction="both", confidence=0.99, added=1000))
    error = math.sqrt(1 / 8 - 1 / 40 + 1 / 2 - 1 / 80) / math.log(2)
    assert rows["tea"]["log_ratio_high"] == approx(3 + stats.norm.ppf(0.995) * error)
    assert rows["tea"]["simple_maths"] == approx(201 / 26)
    assert rows["emma"]["keyness"] == approx(rows["emma"]["log_likelihood"] / 2)
    assert corpus.keywords(within=FIRST, direction="both", min_documents=2)["item"] == ["x"]
    ordered = cli("keywords", corpus.path, "--within", FIRST, "--order-by", "frequency DESC", "--format", "csv")
    assert [row["item"] for row in ordered.rows] == ["x", "tea"]


@pytest.mark.parametrize("name", ["size", "hits", "words", "frequency", "documents", "item", "line", "position"])
def test_metadata_may_be_named_like_a_column_of_a_result(make, name):
    corpus = make({"a.txt": "x y x y", "b.txt": "x. Y", "metadata.csv": f"file,{name}\na,7000\nb,7001"})
    assert [row[:3] for row in corpus.distribution("x", by=name)] == [(7000, 2, 4), (7001, 1, 2)]
    assert corpus.distribution("x")["frequency"] == [2, 1] and corpus.distribution("x")["words"] == [4, 2]
    assert corpus.profile(by=name)["words"] == [4, 2]
    assert corpus.kwic("x", show=name)["position"] == [1, 3, 5]


def test_each_item_has_its_own_rows_with_zeros(small):
    assert [row[:4] for row in small.distribution("owl|fox", by="party", each=True)] == [
        ("Tory", "fox", 1, 14), ("Tory", "owl", 0, 14), ("Whig", "fox", 3, 26), ("Whig", "owl", 3, 26),
    ]  # fmt: skip


def test_groups_can_be_the_parts_of_dispersion(make):
    (row,) = make({"a/1": "x y", "a/2": "x x", "b/1": "y y y y"}).dispersion("x", by="folder").to_dicts()
    assert (row["documents"], row["range"], row["dp"]) == (2, 0.5, 0.5)


def test_key_triples(ewt):
    within = "document LIKE 'reviews%'"
    ((item, frequency, *_),) = ewt.keywords(within=within, items="triples", top=1)
    assert len(ewt.kwic(item, within=within, top=0)) == frequency


def test_keywords_work_in_bare_duckdb_without_p_values(europarl):
    statement = f"SELECT item, p_value FROM keywords(within := '{FIRST}')"
    assert bare(europarl.path, [statement]) == [[europarl.keywords(within=FIRST)["item"][0], None]]


def test_dispersion_equals_the_textbook_formulas(make):
    texts = plain.random_corpus("dispersion", documents=30)
    corpus = make(plain.as_tagged(texts))
    parts = [[form.lower() for s in text for form, _ in s if plain.is_word(form)] for text in texts[3:]]
    parts = [part for part in parts if part]
    running = list(itertools.chain(*parts))
    total, expected = len(running), {}
    for word, f in Counter(running).items():
        hits = [part.count(word) for part in parts]
        dp = sum(abs(h / f - len(part) / total) for h, part in zip(hits, parts, strict=True)) / 2
        rates = [h / len(part) for h, part in zip(hits, parts, strict=True)]
        places = [place for place, token in enumerate(running) if token == word]
        gaps = [b - a for a, b in itertools.pairwise([places[-1] - total, *places])]
        expected[word] = approx(
            (
                f,
                sum(map(bool, hits)),
                sum(map(bool, hits)) / len(parts),
                dp,
                dp / (1 - min(map(len, parts)) / total),
                1 - statistics.pstdev(rates) / statistics.mean(rates) / math.sqrt(len(parts) - 1),
                sum(min(gap, total / f) for gap in gaps) / (total / f),
            )
        )
    assert any(row.expected[1] < len(parts) for row in expected.values())
    assert {row[0]: row[1:] for row in corpus.dispersion("*", each=True, within="document_id > 3", top=0)} == expected
    assert corpus.dispersion('"owl"', within="document_id > 3").rows[0][1:] == expected["owl"]


def test_dispersion_in_one_document_is_defined_where_it_can_be(tea):
    assert tea.dispersion("tea null").rows == [("tea null", 5, 1, 1, 0, None, None, 5)]


def test_a_distribution_has_its_zeros_and_denominators(small):
    assert [row[:6] for row in small.distribution("owl", by="Party")] == [
        ("Tory", 0, 14, 0, 0, 1),
        ("Whig", 3, 26, approx(3e6 / 26), 1, 1),
    ]
    assert small.distribution("red fox", by="year, group", bin=100).rows[0][:4] == (1800, "x", 3, 26)
    assert small.distribution("red fox", by="year", bin=100).rows[0][:6] == (1800, 4, 40, 100_000, 2, 2)
    by_document = small.distribution("owl")
    assert (by_document["document"], by_document["year"], by_document["frequency"]) == (
        ["a.txt", "b.txt"],
        [1840, 1860],
        [3, 0],
    )
    with pytest.raises(PhrasebaseError, match="Only numbers and dates"):
        small.distribution("owl", by="party", bin=2)
    with pytest.raises(PhrasebaseError, match='No column "yeer" in --by'):
        small.distribution("owl", by="yeer")


def test_dates_are_binned_by_year(sotu):
    by_date = counts(sotu.distribution("liberty", by="date", bin=100))
    assert list(by_date) == [1700, 1800, 1900, 2000]
    assert sum(by_date.values()) == sotu.ngrams(matching="liberty")["frequency"][0]


def test_a_rates_interval_widens_with_the_differences_between_documents(make):
    texts = {"even/1": "a b", "even/2": "a b", "odd/1": "a " * 8 + "b b", "odd/2": "b " * 30, "zero/1": "b b b b"}
    rows = make(texts, format="lines").distribution("a", by="folder").to_dicts()
    # Against a rate of 0.2 the two odd texts are 6 over and 6 under: a variance of 2 * 72, or 18 times their 8 hits.
    for row, effect in zip(rows, [1, 18, 1], strict=True):
        low, high = (row[f"per_million_{end}"] * row["words"] / 1e6 for end in ("low", "high"))
        assert low <= row["frequency"] < high
        for mean in (low, high):
            assert (row["frequency"] - mean) ** 2 == approx(1.96**2 * effect * mean)


def test_the_hits_of_a_search_are_compared_by_words_or_as_choices(make, cli, tmp_path):
    corpus = make(
        {"a/1.txt": "In fact it is. Yet it is. In fact, no.", "b/2.txt": "Yet so. Yet in, fact. In fact so it is so."}
    )
    (tmp_path / "list.txt").write_bytes(
        "\r\n".join(["yet", "", "in fact", *(f"x{n} y{n}" for n in range(150)), "in"]).encode("utf-16")
    )
    options = {"within": "folder = 'a'", "direction": "both", "min_frequency": 1}
    listed = corpus.kwic(f"file:{tmp_path / 'list.txt'}")["node"]
    assert listed == ["In fact", "Yet", "In fact", "Yet", "Yet", "in", "In fact"]
    assert (
        "is read by"
        in cli("kwic", corpus.path, f"so & file:{tmp_path / 'list.txt'}", "--output", tmp_path / "list.txt").err
    )
    for search in ("in fact | yet", '"in"%c "fact" | "Yet"'):
        rows = corpus.keywords(search=search, **options).to_dicts()
        assert {r["item"]: (r["frequency"], r["reference_frequency"]) for r in rows} == {
            "in fact": (2, 1),
            "yet": (1, 2),
        }
        assert rows[0]["log_ratio"] == pytest.approx(math.log2((2 / 10) / (1 / 11)))
    assert sorted(corpus.keywords(search="in fact | yet", as_choices=True, **options)["log_ratio"]) == pytest.approx(
        [-1, 1]
    )
    assert corpus.keywords(items="frames", matching="in fact *", **options)["item"] == ["in fact *"]
    assert set(corpus.keywords(matching="yet | fact", **options)["item"]) == {"yet", "fact"}
    assert "spaces around the bar" in corpus.distribution("yet|in fact|so").notes[0]
