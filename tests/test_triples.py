import importlib.util
import math
from collections import Counter

import pytest
from conftest import everything, require, sentences, write_files
from pytest import approx

import phrasebase

MODEL = "en_core_web_sm"
# Each sentence with its triples, and its parse in Universal Dependencies as form/lemma/upos/head/relation.
CONSTRUCTIONS = {
    "The boat was sunk by a storm.": (
        "storm sink boat",
        "The/the/DET/2/det boat/boat/NOUN/4/nsubj:pass was/be/AUX/4/aux:pass sunk/sink/VERB/0/root by/by/ADP/7/case a/a/DET/7/det storm/storm/NOUN/4/obl:agent",
    ),
    "She opened and read the letter.": (
        "she open ?, she read letter",
        "She/she/PRON/2/nsubj opened/open/VERB/0/root and/and/CCONJ/4/cc read/read/VERB/2/conj the/the/DET/6/det letter/letter/NOUN/4/obj",
    ),
    "The two boats planned to sail together.": (
        "boat plan ?, boat sail ?",
        "boats/boat/NOUN/2/nsubj planned/plan/VERB/0/root to/to/PART/4/mark sail/sail/VERB/2/xcomp",
    ),
    "He persuaded Mary to buy a boat.": (
        "he persuade mary, mary buy boat",
        "He/he/PRON/2/nsubj persuaded/persuade/VERB/0/root Mary/Mary/PROPN/2/obj to/to/PART/5/mark buy/buy/VERB/2/xcomp boats/boat/NOUN/5/obj",
    ),
    "The boat that capsized was old.": (
        "boat capsize ?, boat be ?",
        "boat/boat/NOUN/5/nsubj that/that/PRON/3/nsubj capsized/capsize/VERB/1/acl:relcl was/be/AUX/5/cop old/old/ADJ/0/root",
    ),
    "I read the letter she wrote.": (
        "i read letter, she write letter",
        "I/I/PRON/2/nsubj read/read/VERB/0/root letters/letter/NOUN/2/obj she/she/PRON/5/nsubj wrote/write/VERB/3/acl:relcl",
    ),
    "They went without food.": (
        "they go_without food",
        "They/they/PRON/2/nsubj went/go/VERB/0/root without/without/ADP/4/case food/food/NOUN/2/obl",
    ),
    "She gave up her job.": (
        "she give_up job",
        "She/she/PRON/2/nsubj gave/give/VERB/0/root up/up/ADP/2/compound:prt jobs/job/NOUN/2/obj",
    ),
    "Dogs and cats eat meat.": (
        "dog eat meat, cat eat meat",
        "Dogs/dog/NOUN/4/nsubj and/and/CCONJ/3/cc cats/cat/NOUN/1/conj eat/eat/VERB/0/root meat/meat/NOUN/4/obj",
    ),
    "The boat is under water.": (
        "boat be_under water",
        "boat/boat/NOUN/4/nsubj is/be/AUX/4/cop under/under/ADP/4/case water/water/NOUN/0/root",
    ),
    "He is a doctor.": ("he be doctor", "He/he/PRON/3/nsubj is/be/AUX/3/cop doctor/doctor/NOUN/0/root"),
    "She wants to be kissed.": (
        "she want ?, ? kiss she",
        "She/she/PRON/2/nsubj wants/want/VERB/0/root to/to/PART/5/mark be/be/AUX/5/aux:pass kissed/kiss/VERB/2/xcomp",
    ),
    "Stop the car.": ("? stop car", "Stop/stop/VERB/0/root cars/car/NOUN/1/obj"),
}


def as_conllu(parse):
    rows = (token.split("/") for token in parse.split())
    return "".join(
        f"{n}\t{f}\t{lemma}\t{upos}\t_\t_\t{head}\t{rel}\t_\t_\n"
        for n, (f, lemma, upos, head, rel) in enumerate(rows, 1)
    )


def by_document(corpus):
    return corpus.sql(
        "SELECT string_agg(concat_ws(' ', coalesce(subject, '?'), verb, coalesce(object, '?')), ', '"
        " ORDER BY position, subject_position) AS found FROM triples GROUP BY document_id ORDER BY document_id"
    )["found"]


@pytest.fixture
def spacy():
    require(all(map(importlib.util.find_spec, ["spacy", "loky", MODEL])), f"needs the annotate extra and {MODEL}")
    return importlib.import_module("spacy")


def test_each_construction_in_universal_dependencies(make):
    corpus = make([as_conllu(parse) for _, parse in CONSTRUCTIONS.values()])
    assert by_document(corpus) == [triples for triples, _ in CONSTRUCTIONS.values()]


def test_each_construction_as_spacy_parses_it(make, spacy):
    corpus = make(list(CONSTRUCTIONS), annotate=MODEL)
    assert by_document(corpus) == [triples for triples, _ in CONSTRUCTIONS.values()]
    assert sentences(corpus) == list(CONSTRUCTIONS)


