"""Adding, removing, changing metadata and exporting; and what becomes of the file when things go wrong."""

import os
import shutil
import subprocess
import sys
import time

import duckdb
import openpyxl
import plain
import pytest
from conftest import everything, require, write_files
from test_formats import PLAY, zipped
from test_loaders import conllu

import phrasebase
from phrasebase import PhrasebaseError
from phrasebase.definitions import glossary

PARSED = conllu(
    "# year = 1990",
    "1-2 zum",
    "1 zu zu ADP _ 3",
    "2 dem der DET ART 3",
    "3 Fuchs Fuchs NOUN _ 0 SpaceAfter=No",
    "4 ! ! PUNCT _ 3",
)
FIRST = {"a.conllu": PARSED, "b/empty.txt": "", "c.mrg": "(S (N red) (N fox))", "d.txt": "Red fox. Red fox!\n\nAn owl"}
SECOND = {"e.xml": PLAY, **dict(zip(["f.txt", "g.txt"], plain.as_tagged(plain.random_corpus("add", 2)), strict=True))}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(corpus):
    """Every table, with its columns in order of name."""
    with corpus:
        results = {name: corpus.sql(f"FROM {name}") for name in glossary()["tables"]}
    return {
        name: (
            sorted(zip(result.columns, result.types, strict=True)),
            sorted(repr(sorted(row.items())) for row in result.to_dicts()),
        )
        for name, result in results.items()
    }


def test_add_and_remove_leave_what_a_fresh_build_would(tmp_path):
    options = {"floor": 2, "max_n": 3}
    small = contents(phrasebase.build("c.duckdb", write_files(tmp_path / "texts", FIRST), **options))
    both = contents(phrasebase.build("fresh.duckdb", write_files(tmp_path / "texts", SECOND), **options))
    added = phrasebase.add("c.duckdb", "texts")
    assert "In the corpus already, and not added again: a.conllu, b/empty.txt, c.mrg, d.txt." in added.notes
    assert contents(added) == both
    for name in FIRST:
        (tmp_path / "texts" / name).unlink()
    rest = contents(phrasebase.build("rest.duckdb", "texts", **options))
    shutil.rmtree("texts")
    assert contents(phrasebase.remove("c.duckdb", "source_file >= 'e'")) == small
    assert contents(phrasebase.remove("fresh.duckdb", "source_file < 'e'")) == rest


OWN = """
CREATE SCHEMA mine; CREATE TYPE mood AS ENUM ('good', 'bad'); CREATE SEQUENCE numbers;
CREATE TABLE mine.notes (id INTEGER PRIMARY KEY DEFAULT nextval('numbers'), twice AS (id * 2), feeling mood);
INSERT INTO mine.notes (feeling) VALUES ('good');
CREATE TABLE keywords (document_id INTEGER REFERENCES documents (document_id), position BIGINT, code VARCHAR);
INSERT INTO keywords SELECT document_id, position, word FROM tokens WHERE word IN ('fox', 'owl') ORDER BY position;
COMMENT ON COLUMN keywords.code IS 'Mine.';
CREATE VIEW "my words" AS FROM ngrams(n := 1, min_frequency := 1);
CREATE MACRO how_many() AS (SELECT count(*) FROM "my words");
"""


def test_the_users_own_work_is_kept_and_still_points_at_the_same_tokens(tmp_path):
    write_files(tmp_path, {"texts/a.txt": "red fox", "texts/b.txt": "an old owl", "more/b.txt": "hen"})
    phrasebase.build("c.duckdb", "texts", max_n=1).close()
    with phrasebase.open("c.duckdb", write=True) as corpus:
        corpus.sql(OWN)
        corpus.save_subcorpus("bees", "document LIKE '%b.txt'")
    phrasebase.build("c.duckdb", "texts", max_n=2, replace=True).close()
    phrasebase.add("c.duckdb", "more").close()
    phrasebase.remove("c.duckdb", "NOT bees").close()
    with phrasebase.open("c.duckdb", write=True) as corpus:
        assert corpus.sql("FROM documents")["document"] == ["b.txt", "more/b.txt"]
        assert corpus.sql("FROM keywords").rows == [(None, None, "fox"), (1, 3, "owl")]
        assert corpus.sql("INSERT INTO mine.notes (feeling) VALUES ('bad'); FROM mine.notes").rows == [
            (1, 2, "good"),
            (2, 4, "bad"),
        ]
        assert corpus.sql("SELECT how_many(), comment FROM duckdb_columns() WHERE column_name = 'code'").rows == [
            (4, "Mine.")
        ]
        assert corpus.subcorpora().rows[0][:3] == ("bees", 2, 4)


