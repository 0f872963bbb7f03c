import random

import pytest
from conftest import forms, sentences, write_files

import phrasebase

# Tokens are separated by spaces, and sentences by |.
CASES = {
    "I don't want a second-place rock'n'roll prize.": "I don't want a second-place rock'n'roll prize .",
    "It cost $1,000.50, or 3.5%, in 1999.": "It cost $ 1,000.50 , or 3.5 % , in 1999 .",
    "Mr. Smith left the U.S. Army. MR. JONES stayed.": "Mr. Smith left the U.S. Army . | MR. JONES stayed .",
    "John F. Kennedy spoke, e.g. here. So did I. Then": "John F. Kennedy spoke , e.g. here . | So did I . | Then",
    "well--perhaps — not": "well -- perhaps — not",
    "'Tis the boys' 'own' _book_": "' Tis the boys ' ' own ' _ book _",
    '"Stop!" she cried. "Why?" He ran.': '" Stop ! " she cried . | " Why ? " | He ran .',
    "(It ended.) Next came No. 5. Then": "( It ended . ) | Next came No . 5 . | Then",
    "the cat sat. the dog ran.": "the cat sat . | the dog ran .",
    "Well... maybe. Wait... No!? Yes": "Well ... maybe . | Wait ... | No ! ? | Yes",
    "pens, ink, etc. and so on, etc. Then": "pens , ink , etc. and so on , etc. | Then",
    "A heading\n \t\nOne line\nruns on": "A heading | One line runs on",
    "tab\tand\u00a0space\u200bhere\x0cnow": "tab and space here now",
    "by the owner.Moreover, it don´t fit!I left": "by the owner . | Moreover , it don´t fit ! | I left",
    "ask Mr.Smith, Ph.D for java.util.Map now": "ask Mr. Smith , Ph . D for java . util . Map now",
    "see example.com today": "see example . com today",
    "« Oui. » Il part.": "« Oui . » | Il part .",
    "„Geh!“ Er ging.": "„ Geh ! “ | Er ging .",
    "यह है। वह था।": "यह है । | वह था ।",
    "我爱你。你好！abc中": "我 爱 你 。 | 你 好 ！ | abc 中",
    "これはコーヒーです": "こ れ は コーヒー で す",
    "می\u200cخواهم 한국어 말": "می\u200cخواهم 한국어 말",
}


@pytest.fixture(scope="module")
def tokenised(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("cases"), list(CASES))
    with phrasebase.build(folder / "cases.duckdb", folder, format="text", encoding="utf-8", max_n=1) as corpus:
        found = corpus.sql(
            """
            SELECT string_agg(line, ' | ' ORDER BY sentence_id) AS text
            FROM (SELECT document_id, sentence_id, string_agg(form, ' ' ORDER BY position) AS line FROM tokens GROUP BY ALL)
            GROUP BY document_id ORDER BY document_id
            """
        )
    return dict(zip(CASES, found["text"], strict=True))


@pytest.mark.parametrize("text", CASES)
def test_tokens_and_sentences(tokenised, text):
    assert tokenised[text] == CASES[text]


def test_any_text_can_be_put_together_again(make):
    draw = random.Random(3)
    pieces = [*"aAbé中のカ1.,!?'\"-()。…", "\u0301", "😀", "Mr", "U.S.", " ", " ", " ", "\n", "\n\n", "\t"]
    texts = ["x" + "".join(draw.choices(pieces, k=60)) for _ in range(300)]
    rebuilt = make(texts, format="text", encoding="utf-8").sql(
        "SELECT string_agg(form || if(space_after, ' ', ''), '' ORDER BY position) AS text"
        " FROM tokens GROUP BY document_id ORDER BY document_id"
    )
    assert [text.split() for text in rebuilt["text"]] == [text.split() for text in texts]


def test_sentences_show_the_text_as_written(make):
    corpus = make("“Don’t,” he said (twice).  Fine!\n\nNew paragraph")
    assert sentences(corpus) == ["“Don’t,” he said (twice).", "Fine!", "New paragraph"]
    assert corpus.sql("FROM sentences ORDER BY sentence_id")["starts_paragraph"] == [True, False, True]


def test_abbreviations_follow_the_language(make):
    assert forms(make("Tee bzw. Kaffee", language="de-AT")) == ["Tee", "bzw.", "Kaffee"]
