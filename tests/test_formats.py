"""What each format's loader counts, and what it leaves out."""

import json
import random
import re
import zipfile
from collections import Counter
from io import BytesIO
from itertools import pairwise

import pytest
from conftest import everything, forms, sentences

from benchmarks.formats import WRITERS, pdf
from phrasebase import PhrasebaseError
from phrasebase.loaders import decoding
from phrasebase.loaders.reading import Part, Problem, read_file
from phrasebase.loaders.source import Choices, SourceFile

WESTERN = "le café où nous étions était déjà fermé à côté de la fenêtre près du théâtre français"
RUSSIAN = "все люди рождаются свободными и равными в своем достоинстве и правах они наделены разумом"


def story(words, seed=1, paragraphs=12):
    draw = random.Random(seed)

    def sentence():
        first, *rest = draw.choices(words.split(), k=draw.randint(4, 9))
        return [first.capitalize(), *rest[:2], ",", *rest[2:], "fin", "."]

    return [[sentence() for _ in range(3)] for _ in range(paragraphs)]


def bigrams(text):
    pairs = (pair for paragraph in text for sentence in paragraph for pair in pairwise(sentence))
    return Counter(" ".join(pair).lower() for pair in pairs if not {",", "."} & set(pair))


def by_file(corpus):
    found = {}
    for file, pair in corpus.sql(
        "SELECT source_file, a.word || ' ' || b.word FROM tokens AS a JOIN documents USING (document_id) JOIN tokens AS b"
        " ON b.position = a.position + 1 AND b.sentence_id = a.sentence_id WHERE a.is_word AND b.is_word"
    ):
        found.setdefault(file, Counter())[pair] += 1
    return found


@pytest.mark.parametrize(
    ("words", "encodings", "named"),
    [
        (WESTERN, ["utf-8", "utf-8-sig", "utf-16"], None),
        (WESTERN, ["cp1252"], "cp1252"),
        (RUSSIAN, ["koi8-r", "cp1251"], None),
    ],
    ids=["unicode", "named", "legacy"],
)
def test_a_text_gives_the_same_counts_in_every_format_encoding_and_line_end(make, words, encodings, named):
    text, files, formats = story(words), {}, {}
    for name, (format, write) in WRITERS.items():
        content = write(text)
        if isinstance(content, str):
            for encoding in encodings:
                for label, end in {"lf": "\n", "crlf": "\r\n", "cr": "\r"}.items():
                    files[f"{encoding}-{label}-{name}"] = content.replace("\n", end).encode(encoding)
        elif words == WESTERN:
            files[name] = content
        formats |= {file: format for file in files if file.endswith(name)}
    corpus = make(files, encoding=named)
    assert dict(corpus.sql("SELECT source_file, source_format FROM documents").rows) == formats
    assert by_file(corpus) == dict.fromkeys(files, bigrams(text))


def test_reading_in_blocks_changes_nothing(make, monkeypatch):
    text = story(WESTERN, paragraphs=100)
    files = {name: write(text) for name, (_, write) in WRITERS.items()}
    expected = make(files).sql("FROM sentences ORDER BY 1").rows
    monkeypatch.setattr(decoding, "BLOCK", 1009)
    monkeypatch.setattr("phrasebase.building.loading.ROW_CHARACTERS", 300)
    corpus = make(files)
    assert by_file(corpus) == dict.fromkeys(files, bigrams(text))
    assert corpus.sql("FROM sentences ORDER BY 1").rows == expected


def test_reading_on_all_cores_changes_nothing(make, monkeypatch):
    files = {name: write(story(WESTERN)) for name, (_, write) in WRITERS.items()} | {"zz.bin": b"\0\1\2" * 9}
    monkeypatch.setattr("phrasebase.loaders.reading._is_worth_sharing", lambda *_: True)
    corpus = make(files, skip_unreadable=True)
    assert by_file(corpus) == dict.fromkeys(WRITERS, bigrams(story(WESTERN)))
    assert corpus.sql("SELECT source_file FROM documents GROUP BY 1 ORDER BY min(document_id)")[
        "source_file"
    ] == sorted(WRITERS)


def test_html_keeps_what_a_reader_sees(make):
    page = """<!DOCTYPE html><title>A page</title><style>p {}</style><header>Site</header><ul class="x main-menu"><li>Home</ul>
    <article><header><h1>Big news</h1></header><p>A <b>fo</b>x &amp;amp;<!-- no --> an<br>owl

    met<script>no()</script><span hidden>no</span><p>Next<table><tr><td>a<td>b</table></article><footer>Legal</footer>"""
    corpus = make({"page": page})
    assert sentences(corpus) == ["Big news", "A fox &amp; an owl met", "Next", "a", "b"]
    assert corpus.sql("SELECT title FROM documents").rows == [("A page",)]


