"""A build is all or nothing, and bad input gets one clear message."""

import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest
from conftest import everything, write_files

import phrasebase
from phrasebase import PhrasebaseError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nothing").mkdir()
    files = {
        "texts/a.txt": "red fox",
        "other/b.txt": "grey owl",
        "marks/a.txt": "...",
        "page.html": "<p>x</p>",
    }
    return write_files(tmp_path, files | {"picture.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256))})


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def held_by_another_process(path):
    code = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield
        holder.communicate(b"\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build c.duckdb missing", "missing does not exist"),
        ("build c.duckdb nothing", "no texts in nothing"),
        ("build c.duckdb marks", "no words in marks"),
        ("build c.duckdb texts picture.png", "picture.png: this is a binary file"),
        ("build c.duckdb texts --format conllu", "a.txt, line 1: expected 10"),
        ("build c.duckdb texts --format conll", 'Did you mean "conllu"'),
        ("build c.duckdb texts --metadata missing.csv", "missing.csv: No such file"),
        ("build c.duckdb texts --encoding klingon", 'no encoding "klingon"'),
        ("build c.duckdb texts --language Turkish", "as a code"),
        ("build c.duckdb texts --floor 0", "floor must be a whole number from 1"),
        ("build c.duckdb texts --memory-limit lots", "as in 4GB"),
        ("build c.duckdb texts --memory-limit 1MB", "memory"),
        ("build missing/c.duckdb texts", "folder missing does not exist"),
        ("build texts/a.txt other --replace", "a.txt is not a Phrasebase corpus"),
        ("build texts other", "texts is not a Phrasebase corpus"),
        ("ngrams missing.duckdb", "missing.duckdb does not exist"),
        ("sql missing.duckdb --write SELECT", "missing.duckdb does not exist"),
        ("info texts/a.txt", "not a Phrasebase corpus"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(cli, folder, arguments, message):
    before = snapshot(folder)
    outcome = cli(*arguments.split())
    assert outcome.status == 1 and message in outcome.err and not outcome.out
    assert snapshot(folder) == before


def test_a_corpus_is_replaced_only_when_asked_and_only_by_a_whole_one(cli, folder):
    assert "1 documents, 1 sentences, 2 tokens" in cli("build", "c.duckdb", "texts").err
    before = snapshot(folder)
    assert "Add --replace" in cli("build", "c.duckdb", "other").err
    assert cli("build", "c.duckdb", "other", "picture.png", "--replace").status == 1
    assert snapshot(folder) == before
    with phrasebase.build("c.duckdb", "other", replace=True) as corpus:
        assert everything(corpus) == {"grey": 1, "owl": 1}
    assert snapshot(folder).keys() == before.keys()


def test_the_log_of_a_deleted_database_does_not_spoil_a_new_one(folder):
    with duckdb.connect("c.duckdb") as old:
        old.execute("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE words AS SELECT 1")
    (folder / "c.duckdb").unlink()
    assert (folder / "c.duckdb.wal").stat().st_size
    with phrasebase.build("c.duckdb", "text*/*.txt") as corpus:
        assert everything(corpus) == {"red": 1, "fox": 1}


def test_an_interrupted_build_leaves_nothing(folder):
    def interrupt(doing, done):
        if done > 0.5:
            raise KeyboardInterrupt

    before = snapshot(folder)
    with pytest.raises(KeyboardInterrupt):
        phrasebase.build("c.duckdb", "texts", progress=interrupt)
    assert snapshot(folder) == before


def test_all_unreadable_files_among_many_are_named(make):
    files = {f"{number}.txt": "some words" for number in range(2500)} | {
        "77.txt": b"\0\1\2" * 9,
        "2001.txt": b"\0\3" * 9 + b"\1",
    }
    with pytest.raises(PhrasebaseError, match=r"(?s)2 files cannot be read.*2001\.txt.*77\.txt"):
        make(files)


def test_a_file_named_twice_is_counted_once():
    with phrasebase.build("c.duckdb", ["texts", "texts/a.txt", "other"], max_n=1) as corpus:
        assert corpus.sql("SELECT document, folder FROM documents ORDER BY document_id").rows == [
            ("texts/a.txt", "texts"),
            ("other/b.txt", "other"),
        ]


def test_a_locked_corpus_is_reported_and_not_replaced(cli):
    cli("build", "c.duckdb", "texts")
    with held_by_another_process("c.duckdb"):
        for outcome in (cli("ngrams", "c.duckdb"), cli("build", "c.duckdb", "other", "--replace")):
            assert outcome.status == 1 and "c.duckdb is in use" in outcome.err


def test_other_databases_and_damaged_files_are_refused(cli, folder):
    duckdb.connect("plain.duckdb").execute("CREATE TABLE settings (x INTEGER)").close()
    assert "not a Phrasebase corpus" in cli("info", "plain.duckdb").err
    cli("build", "c.duckdb", "texts")
    (folder / "cut.duckdb").write_bytes((folder / "c.duckdb").read_bytes()[:20_000])
    assert "cut.duckdb cannot be opened" in cli("info", "cut.duckdb").err


def test_the_file_records_its_version_and_settings(cli):
    with phrasebase.build("c.duckdb", "texts", floor=2, max_n=4, punctuation="skip", frames=False) as corpus:
        expected = {"format_version": 1, "floor": 2, "max_n": 4, "punctuation": "skip", "frames": False}
        assert corpus.settings.items() >= expected.items()
    cli("sql", "c.duckdb", "--write", "UPDATE settings SET value = '99' WHERE name = 'format_version'")
    assert "format version 99" in cli("ngrams", "c.duckdb").err


@pytest.mark.parametrize("write", [False, True])
def test_the_stored_queries_of_another_release_are_brought_up_to_date(folder, write):
    phrasebase.build("c.duckdb", "texts").close()
    with duckdb.connect("c.duckdb") as old:
        old.execute("CREATE OR REPLACE MACRO per_million(a, b) AS -1; DROP MACRO TABLE ngram_list")
        old.execute("UPDATE settings SET value = '0' WHERE name = 'definitions'")
    before = snapshot(folder)
    with phrasebase.open("c.duckdb", write=write) as corpus:
        assert corpus.ngrams(min_frequency=1).rows == [("red fox", 1, 500_000, 1)]
    assert (snapshot(folder) == before) != write


@pytest.mark.parametrize(
    ("damage", "check"),
    [
        ("INSERT INTO ngrams FROM ngrams LIMIT 1", "unique_keys"),
        ("UPDATE packed.sentences SET first_position = 99 WHERE sentence_id = 2", "positions"),
        ("DELETE FROM documents WHERE document_id = 1", "document_sizes"),
        ("UPDATE lexicon SET frequency = 9", "lexicon_frequencies"),
        ("UPDATE words SET frequency = 9", "word_frequencies"),
        ("INSERT INTO dependencies VALUES (1, 4, 'x')", "heads"),
        ("DELETE FROM ngrams WHERE ngram = 'red fox'", "stored_bigrams"),
        ("DELETE FROM ngrams WHERE ngram = 'red'", "ngram_prefixes"),
        ("DELETE FROM phrase_frames WHERE frame = 'red *'", "frame_totals"),
        ("UPDATE chargrams SET documents = 7", "count_bounds"),
    ],
)
def test_check_finds_damage(cli, damage, check):
    phrasebase.build("c.duckdb", ["texts", "other"], floor=1, max_n=2).close()
    assert cli("sql", "c.duckdb", "--write", damage).status == 0
    outcome = cli("check", "c.duckdb", "--format", "csv")
    assert outcome.status == 1 and f"\n{check},0," not in outcome.out and f"\n{check}," in outcome.out
