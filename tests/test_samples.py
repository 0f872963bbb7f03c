"""Real files load with no option, and their counts equal those of other tools."""

import json
import re
import unicodedata
from collections import Counter
from xml.etree import ElementTree

import conllu
import pytest
import regex
import webvtt
from conftest import require
from nltk import Tree

import phrasebase


@pytest.fixture(scope="module")
def samples(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("samples") / "c.duckdb"
    with phrasebase.build(path, data / "samples", max_n=1) as corpus:
        yield corpus


def tokens(corpus, file, columns="form"):
    rows = corpus.sql(
        f"SELECT {columns} FROM tokens JOIN documents USING (document_id) WHERE source_file = ? ORDER BY position",
        [file],
    )
    return rows.rows if "," in columns else rows[columns]


def letters(text):
    return "".join(regex.findall(r"[\p{L}\p{M}\p{N}]", text))


def files(data, folder):
    found = {f"{folder}/{path.name}": path for path in sorted((data / "samples" / folder).iterdir())}
    require(found, "the samples are missing")
    return found.items()


def test_every_file_but_the_sheet_is_read(samples, data):
    names = {path.relative_to(data / "samples").as_posix() for path in (data / "samples").glob("*/*")}
    assert set(samples.sql("FROM documents")["source_file"]) == names - {"tables/ELTeC-eng_metadata.tsv"}
    assert not any(samples.check()["faults"])


def test_conllu(samples, data):
    for name, path in files(data, "conllu"):
        words = [
            word
            for sentence in conllu.parse(path.read_text("utf-8"))
            for word in sentence
            if isinstance(word["id"], int)
        ]
        assert tokens(samples, name, "form, upos") == [(word["form"], word["upos"]) for word in words]


def test_verticals(samples, data):
    for name, path in files(data, "vertical"):
        lines = "".join(ElementTree.parse(path).getroot().itertext()).splitlines()
        rows = [line.split("\t") for line in lines if line]
        assert tokens(samples, name, "form, tag, lemma, upos") == [
            (*row[:2], None if row[2] == "_" else row[2], row[4]) for row in rows
        ]
    assert samples.kwic("Sent", within="speaker = 'Wikinews'").rows


def test_brackets_and_tags(samples, data, tmp_path):
    def leaves(path):
        return [pair for pair in Tree.fromstring(f"(ALL {path.read_text('utf-8')})").pos() if pair[1] != "-NONE-"]

    for name, path in files(data, "brackets"):
        brackets = {"-LRB-": "(", "-RRB-": ")"}
        assert tokens(samples, name, "form, tag") == [(brackets.get(word, word), tag) for word, tag in leaves(path)]
    for name, path in files(data, "tagged"):
        assert tokens(samples, name, "form, tag") == [tuple(t.rsplit("_", 1)) for t in path.read_text("utf-8").split()]
    with phrasebase.build(tmp_path / "c.duckdb", data / "corpora/treebank", max_n=1) as treebank:
        expected = Counter(tag for path in (data / "corpora/treebank").glob("*.mrg") for _, tag in leaves(path))
        assert dict(treebank.sql("SELECT tag, count(*) FROM tokens GROUP BY tag").rows) == expected


def test_tei_and_bnc(samples, data):
    for name, path in [*files(data, "tei"), *files(data, "bnc")]:
        root = ElementTree.parse(path).getroot()
        marked = [e for e in root.iter() if re.sub("{.*}", "", e.tag) in ("w", "pc", "c")]
        assert not marked or tokens(samples, name) == ["".join(e.itertext()).strip() for e in marked]
        assert letters("".join(tokens(samples, name))) == letters("".join(root[1].itertext()))
    assert samples.sql("SELECT text, sex FROM sentences WHERE speaker LIKE 'PS%' ORDER BY sentence_id").rows == [
        ("We'll sail in spite of the strong wind.", "f"),
        ("Th the boat sank!", "m"),
    ]
    assert tokens(samples, "bnc/ZZ1.xml", "lemma, tag, upos")[1] == ("will", "VM0", "VERB")
    assert samples.sql("SELECT count(*) FROM lexicon WHERE features = 'Multiword=PRP'").rows == [(3,)]


def test_running_text_loses_and_gains_no_letter(samples, data):
    expected = {
        name: re.sub(r"\[.*?\]", "", " ".join(cue.text for cue in webvtt.read(path)))
        for name, path in files(data, "subtitles")
    }
    expected |= {name: json.loads(path.read_bytes())["text"] for name, path in files(data, "tables") if "json" in name}
    known = {"SJIS": "cp932", "Latin1": "latin-1", "Cyrillic": "cp1251", "UTF8": "utf-8-sig"}
    expected |= {name: path.read_text(known[name.split("-")[-1]]) for name, path in files(data, "encodings")}
    for name, text in expected.items():
        found = tokens(samples, name)
        assert letters("".join(found)) == letters(text)
        if "Japanese" not in name:
            plain = [word for word in text.split() if all(unicodedata.category(c)[0] in "LM" for c in word)]
            assert not Counter(plain) - Counter(found), name


@pytest.mark.parametrize(
    ("file", "language", "search", "node"),
    [
        ("encodings/French_Francais-Latin1", "fr", "homme", "homme"),
        ("encodings/Turkish_Turkce-UTF8", "tr", "insan hakları", "İnsan hakları"),
        ("encodings/Greek_Ellinika-UTF8", "el", "ΚΑΘΕΝΑΣ|ΆΝΘΡΩΠΟΣ", "άνθρωπος"),
        ("encodings/Russian_Russky-Cyrillic", "ru", "каждый человек", "Каждый человек"),
        ("conllu/de_pud-first200.conllu", "de", "zu dem", "zum"),
        ("encodings/Japanese_Nihongo-SJIS", "en", "人権", "人権"),
    ],
)
def test_a_language_is_recognised_and_can_be_searched(data, tmp_path, file, language, search, node):
    with phrasebase.build(tmp_path / "c.duckdb", data / "samples" / file, max_n=1) as corpus:
        assert corpus.settings["language"] == language
        assert node in [unicodedata.normalize("NFC", found) for found in corpus.kwic(search, top=0)["node"]]


def test_a_real_sheet_describes_the_novel(data, tmp_path):
    (tmp_path / "ENG18652_Carroll.txt").write_text("Alice")
    sheet = data / "samples/tables/ELTeC-eng_metadata.tsv"
    with phrasebase.build(tmp_path / "c.duckdb", tmp_path, metadata=sheet, max_n=1) as corpus:
        assert corpus.sql("SELECT author_birth, author_gender FROM documents").rows == [(1832, "M")]