PLAY = """<?xml version="1.0"?><!DOCTYPE teiCorpus SYSTEM "absent.dtd" [<!ENTITY me "myself">]>
<teiCorpus xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt><title>All</title></titleStmt>
<person xml:id="ann" sex="f"><persName>Ann Lee</persName></person></teiHeader>
<TEI xml:id="one"><teiHeader><titleStmt><title>One</title><author>X</author></titleStmt>
<publicationStmt><date>2020</date></publicationStmt><sourceDesc><date when="1601-05-02"/></sourceDesc></teiHeader>
<text><body><div type="act" n="1"><stage>Enter Ann</stage>
<sp who="#ann"><speaker>Ann.</speaker><l>I know<note>a note</note> &me;</l><l>and <choice> <sic>the</sic> <corr>thee</corr> </choice>.</l></sp>
<sp><speaker>Bob.</speaker><p>A caf&eacute; won-
<lb break="no"/> derful <del>no</del>is <gap/> here</p></sp></div></body></text></TEI>
<TEI xml:id="two"><teiHeader/><text><body><p>Bye</p></body></text></TEI></teiCorpus>"""


def test_tei_counts_the_words_of_the_text_alone(make):
    corpus = make({"play.xml": PLAY})
    assert corpus.sql(
        "SELECT text, speaker, sex, section, section_number FROM sentences ORDER BY sentence_id"
    ).rows == [
        ("I know myself and thee.", "ann", "f", "act", 1),
        ("A café wonderful is … here", "Bob", None, "act", 1),
        ("Bye", None, None, None, None),
    ]
    assert corpus.sql("SELECT document, title, year FROM documents ORDER BY 1").rows == [
        ("one", "One", 1601),
        ("two", None, None),
    ]
    assert everything(corpus, within="year < 1700 AND sex = 'f'") == dict.fromkeys("i know myself and thee".split(), 1)


def test_tokenised_tei_may_lack_sentences_and_leave_marks_bare(make):
    body = '<w lemma="we|us" pos="PRON">We</w> <w msd="UPosTag=VERB|Tense=Past">ran</w>. <note><w>no</w></note><w>New York</w> <pc join="left">!</pc>'
    corpus = make({"a.xml": f"<TEI><text><p>{body}</p></text></TEI>"})
    assert sentences(corpus) == ["We ran.", "New York!"]
    assert corpus.sql("SELECT lemma, upos, features FROM lexicon WHERE form IN ('We', 'ran') ORDER BY form").rows == [
        ("we", "PRON", None),
        (None, "VERB", "Tense=Past"),
    ]


def test_a_vertical_has_structures_glue_and_entities(make):
    text = (
        '<corpus name="c">\n<doc id="a" year="1990">\n<p>\n<u who="#x" mood=\'calm\'>\n<s>\n&#34;\tQ\t&#34;-x\n<g/>\nRan\tV\trun-v\n'
        "&amp;amp;\tS\t&amp;amp;-x\n<b>\tS\t<unknown>\nNew York\tN\tNew York-n\n</s>\n</u>\n<s>\nWe\tP\twe-d\n</s>\n</p>\n</doc>\n"
        '<doc id="b">\n<s>\nOwls\tN\towl-n\n</s>\n</doc>\n</corpus>'
    )
    corpus = make({"a.txt": text})
    assert corpus.sql(
        "SELECT document, year, speaker, u_mood, text FROM sentences JOIN documents USING (document_id) ORDER BY sentence_id"
    ).rows == [
        ("a", 1990, "x", "calm", '"Ran &amp; <b> New York'),
        ("a", 1990, None, None, "We"),
        ("b", None, None, None, "Owls"),
    ]
    assert everything(corpus, attribute="lemma", matching="run|owl|<b>") == {"run": 1, "owl": 1, "<b>": 1}


def test_the_columns_of_a_vertical_are_recognised_or_named(make):
    files = {
        "a.vrt": "Owls\towl\tNOUN\tNNS\nflew\tfly\tVERB\tVBD\nhome\thome\tADV\tRB\n",
        "b.txt": "Owls NNS B-NP\nflew VBD B-VP\n\n" * 5,
    }
    rows = make(files).sql("SELECT lemma, tag, upos FROM lexicon WHERE form = 'Owls' ORDER BY lemma").rows
    assert rows == [("owl", "NNS", "NOUN"), (None, "NNS", None)]
    corpus = make({"a.vrt": "1\tgo\twent\n"}, columns="id,lemma,word")
    assert corpus.sql("SELECT form, lemma, tag FROM lexicon").rows == [("went", "go", None)]