def test_a_condition_that_fits_a_new_build_no_more_is_given_back(tmp_path):
    phrasebase.build("c.duckdb", write_files(tmp_path / "a", {"x/1.txt": "fox"}), max_n=1).close()
    with phrasebase.open("c.duckdb", write=True) as corpus:
        corpus.save_subcorpus("xs", "folder = 'x'")
    with phrasebase.build("c.duckdb", texts=["owl"], max_n=1, replace=True) as corpus:
        assert corpus.notes[-1].endswith("It was: folder = 'x'") and not corpus.subcorpora()


def test_a_speaker_can_be_removed_and_leaves_no_trace_in_the_file(make):
    corpus = make({"play.xml": PLAY})
    corpus.close()
    with phrasebase.remove(corpus.path, "speaker = 'Bob'") as smaller:
        assert set(everything(smaller)) == {"i", "know", "myself", "and", "thee", "bye"}
    assert b"wonderful" not in corpus.path.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "texts/a.txt"], "Nothing was added. In the corpus already"),
        (["add", "copy.txt"], "copy.txt (as a.txt)"),
        (["add", "texts/b.txt"], "has changed since it was loaded"),
        (["remove", "--within", "document = 'z'"], "no text meets"),
        (["remove", "--within", "true"], "the whole corpus"),
        (["metadata", "--name-pattern", "{year}_{x}"], "No file's name fits"),
        (["metadata", "--drop", "year"], 'no metadata "year"'),
        (["export", "copy.txt"], "ends in .vrt"),
    ],
)
def test_what_makes_no_sense_changes_nothing(cli, tmp_path, two_texts, arguments, message):
    shutil.copytree(two_texts, tmp_path, dirs_exist_ok=True)
    write_files(tmp_path, {"copy.txt": "red fox", "texts/b.txt": "changed"})
    outcome = cli(arguments[0], "c.duckdb", *arguments[1:])
    assert outcome.status == 1 and message in outcome.err
    assert (tmp_path / "c.duckdb").read_bytes() == (two_texts / "c.duckdb").read_bytes()


@pytest.fixture(scope="module")
def two_texts(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("two"), {"texts/a.txt": "red fox", "texts/b.txt": "owl"})
    phrasebase.build(folder / "c.duckdb", folder / "texts", max_n=2).close()
    return folder


def test_metadata_comes_from_names_and_workbooks_and_can_be_changed(make, tmp_path):
    corpus = make(
        {"x/1990_Ann Lee-1.txt": "fox", "x/2000_007-2.txt": "owl", "odd.txt": "hen"}, name_pattern="{Year}_{author}-*"
    )
    assert "Names that do not fit the pattern: odd.txt." in corpus.notes
    corpus.close()
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Our texts"], [], ["File", "Year", "Score"], ["odd", "unknown", 1.5], ["2000_007-2.txt", None, 2]]:
        sheet.append(row)
    book.save(tmp_path / "sheet.xlsx")
    with phrasebase.open(corpus.path, write=True) as corpus:
        assert corpus.sql("SELECT year, author FROM documents").rows == [(None, None), (1990, "Ann Lee"), (2000, "007")]
        corpus.save_subcorpus("early", "year < 1995")
        with pytest.raises(PhrasebaseError, match="a saved subcorpus would no longer work"):
            corpus.change_metadata(tmp_path / "sheet.xlsx")
        corpus.remove_subcorpus("early")
        corpus.change_metadata(tmp_path / "sheet.xlsx", drop=["author"])
        assert corpus.sql("SELECT year, score FROM documents ORDER BY document_id").rows == [
            ("unknown", 1.5),
            ("1990", None),
            (None, 2),
        ]
        assert (
            everything(corpus, within="score > 1.7") == {"owl": 1}
            and "author" not in corpus.sql("FROM metadata").columns
        )


