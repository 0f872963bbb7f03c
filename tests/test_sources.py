"""Where texts come from: archives, standard input, Python; and which files are no texts."""

import gzip
import io
import lzma
import tarfile

import pandas
import polars
import pytest
from conftest import everything, forms, sentences, write_files
from test_formats import zipped

import phrasebase
from phrasebase import PhrasebaseError

FOLDER = {"news/a.txt": "red fox", "b.txt": "grey owl", "README.md": "no", "metadata.csv": "file,year\na,1990\nb,2000"}


def tarred(members, links=()):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:xz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(member)
    return file.getvalue()


@pytest.mark.parametrize("name", ["c.zip", "c.tar.xz"])
def test_an_archive_is_its_folder(tmp_path, name):
    wrapped = {f"corpus/{member}": text for member, text in FOLDER.items()}
    write_files(
        tmp_path, {name: zipped(wrapped | {"__MACOSX/corpus/._b.txt": "no"}) if "zip" in name else tarred(wrapped)}
    )
    with phrasebase.build(tmp_path / "c.duckdb", tmp_path / name, max_n=1) as corpus:
        assert corpus.sql("SELECT document, folder, year FROM documents").rows == [
            ("b.txt", None, 2000),
            ("news/a.txt", "news", 1990),
        ]


def test_compressed_files_are_recognised_by_what_is_inside(make):
    corpus = make(
        {
            "a.csv.gz": gzip.compress(b"text\nred fox"),
            "b.xz": lzma.compress(b"grey/J owl/N"),
            "c.zip": zipped({"d.gz": gzip.compress(b"hen")}),
        }
    )
    assert corpus.sql("SELECT document, source_format FROM documents").rows == [
        ("a.csv", "csv"),
        ("b", "tagged"),
        ("c/d", "text"),
    ]


def test_no_member_is_written_or_read_outside_the_scratch_folder(make, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    members = {"../../../up.txt": "one", str(tmp_path / "absolute.txt"): "two"}
    corpus = make({"a.zip": zipped(members), "b.tar.xz": tarred(members, [("link.txt", tmp_path / "secret.txt")])})
    assert everything(corpus) == {"one": 2, "two": 2}
    assert [path.name for path in tmp_path.parent.rglob("*.txt") if path.name in ("up.txt", "absolute.txt")] == []


def test_limits_and_damage_are_all_named_or_skipped(make, monkeypatch):
    monkeypatch.setattr("phrasebase.loaders.archives.FREE_BYTES", 1_000_000)
    nested = zipped({"a.txt": "deep"})
    for _ in range(4):
        nested = zipped({"in.zip": nested})
    files = {
        "bomb.gz": gzip.compress(b"a " * 2_000_000),
        "bomb.docx": zipped({"word/document.xml": "a " * 2_000_000}),
        "cut.tar.xz": tarred({"a.txt": "a b c " * 999})[:90],
        "nested.zip": nested,
        "long.txt": "short " + "x" * 10_001,
        "untagged.txt": "a/N " * 20 + "oops",
        "good.txt": "red fox " + "y" * 10_000,
    }
    with pytest.raises(PhrasebaseError, match="6 files cannot be read") as refusal:
        make(files)
    for cause in (
        "bomb.gz: it unpacks",
        "bomb.docx: it unpacks",
        "damaged",
        "over 4 deep",
        "over 10,000 characters",
        "--skip-unreadable",
    ):
        assert cause in str(refusal.value)
    corpus = make(files, skip_unreadable=True)
    assert forms(corpus) == ["red", "fox", "y" * 10_000] and corpus.sql("SELECT document_id FROM documents").rows == [
        (1,)
    ]
    assert sum(note.startswith("Skipped") for note in corpus.notes) == 6


def test_standard_input(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("red/J füchse/N".encode("utf-16"))))
    assert "1 as tagged" in cli("build", tmp_path / "c.duckdb", "-", "--max-n", 1).err
    assert "füchse" in cli("sql", tmp_path / "c.duckdb", "FROM words").out


ROWS = [{"text": "Red fox. Hen", "year": 1990}, {"text": "null", "year": None}]


@pytest.mark.parametrize(
    "source", [{"texts": iter(ROWS)}, {"sources": pandas.DataFrame(ROWS)}, {"sources": polars.DataFrame(ROWS)}]
)
def test_texts_from_python(tmp_path, source):
    with phrasebase.build(tmp_path / "c.duckdb", max_n=1, **source) as corpus:
        assert sentences(corpus) == ["Red fox.", "Hen", "null"]
        assert corpus.sql("SELECT year, typeof(year) FROM documents").rows == [(1990, "BIGINT"), (None, "BIGINT")]


def test_bare_and_named_texts_from_python(tmp_path):
    phrasebase.build(tmp_path / "c.duckdb", texts=["a", "b \ud83d"], max_n=1).close()
    with phrasebase.add(tmp_path / "c.duckdb", texts={"mine": "c"}) as corpus:
        assert corpus.sql("FROM documents")["document"] == ["texts#1", "texts#2", "mine"]


def test_a_sheet_of_any_name_is_told_from_a_table_of_texts(make):
    files = {
        "a.txt": "one",
        "b.txt": "two",
        "who.csv": "name;title\na;The long and winding story of a\nb;And the story of b",
        "more.csv": "id,text\nc,three",
        "photo.jpg": b"\xff\xd8",
    }
    corpus = make(files)
    assert everything(corpus) == {"one": 1, "two": 1, "three": 1}
    assert corpus.sql("SELECT count(title) FROM documents").rows == [(2,)]
    assert "Left out, as no texts: photo.jpg." in corpus.notes


def test_the_same_text_under_two_names_is_remarked_on(make):
    text = "one two three four five six seven eight nine ten"
    assert (
        "Documents with the same text, all counted: 000.txt = 002.txt." in make([text, text[::-1], text + "\r\n"]).notes
    )


@pytest.mark.parametrize(
    ("language", "text", "expected", "search", "line"),
    [
        (
            "fr",
            "Aujourd'hui l’homme qu'il voit",
            "Aujourd'hui l’ homme qu' il voit",
            "l'homme",
            ("Aujourd'hui", "l’homme", "qu'il voit"),
        ),
        ("el", "Τι είναι; Ναι", "Τι είναι ; Ναι", "ΕΊΝΑΙ", ("Τι", "είναι", "; Ναι")),
        ("hi", "यह हिन्दी भाषा है। हाँ", "यह हिन्दी भाषा है । हाँ", "हिन्दी", ("यह", "हिन्दी", "भाषा है। हाँ")),
        ("ar", "هذا كتـــاب، نعم؟ لا", "هذا كتـــاب ، نعم ؟ لا", "كتاب", ("هذا", "كتـــاب", "، نعم؟ لا")),
        ("zh", "我爱中国。你呢？", "我 爱 中 国 。 你 呢 ？", "中国", ("我爱", "中国", "。你呢？")),
    ],
)
def test_tokens_and_concordances_in_other_languages(make, language, text, expected, search, line):
    corpus = make(text, language=language)
    assert forms(corpus) == expected.split()
    assert corpus.kwic(search).rows[0][1:4] == line
    assert len(sentences(corpus)) == (1 if language == "fr" else 2)