def test_brackets_give_no_traces_as_words_and_keep_the_tree(make):
    corpus = make({"a": "( (S (NP-SBJ (-NONE- *T*-1) )\n (VP (VB and\\/or)\n(-LRB- -LRB-) )))\n(X (UH Oh))(X (UH Ah))"})
    assert sentences(corpus) == ["and/or (", "Oh", "Ah"]
    assert corpus.sql("FROM trees ORDER BY 1").rows[0] == (
        1,
        "((S (NP-SBJ (-NONE- *T*-1)) (VP (VB and\\/or) (-LRB- -LRB-))))",
    )


def zipped(members):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_docx_is_read_with_its_changes_accepted(make):
    body = (
        "<w:p><w:r><w:t>Fo</w:t></w:r><w:r><w:t>x</w:t><w:tab/></w:r><w:del><w:r><w:delText>no</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>ran</w:t></w:r></w:ins><w:r><w:instrText>PAGE</w:instrText></w:r></w:p>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    assert sentences(make({"essay": zipped({"word/document.xml": f"<w:document>{body}</w:document>"})})) == [
        "Fox ran",
        "Cell",
    ]


def test_subtitles_run_on_across_cues_and_know_their_speakers(make):
    srt = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>It was</i> [door]\n\n2\n00:00:02,000 --> 00:00:03,000\n1984\n\n3\n00:00:03,000 --> 00:00:04,000\n- No\nANN LEE: Yes\n"
    vtt = "WEBVTT\n\nNOTE no\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v.loud Bo>Fish &amp;\n\nNOTE no\nno\n\n00:02.000 --> 00:03.000\nchips</v>\n"
    rolling = "WEBVTT\n\n00:01.000 --> 00:02.000\none<00:01.500><c> two</c>\n\n00:02.000 --> 00:03.000\none two\nthree<00:02.500><c> four</c>\n"
    assert make([srt, vtt, rolling]).sql("SELECT text, speaker FROM sentences ORDER BY sentence_id").rows == [
        ("It was 1984", None), ("No", None), ("Yes", "ANN LEE"), ("Fish & chips", "Bo"), ("one two three four", None),
    ]  # fmt: skip


ESSAYS = [
    {"Code": "007", "Score": 1.5, "Answer": 'I like "red" foxes, a lot; they run.'},
    {"Code": "12", "Score": None, "Answer": "Owls fly at night,\nand they hoot."},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Essays of 2020\n\nCode;Score;Answer\n007;1,5;"I like ""red"" foxes, a lot; they run."\n;;\n12;NA;"Owls fly at night,\nand they hoot."\nTotal;1,5;\nSource: us'),
        ("a.csv", 'Code\tScore\tAnswer\n007\t1.5\tI like "red" foxes, a lot; they run.\n12\t\tOwls fly at night, and they hoot.'),
        ("a.json", json.dumps({"data": ESSAYS})),
        ("a.json", json.dumps({key: [row[key] for row in ESSAYS] for key in ESSAYS[0]})),
        ("a.txt", "\n".join(map(json.dumps, ESSAYS))),
    ],
    ids=["semicolons", "tabs", "wrapped", "columns", "lines"],
)  # fmt: skip
def test_a_table_gives_a_document_a_row(make, name, content):
    assert make({name: content}).sql(
        "SELECT document, code, score, text FROM documents JOIN sentences USING (document_id) ORDER BY 1"
    ).rows == [
        (f"{name}#1", "007", 1.5, 'I like "red" foxes, a lot; they run.'),
        (f"{name}#2", "12", None, "Owls fly at night, and they hoot."),
    ]


def test_the_text_column_is_asked_for_where_it_is_in_doubt(make):
    files = {"a.csv": "id,Question,Answer\nq1,Why do foxes run so fast?,Because the hounds run after them."}
    with pytest.raises(PhrasebaseError, match=r"--text-column.*It has: id, Question, Answer"):
        make(files)
    corpus = make(files, text_column="answer")
    assert (forms(corpus)[0], corpus.sql("SELECT document FROM documents").rows) == ("Because", [("q1",)])