@pytest.mark.parametrize("name", ["out.conllu", "out.vrt"])
def test_an_export_loads_as_the_same_corpus(make, tmp_path, name):
    corpus = make({"a.conllu": PARSED, "b.xml": PLAY, "c.txt": '<b> & "x" &amp; #1'})
    corpus.export(name)
    again = make({name: (tmp_path / name).read_bytes()})
    for statement in [
        "SELECT * EXCLUDE (type_id) FROM tokens ORDER BY position",
        "SELECT document, title, year, speaker, starts_paragraph FROM sentences JOIN documents USING (document_id) ORDER BY sentence_id",
        *["FROM dependencies", "SELECT text FROM sentences ORDER BY sentence_id"] * (name == "out.conllu"),
    ]:
        assert again.sql(statement).rows == corpus.sql(statement).rows


def test_the_log_of_another_file_is_named(cli, two_texts):
    shutil.copy(two_texts / "c.duckdb", ".")
    with duckdb.connect("other.duckdb") as other:
        other.execute("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE words AS SELECT 1")
    shutil.copy("other.duckdb.wal", "c.duckdb.wal")
    for outcome in (cli("info", "c.duckdb"), cli("add", "c.duckdb", two_texts / "texts")):
        assert "c.duckdb.wal is the log of another file" in outcome.err


def test_what_a_killed_writer_had_committed_survives_an_add(two_texts):
    shutil.copy(two_texts / "c.duckdb", ".")
    with duckdb.connect("c.duckdb") as killed:
        killed.execute("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE mine AS SELECT 7")
    with phrasebase.add("c.duckdb", texts=["hen"]) as corpus:
        assert corpus.sql("FROM mine").rows == [(7,)]


def command(*arguments, before=""):
    code = f"import sys, phrasebase.building; from phrasebase.cli import main\n{before}\nprint(flush=True); main(sys.argv[1:])"
    process = subprocess.Popen(
        [sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    process.stdout.readline()
    return process


def test_a_full_disk_is_named_and_the_corpus_stays(tmp_path, two_texts):
    require(os.name == "posix", "only POSIX can limit the size of files")
    shutil.copy(two_texts / "c.duckdb", ".")
    write_files(tmp_path, {"more.txt": "hen"})
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))"
    assert "The disk is full" in command("add", "c.duckdb", "more.txt", before=limit).communicate()[1]
    assert (tmp_path / "c.duckdb").read_bytes() == (two_texts / "c.duckdb").read_bytes()
    assert sorted(os.listdir()) == ["c.duckdb", "more.txt"]  # noqa: PTH208


def test_a_second_writer_is_refused(cli, tmp_path):
    write_files(tmp_path, {"a.txt": "hen"})

    def meanwhile(doing, done):
        if doing == "Tokenising":
            messages.append(command("build", "c.duckdb", "a.txt").communicate()[1])

    messages = []
    phrasebase.build("c.duckdb", "a.txt", max_n=1, progress=meanwhile).close()
    phrasebase.add("c.duckdb", texts=["owl"], progress=meanwhile).close()
    assert "Another process is building" in messages[0] and "is in use" in messages[1]


@pytest.mark.parametrize("arguments", [["add"], ["build", "--replace", "--max-n", "2"]], ids=["add", "build"])
def test_killed_at_any_moment_it_leaves_the_old_corpus_or_the_new(processes, tmp_path, two_texts, arguments):
    write_files(tmp_path, {"more.txt": "hen " * 7})
    whole = [arguments[0], "c.duckdb", "more.txt", *arguments[1:]]
    shutil.copy(two_texts / "c.duckdb", ".")
    process, start = command(*whole), time.perf_counter()
    process.communicate()
    seconds, sizes = time.perf_counter() - start, set()
    for moment in range(10):
        shutil.copy(two_texts / "c.duckdb", ".")
        with command(*whole) as process:
            time.sleep(seconds * (1 - moment / 10))
            process.kill()
        with phrasebase.open("c.duckdb") as corpus:
            assert not any(corpus.check()["faults"])
            sizes.add(sum(everything(corpus).values()))
    assert 3 in sizes and sizes <= {3, 10 if arguments == ["add"] else 7}
    # This one dies with its draft complete, just before the move.
    command(*whole, before="import os; os.replace = lambda *_: os._exit(9)").communicate()
    with phrasebase.add("c.duckdb", texts=["bee"]) as corpus:
        assert "was cut off and changed nothing" in corpus.notes[-1] and sum(everything(corpus).values()) == 4
    assert not [path for path in tmp_path.glob(".c.duckdb*") if any(path.iterdir())]


