import shutil

import duckdb
from pytest import approx

import phrasebase


def test_every_table_and_column_has_a_comment(small):
    ours = "WHERE database_name = 'corpus'"
    tables = small.sql(
        f"SELECT table_name, comment FROM duckdb_tables() {ours} UNION FROM duckdb_views() SELECT view_name, comment {ours}"
    )
    assert {"documents", "sentences", "tokens", "ngrams", "phrase_frames", "pos_grams", "chargrams"} <= set(
        tables["table_name"]
    )
    assert all(tables["comment"])
    plain = small.sql(
        f"SELECT column_name FROM duckdb_columns() {ours} AND coalesce(comment, 'Metadata of this') LIKE 'Metadata of this%'"
    )
    assert set(plain["column_name"]) == {"file", "party", "year", "group"}


def test_tables_join_by_hand(small):
    bigrams = small.sql(
        """
        SELECT x.word || ' ' || y.word, count(*)
        FROM tokens AS x JOIN tokens AS y ON y.position = x.position + 1 AND y.sentence_id = x.sentence_id
        WHERE x.is_word AND y.is_word GROUP BY ALL HAVING count(*) >= 3
        """
    )
    assert sorted(bigrams) == sorted(small.sql("SELECT ngram, frequency FROM ngrams WHERE n = 2"))
    assert sorted(small.sql("SELECT filler, frequency FROM frame_variants WHERE frame = 'the *'")) == [
        ("grey", 3),
        ("red", 3),
    ]


def test_views_read_their_own_corpus_when_it_is_attached_to_another(small, make, tmp_path):
    other = make("one two. " * 3)
    other.close()
    with duckdb.connect(other.path) as connection:
        connection.execute(f"ATTACH '{shutil.copy(small.path, tmp_path)}' AS small (READ_ONLY)")
        for view in ("bigram_associations", "gravity_counts", "mutual_rank_ratios"):
            assert connection.execute(f"SELECT frequency FROM small.{view} WHERE ngram = 'red fox'").fetchall() == [
                (4,)
            ]
        assert connection.execute("SELECT max(corpus_size) FROM small.bigram_associations").fetchall() == [(40,)]
        assert connection.execute("SELECT min(text) FROM small.sentences").fetchall() == [("A red fox ran .",)]


def test_the_views_work_without_stored_frames(make):
    corpus = make("red fox. " * 4 + "red hen.", frames=False)
    assert corpus.sql("FROM gravity_counts")["gravity"] == [approx(0.678072)]  # log2(4 * 2 / 5) + log2(4 * 1 / 4)


def test_positions_may_pass_two_to_the_31st(small, tmp_path):
    with phrasebase.open(shutil.copy(small.path, tmp_path), write=True) as corpus:
        corpus.sql("UPDATE packed.sentences SET first_position = first_position + 5000000000")
        assert corpus.sql("SELECT min(position) FROM tokens").rows == [(5_000_000_001,)]
        assert not any(corpus.check()["faults"])