def outcome(tmp_path, name, content, **choices):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_file(0, SourceFile(tmp_path / name, name, name), Choices(**choices)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0", "not supported. Save it as .docx"),
        ("a.txt", r"{\rtf1 x}", ".rtf files are not supported"),
        ("a.xml", "<notes><n>One two</n></notes>", "unknown kind.*--format tei"),
        ("a.xml", "<TEI>\n<p>x</TEI>", "line 2: this is not sound XML: mismatched tag"),
        ("a.xml", '<!DOCTYPE TEI [<!ENTITY e SYSTEM "secret.txt">]><TEI>&e;</TEI>', "other files are never read"),
        ("a.xml", "<TEI>&what;</TEI>", "&what; is not defined"),
        ("a.xml", '<!DOCTYPE TEI [<!ENTITY e0 "ha ">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10)) + "]><TEI>&e10;</TEI>", "amplification"),
        ("a.xml", "<TEI>" + "<hi>" * 6000, "nested over 5,000 deep"),
        ("a.html", "<div>" * 6000, "nested over 5,000 deep"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2: this is not sound JSON"),
        ("a.mrg", "(S (N a))\n(S (N b)\n", "line 2: this tree is never closed"),
        ("a.mrg", "(S (NP the fox))", "no tag of its own"),
        ("a.vrt", "<s>\na\tN\nsome running text\n</s>", "line 3: expected a word and 1 more"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHi\n\n2\n00:0x --> 3\nHo", "times cannot be read"),
        ("a.txt", '<doc id="1">\nCats are small animals.\n</doc>', "unknown kind"),
        ("a.tsv", "1\tThe first sentence is here.\n2\tThe second sentence is here.", "Add a row of headings"),
        ("a.pdf", pdf([[]]), "OCR"),
        ("a.pdf", b"%PDF-1.4 cut off", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("a.xlsx", zipped({"x": "y"}), "workbook cannot be read"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)  # fmt: skip
def test_what_cannot_be_read_is_named_with_the_cause(tmp_path, name, content, message):
    problem = outcome(tmp_path, name, content)[-1]
    assert isinstance(problem, Problem) and re.match(f"{name}.*{message}", problem.message), problem


def mangled(data, draw):
    data = bytearray(data)
    for _ in range(draw.randint(1, 5)):
        start = draw.randrange(len(data) + 1)
        end = start + draw.choice([0, 1, 1, 5, 60, 10**6])
        other = draw.randrange(len(data) + 1)
        data[start:end] = draw.choice(
            [b"", data[other : other + 40], draw.randbytes(2), *(bytes([c]) for c in b'\t\n\x1e\x1f <>()"&/_#-{[,0')]
        )
    return bytes(data)


def test_mangled_files_give_a_sound_corpus_or_a_message(make, tmp_path):
    draw, survivors, refused = random.Random(5), {}, 0
    sound = {name: write(story(WESTERN, paragraphs=1)) for name, (_, write) in WRITERS.items()} | {"play.xml": PLAY}
    for name, content in sound.items():
        for number in range(60):
            data = mangled(content.encode() if isinstance(content, str) else content, draw)
            if all(
                isinstance(part, Part)
                for part in outcome(tmp_path, name, data, encoding=draw.choice([None, "latin-1"]))
            ):
                survivors[f"{number}-{name}"] = data
            else:
                refused += 1
    # Mangled headings would make too many columns for one corpus.
    corpus = make(dict(draw.sample(sorted(survivors.items()), 400)), skip_unreadable=True, max_n=1)
    assert refused > 200 and not any(corpus.check()["faults"])


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("turns.txt", "Ann\tHello\nBen\tHi\nAnn\tWell\nBen\tYes\nAnn\tNo", "Ann Hello Ben Hi Ann Well Ben Yes Ann No"),
        ("a.csv", "text,description\nYes,A long-time fan of cats and dogs and owls", "Yes"),
        ("a.csv", "text\nWell, yes\nNo, thanks", "Well , yes No , thanks"),
        ("a.json", '{"text": ["One", "two"], "authors": [{"name": "A"}]}', "One two"),
        ("a.json", '{"train": [{"text": "One"}], "test": [{"text": "two"}]}', "One two"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nNOTE THE TIME\nI HAVE ONE RULE: GO", "NOTE THE TIME I HAVE ONE RULE: GO"),
        ("a.psd", "(IP (C 0) (NP *con*) (NUM 0))", "0"),
        ("a.html", "<section><header>Head</header>time<sup><a>1</a></sup> 2<sup>nd</sup>", "Head time 1 2nd"),
        ("a.xml", "<TEI><p>Ver¬<lb/>sion <app><rdg>one</rdg><rdg>uno</rdg></app></p></TEI>", "Version one"),
        ("a.xml", "<TEI><text><w><choice><sic>teh</sic><corr>the</corr></choice></w><w>c<del>o</del>at</w></text></TEI>", "the cat"),
        ("a.txt", "我们 今天 去 学校 。\n" * 4, "我们 今天 去 学校 。 " * 4),
    ],
    ids=lambda value: value[:9],
)  # fmt: skip
def test_look_alikes_are_read_for_what_they_are(tmp_path, name, content, expected):
    parts = outcome(tmp_path, name, content)
    chunks = [
        chunk.split("\t")[0] if part.document.syntax == "columns" else chunk
        for part in parts
        for chunk in re.split("[ \n]", part.document.text)
    ]
    assert " ".join(chunks).replace(",", " ,").split() == expected.split()
    assert (parts[0].format == "lines") == ("学校" in content)
