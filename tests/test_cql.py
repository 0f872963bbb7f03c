import random
import re

import plain
import pytest

from phrasebase import PhrasebaseError

# From CQP 3.4.33 on the UD EWT files, each query "within s": hits, the sum of their positions, and of their lengths.
FROM_CQP = [
    (r'"the"', 1721, 41314112, 1721),
    (r'"the"%c [tag="JJ"] [tag="NNS?"]', 198, 4553310, 594),
    (r'[lemma="take"] []{0,3} [tag="NN.*" & word!="place"]', 81, 2172466, 250),
    (r'[tag="DT"]? [tag="JJ"]* [tag="NN"]', 6672, 170896447, 10437),
    (r'[tag="JJ"]+', 3208, 84540140, 3208),
    (r'[tag="NN"] [tag="NN"]+', 803, 21510595, 1606),
    (r'[tag="VB.*"] [tag="RP"]?', 7659, 191306198, 7659),
    (r'"a|an"%c [] "of"', 69, 1683561, 207),
    (r'("in" | "on" "top" "of" | "on") "the"', 251, 6160819, 502),
    (r'[lemma="be"] [tag="RB"]* [tag="VBN"] "by"', 28, 635394, 87),
    (r'[word=".*ing" & !(tag="VBG" | tag="NN")]', 145, 3714404, 145),
    (r'"if"%c []* "then"', 14, 360965, 234),
    (r'[upos="ADJ"] ("," [upos="ADJ"])* "and" [upos="ADJ"]', 69, 2260002, 227),
    (r'[tag="PRP"] []{2} [tag="\."]', 141, 3839395, 564),
    (r'<s> [tag="MD"] [tag="PRP"]', 16, 404382, 32),
    (r'[tag="NNP"] "!" </s>', 18, 458856, 36),
    (r'"?"%l', 331, 8521290, 331),
    (r'[word="[A-Z]{2,}"] [word="\d+"]{1,2}', 12, 258400, 24),
    (r'([tag="IN"] [tag="DT"]? [tag="NN"]){2,}', 71, 1718715, 373),
    (r'[lemma="have" & tag!="VBG"] [upos!="VERB"]{0,2} [tag="VBN"] | "got" "to"', 340, 8377226, 805),
    (r'"\w+ly" [upos="ADJ" | upos="ADV"]', 106, 3035998, 212),
    (r'[]{1,3} "because"', 35, 829174, 133),
]


def spans(corpus, cql):
    """First and last position of each hit, from the table that the CQL is compiled to."""
    ctes = corpus.query_sql("kwic", cql).split(",\nbook AS")[0]
    return sorted(corpus.sql(f"{ctes} SELECT position, last_position FROM search_1"))


@pytest.mark.parametrize(("cql", "hits", "positions", "lengths"), FROM_CQP)
def test_hits_equal_those_of_cqp(ewt, cql, hits, positions, lengths):
    found = spans(ewt, cql)
    assert (len(found), sum(first for first, _ in found)) == (hits, positions)
    assert sum(last - first + 1 for first, last in found) == lengths


TESTS = {
    "[]": lambda form, tag: True,
    '"the"': lambda form, tag: form == "the",
    '"the|fox"%c': lambda form, tag: form.lower() in ("the", "fox"),
    '[tag="N|V"]': lambda form, tag: tag in "NV",
    "[word!='.{1,2}' & !(tag='D' | word='owl')]": lambda form, tag: len(form) > 2 and tag != "D" and form != "owl",
    '[word="tres"%d | word=="*"]': lambda form, tag: form in ("très", "*"),
}
REPEATS = {"?": (0, 1), "*": (0, 99), "+": (1, 99), "{2}": (2, 2), "{0,3}": (0, 3), "{2,}": (2, 99)}


def random_pattern(draw, depth):
    """CQL, and a function from a sentence and a set of starting places to the set of places after a match."""
    kind = draw.choice(["token", "sequence", "sequence", "either", "repeat"]) if depth else "token"
    if kind == "token":
        text, test = draw.choice(list(TESTS.items()))
        return text, lambda tokens, places: {p + 1 for p in places if p < len(tokens) and test(*tokens[p])}
    (a, after_a), (b, after_b) = random_pattern(draw, depth - 1), random_pattern(draw, depth - 1)
    if kind == "sequence":
        return f"{a} {b}", lambda tokens, places: after_b(tokens, after_a(tokens, places))
    if kind == "either":
        return f"({a} | {b})", lambda tokens, places: after_a(tokens, places) | after_b(tokens, places)
    mark, (least, most) = draw.choice(list(REPEATS.items()))

    def after_repeats(tokens, places):
        reached = set()
        for count in range(min(most, len(tokens) + 2) + 1):
            reached |= places if count >= least else set()
            places = after_a(tokens, places)
        return reached

    return f"({a}){mark}", after_repeats


def test_hits_equal_those_of_a_plain_matcher(make):
    texts = plain.random_corpus("cql")
    corpus = make(plain.as_tagged(texts))
    draw, with_hits = random.Random(5), 0
    for _ in range(70):
        cql, after = random_pattern(draw, 3)
        if after([], {0}):
            with pytest.raises(PhrasebaseError, match="optional"):
                corpus.kwic(cql)
            continue
        expected, offset = [], 1
        at_start, at_end = draw.random() < 0.2, draw.random() < 0.2
        cql = "<s> " * at_start + cql + " </s>" * at_end
        for tokens in (sentence for text in texts for sentence in text):
            longest = {}
            for start in range(1 if at_start else len(tokens)):
                if ends := {end for end in after(tokens, {start}) if not at_end or end == len(tokens)}:
                    longest.setdefault(min(ends), start)
            expected += [(offset + start, offset + end - 1) for end, start in longest.items()]
            offset += len(tokens)
        assert spans(corpus, cql) == sorted(expected), cql
        with_hits += bool(expected)
    assert with_hits > 30


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ('[^lema="x"]', 'Did you mean "lemma"'),
        ('[word="x"^', "expected ]"),
        ("[word=^x]", "in quotes"),
        ('[word^"x"]', "= or !="),
        ('"中" ^"(x"', "no regular expression"),
        ("[]{^3,1}", "smaller number"),
        ('("a" | ^)', "a token"),
        ('"a" ^within text', "--within"),
        ('"a" ^b', "another token"),
    ],
)
def test_a_syntax_error_points_at_the_spot(small, marked, message):
    with pytest.raises(PhrasebaseError, match=re.escape(message)) as caught:
        small.kwic(marked.replace("^", ""))
    assert str(caught.value).splitlines()[-1].index("^") == 2 + marked.index("^") + marked.count("中")


def test_cql_reads_letters_and_apostrophes_as_a_reader_does(make):
    corpus = make("Café don’t o'clock", format="lines")
    assert corpus.kwic(r""""\w+" "don't" [lc="o’clock"]""")["node"] == ["Café don’t o'clock"]


def test_features_are_a_set_and_labels_change_nothing(ewt):
    ((past,),) = ewt.sql("SELECT sum(frequency) FROM lexicon WHERE 'Tense=Past' IN string_split(features, '|')")
    for cql in ('[feats="Tense=Past"]', 'a:[feats contains "Tense=Past"]'):
        assert ewt.kwic(cql)["hits"][0] == past


def test_cql_says_which_annotation_it_lacks(small):
    with pytest.raises(PhrasebaseError, match=r"no lemmas.*--annotate"):
        small.kwic('[lemma="x"]')