def test_hand_coding_outlasts_an_add_and_a_new_build(tmp_path):
    write_files(
        tmp_path,
        {
            "t/x_a.txt": "fox",
            "t/metadata.csv": "file,year\nx_a,1900\ny_b,2000",
            "own.csv": "file,year,code\nx_a,1999,good",
        },
    )
    phrasebase.build("c.duckdb", "t", max_n=1, name_pattern="{kind}_*").close()
    with phrasebase.open("c.duckdb", write=True) as corpus:
        corpus.change_metadata("own.csv")
    write_files(tmp_path, {"t/y_b.txt": "owl"})
    with phrasebase.add("c.duckdb", "t") as corpus:
        assert corpus.sql("SELECT kind, year, code FROM documents").rows == [("x", 1999, "good"), ("y", 2000, None)]
    with phrasebase.build("c.duckdb", "t", max_n=1, replace=True) as corpus:
        assert corpus.sql("FROM documents")["code"] == ["good", None]
    with phrasebase.open("c.duckdb", write=True) as corpus:
        corpus.sql("ALTER TABLE lexicon ADD gloss VARCHAR")
    with pytest.raises(PhrasebaseError, match=r"lexicon\.gloss would be lost"):
        phrasebase.remove("c.duckdb", "year = 2000")


def test_an_archive_that_has_grown_adds_its_new_members(tmp_path):
    write_files(tmp_path, {"t.zip": zipped({"news/a.txt": "fox", "b.txt": "hen"})})
    phrasebase.build("c.duckdb", "t.zip", max_n=1).close()
    write_files(tmp_path, {"t.zip": zipped({"news/a.txt": "fox", "b.txt": "hen", "news/c.txt": "owl"})})
    with phrasebase.add("c.duckdb", "t.zip") as corpus:
        assert corpus.sql("SELECT document, folder FROM documents").rows[2:] == [("news/c.txt", "news")]


def test_in_a_new_build_your_coding_follows_the_text_and_not_the_row_number(tmp_path):
    write_files(
        tmp_path,
        {"e.csv": "text\nred fox\ngrey owl\nold hen\n", "c.csv": "document,rater\ne.csv#1,A\ne.csv#2,B\ne.csv#3,C\n"},
    )
    phrasebase.build("c.duckdb", "e.csv", max_n=1).close()
    with phrasebase.open("c.duckdb", write=True) as corpus:
        corpus.change_metadata("c.csv")
        corpus.sql(
            "CREATE TABLE mine AS SELECT word, document_id, sentence_id, position FROM tokens WHERE word IN ('fox', 'hen') ORDER BY word"
        )
    write_files(tmp_path, {"e.csv": "text\ngrey owl\nold hen\na new cat\n"})
    with phrasebase.build("c.duckdb", "e.csv", max_n=1, replace=True) as corpus:
        assert corpus.sql("FROM metadata ORDER BY document_id")["rater"] == ["B", "C", None]
        assert corpus.sql("FROM mine").rows == [("fox", None, None, None), ("hen", 2, 2, 4)]


def test_coding_follows_renamed_and_edited_texts_and_their_sentences(tmp_path):
    write_files(tmp_path / "t", {"1.txt": "Cats purr.", "2.txt": "Dogs bark. Owls hoot."})
    phrasebase.build("c.duckdb", "t", max_n=1).close()
    with phrasebase.open("c.duckdb", write=True) as corpus:
        corpus.sql(
            "ALTER TABLE documents ADD topic VARCHAR; UPDATE documents SET topic = ['cats', 'dogs'][document_id]"
        )
        corpus.sql("ALTER TABLE sentence_metadata ADD move VARCHAR; INSERT INTO sentence_metadata VALUES (3, 'last')")
        corpus.sql("CREATE TABLE mine AS SELECT word, position FROM tokens WHERE word = 'hoot'")
    write_files(tmp_path / "t", {"1.txt": "Eels swim.", "2.txt": "Big dogs bark. Owls hoot.", "3.txt": "Cats purr."})
    with phrasebase.build("c.duckdb", "t", max_n=1, replace=True) as corpus:
        assert corpus.sql("FROM documents ORDER BY document_id")["topic"] == [None, "dogs", "cats"]
        assert corpus.sql("SELECT text FROM sentences WHERE move = 'last'").rows == [("Owls hoot.",)]
        assert corpus.sql("SELECT tokens.word FROM mine JOIN tokens USING (position)").rows == [("hoot",)]
