import pytest
from conftest import everything, forms, sentences

from phrasebase import PhrasebaseError


def conllu(*lines):
    """Token lines are given as "id form lemma upos xpos head misc", as far as needed."""

    def expand(line):
        if not line or line.startswith("#"):
            return line
        number, form, lemma, upos, xpos, head, misc = (line.split(" ") + ["_"] * 7)[:7]
        return "\t".join([number, form.replace("~", " "), lemma, upos, xpos, "_", head, "_", "_", misc])

    return "\n".join(map(expand, lines)) + "\n"


def test_lines_are_sentences_and_spaces_split_tokens(make):
    corpus = make("a.b ,c\t d\n\n  e. F", format="lines")
    assert forms(corpus) == ["a.b", ",c", "d", "e.", "F"]
    assert sentences(corpus) == ["a.b ,c d", "e. F"]


def test_the_last_separator_splits_a_tagged_token(make):
    corpus = make(["1-1/2/cd //in a_b/NN", "New_York_NNP and/or_CC __SYM"], format="tagged")
    assert corpus.sql("SELECT form, tag FROM tokens ORDER BY position").rows == [
        ("1-1/2", "cd"), ("/", "in"), ("a_b", "NN"), ("New_York", "NNP"), ("and/or", "CC"), ("_", "SYM"),
    ]  # fmt: skip


def test_an_untagged_token_is_named_with_its_line(make):
    with pytest.raises(PhrasebaseError, match=r'000.txt, line 3: "oops" has no tag'):
        make("a/D b/N\n\nc/D oops d/N", format="tagged")


def test_formats_are_recognised_and_can_be_mixed(make):
    corpus = make({"a": "Raw text, and/or more.", "b": "red/J fox/N", "c.txt": conllu("1 Hi hi INTJ"), "d": "Last"})
    assert corpus.sql("FROM documents ORDER BY document_id")["source_format"] == [
        "text",
        "tagged",
        "conllu",
        "text",
    ]
    assert sentences(corpus) == ["Raw text, and/or more.", "red fox", "Hi", "Last"]
    assert everything(corpus, attribute="tag") == {"J": 1, "N": 1, "INTJ": 1}
    assert not any(corpus.check()["faults"])


def test_conllu_ranges_and_empty_nodes_are_not_words(make):
    text = conllu(
        '1 " " PUNCT _ _ SpaceAfter=No', "2 #1", "3 _", "3.1 ghost", "4-5 zum", "4 zu", "5 dem", "6 10~000",
        "7-8 don't _ _ _ _ SpaceAfter=No", "7 do", "8 n't", "9 .",
    )  # fmt: skip
    corpus = make({"a.conllu": text})
    assert forms(corpus) == ['"', "#1", "_", "zu", "dem", "10 000", "do", "n't", "."]
    assert sentences(corpus) == ["\"#1 _ zum 10 000 don't."]
    assert everything(corpus, matching="10*") == {"10\u00a0000": 1}


def test_the_tag_is_xpos_or_else_upos_and_a_missing_lemma_is_the_word(make):
    corpus = make({"a.conllu": conllu("1 Ran run VERB VBD", "2 Foo _ X", "3 bar <unknown> X")})
    assert everything(corpus, attribute="tag") == {"VBD": 1, "X": 2}
    assert everything(corpus, attribute="lemma") == {"run": 1, "foo": 1, "bar": 1}


def test_conllu_comments_describe_documents_and_sentences(make):
    text = conllu(
        "# newdoc id = one", "# year = 1990", "# meta::genre = chat", "# sex = f", "1 alpha", "",
        "# sex = m", "1 beta", "",
        "# newdoc id = two", "# year = 2010", "# sex = f", "1 gamma", "", "# sex = m", "1 delta",
    )  # fmt: skip
    corpus = make({"a.conllu": text})
    assert corpus.sql("SELECT document, year, genre FROM documents ORDER BY 1").rows == [
        ("one", 1990, "chat"),
        ("two", 2010, None),
    ]
    result = corpus.ngrams(n=1, min_frequency=1, within="year < 2000 AND sex = 'm'")
    assert result.rows == [("beta", 1, 1e6, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu("# c", "1 a") + "2\tb\t_\n", "line 3: expected 10 tab-separated fields, found 3"),
        (conllu("1 a", "2 b", "1 c"), "line 3: expected token number 3"),
        (conllu("1 a _ _ _ 7"), 'line 1: the head "7"'),
    ],
)
def test_malformed_conllu_is_named_with_its_line(make, text, message):
    with pytest.raises(PhrasebaseError, match=f"a.conllu, {message}"):
        make({"a.conllu": text})


def test_what_is_no_text_is_left_out_and_reported(make):
    corpus = make({"a.txt": "one", "README.md": "two", ".DS_Store": b"\0\1", ".git/x": "three", "empty.txt": ""})
    assert everything(corpus) == {"one": 1}
    assert "Left out, as no texts: .DS_Store, .git, README.md." in corpus.notes
    assert "Documents without words: empty.txt." in corpus.notes


def test_a_text_about_cats_is_a_text(make):
    assert everything(make({"cats.txt": "dogs hate", "dogs.txt": "cats"})) == {"dogs": 1, "hate": 1, "cats": 1}


def test_german_ordinals_end_no_sentence(make):
    assert sentences(make("Am 3. Mai kam z. B. Regen. Es war 1990. Dann", language="de")) == [
        "Am 3. Mai kam z. B. Regen.", "Es war 1990.", "Dann",
    ]  # fmt: skip


def test_an_encoding_can_be_named(make):
    corpus = make("Привет мир".encode("koi8-r"), encoding="koi8-r")
    assert everything(corpus) == {"привет": 1, "мир": 1}
    with pytest.raises(PhrasebaseError, match="line 2: this is not valid utf-8"):
        make("ok\ncafé".encode("latin-1"), encoding="utf-8")


def test_page_breaks_do_not_change_the_encoding(make):
    page = "Some plain words on a page of their own.\n" * 40 + "\f\n"
    corpus = make([page * 3, page * 3 + "café naïve"])
    assert corpus.sql("SELECT DISTINCT source_encoding FROM documents").rows == [("utf-8",)]
    assert everything(corpus, matching="caf*") == {"café": 1}


def test_a_late_accent_is_not_missed(make):
    assert everything(make("plain words. " * 30_000 + "café"), matching="caf*") == {"café": 1}


def test_a_query_says_which_annotation_it_lacks(make):
    corpus = make("no tags here")
    for ask in (
        corpus.posgrams,
        lambda: corpus.ngrams(tags="NN"),
        lambda: corpus.ngrams(attribute="word/tag"),
    ):
        with pytest.raises(PhrasebaseError, match="no part-of-speech tags"):
            ask()
    with pytest.raises(PhrasebaseError, match="no lemmas"):
        corpus.ngrams(attribute="lemma")