def test_annotation_on_all_cores_equals_spacys_own(tmp_path, spacy, monkeypatch):
    monkeypatch.setattr("phrasebase.loaders.annotation.BATCH_CHARACTERS", 100)
    texts = [f"{a}\n{b}\n\n{a}" for a in list(CONSTRUCTIONS)[:3] for b in CONSTRUCTIONS]
    folder = write_files(tmp_path / "texts", [*texts, "", "kept/AS is/TAGGED"])
    pipeline = spacy.load(MODEL)
    parsed = pipeline.pipe(paragraph.replace("\n", " ") for text in texts for paragraph in text.split("\n\n"))
    expected = [(token.text, token.lemma_, token.tag_) for paragraph in parsed for token in paragraph]
    with phrasebase.build(tmp_path / "c.duckdb", folder, annotate=MODEL, max_n=1) as corpus:
        tokens = corpus.sql("SELECT form, lemma, tag FROM tokens ORDER BY position").rows
        assert tokens == [*expected, ("kept", None, "AS"), ("is", None, "TAGGED")]
        assert not any(corpus.check()["faults"])


def test_annotation_keeps_the_tokens_and_sentences_of_lines(make, spacy):
    corpus = make("He ca n't go. She can\nwell-known words", format="lines", annotate=MODEL)
    assert sentences(corpus) == ["He ca n't go. She can", "well-known words"]
    assert everything(corpus, attribute="lemma", matching="word") == {"word": 1}


def test_a_missing_model_is_named(make, spacy):
    with pytest.raises(phrasebase.PhrasebaseError, match="spacy download xx_none"):
        make("Some words.", annotate="xx_none")


def test_subjects_and_objects_agree_with_ewts_enhanced_dependencies(ewt, data):
    """The treebank's own enhanced layer also propagates subjects and resolves relative pronouns."""
    theirs, offset = set(), 0
    for path in sorted((data / "corpora/ud-ewt").iterdir()):
        for sentence in path.read_text("utf-8").strip().split("\n\n"):
            rows = [row for line in sentence.split("\n") if (row := line.split("\t"))[0].isdigit()]
            for row in rows:
                for head, relation in (edge.split(":", 1) for edge in row[8].split("|")):
                    role = {"nsubj": "s", "nsubj:xsubj": "s", "obl:agent": "s", "obj": "o", "nsubj:pass": "o"}.get(
                        relation
                    )
                    if role and head.isdigit() and rows[int(head) - 1][3] == "VERB":
                        theirs.add((role, offset + int(head), offset + int(row[0])))
            offset += len(rows)
    ours = set(
        ewt.sql(
            """
            WITH verbs AS (FROM triples SEMI JOIN (FROM tokens WHERE upos = 'VERB') USING (position))
            SELECT 's', position, subject_position FROM verbs WHERE subject IS NOT NULL
            UNION SELECT 'o', position, object_position FROM verbs JOIN dependencies USING (position)
            WHERE (position, object_position) NOT IN (SELECT (head_position, position) FROM dependencies WHERE relation LIKE 'obl%')
                AND object IS NOT NULL
            """
        )
    )
    assert len(ours & theirs) > 0.93 * len(ours) and len(ours & theirs) > 0.96 * len(theirs)


def test_scores_use_the_marginals_of_the_relation(make):
    clauses = ["boat sink ?"] * 2 + [
        "boat carry food",
        "man carry water",
        "man eat food",
        "man eat food",
        "man drink water",
    ]
    parse = "{0}/{0}/NOUN/2/nsubj {1}s/{1}/VERB/0/root {2}/{2}/NOUN/2/obj"
    corpus = make([as_conllu(parse.format(*clause.split()).split(" ?")[0]) for clause in clauses])
    doing = corpus.collocates("boat", unit="subject_of", measure="mi", min_frequency=1)
    assert doing.rows == [
        ("sink", 2, 2, 2, approx(math.log2(2 * 7 / (3 * 2)))),
        ("carry", 1, 2, 1, approx(math.log2(7 / 6))),
    ]
    done = corpus.contrast("food", "water", unit="object_of")
    assert [row[:3] for row in done] == [("eat", 2, 0), ("carry", 1, 1), ("drink", 0, 1)]
    assert done["t_score"][0] == approx((2.5 / 4.5 - 0.5 / 3.5) / math.sqrt(2.5 / 4.5**2 + 0.5 / 3.5**2))
    assert corpus.sketch("eat", min_frequency=1).rows == [
        ("object", "food", 2, 2, approx(14 + math.log2(4 / 5))),
        ("subject", "man", 2, 2, approx(14 + math.log2(4 / 6))),
    ]
    assert corpus.triples(object="?", within="document_id > 1").rows == [("boat", "sink", None, 1, 1)]


def test_a_sketch_counts_the_modifiers_in_the_treebank(ewt, data):
    expected = Counter()
    for path in (data / "corpora/ud-ewt").iterdir():
        for sentence in path.read_text("utf-8").strip().split("\n\n"):
            rows = {row[0]: row for line in sentence.split("\n") if (row := line.split("\t"))[0].isdigit()}
            for row in rows.values():
                if row[7] in ("amod", "advmod", "compound") and rows[row[6]][2].lower() == "service" and row[1] != "#":
                    expected[row[2].lower()] += 1
    sketch = ewt.sketch("service", top=0, min_frequency=1)
    assert {row[1]: row[2] for row in sketch if row[0] == "modifier"} == expected
