import plain
import pytest
from test_real_corpora import bare
from wcwidth import wcswidth

from phrasebase import PhrasebaseError


def lines(result):
    return list(zip(result["left"], result["node"], result["right"], strict=True))


@pytest.mark.parametrize("mode", ["break", "skip", "keep"])
def test_whatever_is_listed_can_be_looked_up(make, mode):
    corpus = make(plain.as_tagged(plain.random_corpus(f"look {mode}")), punctuation=mode)
    for query, options in [("ngrams", {"literal": True}), ("frames", {}), ("posgrams", {"attribute": "tag"})]:
        listed = corpus.query(query, n=3, top=0, within="document_id > 1").rows
        for item, frequency, *_ in listed[:: len(listed) // 4]:
            assert len(corpus.kwic(item, top=0, within="document_id > 1", **options)) == frequency, item


def test_listed_triples_and_odd_tags_can_be_looked_up(ewt, brown):
    for subject, verb, object, frequency, _ in ewt.triples(top=4).rows + ewt.triples(verb="*_*", top=2).rows:
        assert len(ewt.kwic(f"subject:{subject or '?'} verb:{verb} object:{object or '?'}", top=0)) == frequency
    ((posgram, frequency, *_),) = brown.posgrams(matching=r"md\* vb")
    assert brown.kwic(posgram, attribute="tag", literal=True)["hits"][0] == frequency


@pytest.mark.parametrize(
    ("search", "options", "nodes"),
    [
        ("STRONG", {}, ["Strong", "strong"]),
        ("Strong", {"case_sensitive": True}, ["Strong"]),
        ("strong*", {}, ["Strong", "strong", "strongly"]),
        ("strong *", {}, ["Strong tea"]),
        ("strong *", {"punctuation": "skip"}, ["Strong tea", "strong, sweet"]),
        ("strong, sweet", {}, ["strong, sweet"]),
        ("t?a|coffee", {}, ["tea", "coffee"]),
        ("sweet coffee | tea | sweet", {}, ["tea", "sweet coffee"]),
        ("strong* & tea", {}, ["Strong"]),
        ('strong* & !"tea"', {}, ["strong", "strongly"]),
        ("tea a", {"punctuation": "skip"}, []),
        ("coffee it's", {"punctuation": "skip"}, []),
        ("tea.", {}, ["tea."]),
        ("(strongly) brewed", {}, ["(strongly) brewed"]),
        ("it's", {}, ["It’s"]),
        ("[ sic ]", {"literal": True}, ["[sic]"]),
        ("'); DROP TABLE words; --", {}, []),
    ],
)
def test_the_search_language(drinks, search, options, nodes):
    assert drinks.kwic(search, **options)["node"] == nodes


@pytest.fixture(scope="module")
def drinks(tmp_path_factory):
    import phrasebase

    folder = tmp_path_factory.mktemp("drinks")
    (folder / "a.txt").write_text("Strong tea. A strong, sweet coffee")
    (folder / "b.txt").write_text("It’s (strongly) brewed [sic].", "utf-8")
    with phrasebase.build(folder / "c.duckdb", folder, max_n=1) as corpus:
        yield corpus


def test_context_is_the_text_as_written_and_stops_at_the_document(drinks):
    assert lines(drinks.kwic("strong|coffee|strongly", context=3)) == [
        ("", "Strong", "tea. A"),
        ("tea. A", "strong", ", sweet coffee"),
        ("strong, sweet", "coffee", ""),
        ("It’s (", "strongly", ") brewed ["),
    ]
    assert lines(drinks.kwic("sweet", sentence=True)) == [("A strong,", "sweet", "coffee")]


def test_lines_sort_by_any_place(make):
    corpus = make("b x, c. a x d. c X a a. c x a. x", format="text")

    def order(sort):
        return [" ".join(line).strip() for line in lines(corpus.kwic("x", sort=sort, sentence=True))]

    assert order("R1 R2") == ["x", "c x a.", "c X a a.", "b x , c.", "a x d."]
    assert order("1L, right") == ["x", "a x d.", "b x , c.", "c x a.", "c X a a."]
    with pytest.raises(PhrasebaseError, match="Cannot sort by YEAR"):
        order("year")


def test_pages_and_samples(sotu):
    every = sotu.kwic("liberty", top=0, context=0)["position"]
    assert every == sorted(every) and len(every) == sotu.ngrams(matching="liberty")["frequency"][0]
    assert sotu.kwic("liberty", top=7, page=3)["position"] == every[14:21]
    assert sotu.kwic("liberty", top=7, page=2, order_by="position DESC")["position"] == every[::-1][7:14]
    one, again, other = (sotu.kwic("liberty", sample=30, seed=seed)["position"] for seed in (1, 1, 2))
    assert one == again != other and len(set(one)) == 30 and set(one) < set(every)


def test_lines_can_be_restricted_to_a_collocate_and_show_metadata(small):
    result = small.kwic("fox", collocate="owl|ran", left=0, right=1, show="Party, year")
    assert result.rows == [("b.txt", "Tory", 1860, "A red", "fox", "ran . The top of the hill ,", 33, 1)]
    assert len(small.kwic("fox", collocate='[tag="N"]', right=4)) == 3
    with pytest.raises(PhrasebaseError, match='Did you mean "party"'):
        small.kwic("fox", show="part")


def test_the_node_lines_up_in_any_script(make, cli):
    corpus = make(["한국어 말 node", "漢字 node", "e\u0301e\u0301 हिन्दी node"])
    outcome = cli("kwic", corpus.path, "node")
    assert len({wcswidth(line[: line.index("node")]) for line in outcome.out.splitlines() if "node" in line}) == 1
    assert outcome.err == "hits: 3\n"


def test_plain_searches_work_in_bare_duckdb(europarl):
    statements = [
        "SELECT hits FROM kwic('the * of the')",
        "SELECT frequency FROM separation('human', 'rights', left := 0, right := 1)",
    ]
    statements += ["SELECT collocate FROM collocates('human')", "SELECT item FROM contrast('human', 'united')"]
    assert bare(europarl.path, statements) == [[2422], [297], ["rights"], ["rights"]]
    with pytest.raises(PhrasebaseError, match="CQL needs"):
        europarl.sql("""FROM kwic('[word="x"]')""")


def test_a_term_is_found_in_the_pieces_that_the_corpus_has(make, ewt):
    assert make("他说你好。It cost $100.").kwic("你好 | $100")["node"] == ["你好", "$100"]
    assert ewt.kwic("don't")["hits"][0] == ewt.ngrams(matching="do n't")["frequency"][0]


def test_a_verb_with_several_triples_is_one_hit(ewt):
    positions = ewt.kwic("verb:have", top=0)["position"]
    assert len(set(positions)) == len(positions) < sum(ewt.triples(verb="have", top=0)["frequency"])


def test_a_phrase_is_near_when_its_nearer_end_is(small):
    assert len(small.kwic("fox", collocate="the red", left=1, right=0)) == 3
    assert small.separation("fox", "the red", left=1, right=0)["mean"] == [-1]


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ("table:nowhere", "must be a table"),
        ("fox & ", "is empty"),
        ("verb:a verb:b", "each once"),
        ('red [tag="N"]', "CQL is faulty"),
        ('[upos!="X"]', "no universal part-of-speech tags"),
        ('[word="' + r"Mr\.|" * 60 + "]", "closing quote"),
        ('"[a' + r"Mr\.|" * 60 + '"', "no regular expression"),
    ],
)
def test_a_faulty_search_is_refused(small, search, message):
    with pytest.raises(PhrasebaseError, match=message):
        small.kwic(search)


def test_any_table_of_positions_can_be_the_hits(small):
    mine = "WITH mine AS (SELECT sentence_id, position, position AS last_position FROM tokens WHERE form = 'A') "
    assert small.sql(mine + "SELECT node FROM kwic('table:mine')").rows == [("A",)]
