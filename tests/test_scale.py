"""Batches, shares, the index and large numbers change no answer."""

import math
import random
import sys
from collections import Counter

import pytest
from conftest import write_files

import phrasebase
from benchmarks.scale import build
from phrasebase.building.budget import Budget
from phrasebase.terminal.showing import time_left

TABLES = "lexicon words ngrams phrase_frames pos_grams chargrams dependencies triples relations sentences packed.sentences packed.document_types packed.postings"


def contents(corpus):
    return {table: corpus.sql(f"FROM {table} ORDER BY ALL").rows for table in TABLES.split()}


def zipf_text(draw, sentences):
    def word():
        return f"w{int(draw.paretovariate(0.7))}" if draw.random() < 0.9 else ","

    return "".join(
        " ".join(word() for _ in range(draw.randint(1, 12))) + draw.choice(["\n", "\n", "\n\n"])
        for _ in range(sentences)
    )


PARSED = "".join(
    f"# speaker = s{n % 2}\n1\tShe\tshe\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\tran{n % 3}\trun\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    for n in range(30)
)


def test_small_batches_and_shares_give_the_same_corpus(make, monkeypatch):
    draw = random.Random(1)
    files = {f"{n}.txt": zipf_text(draw, 30) for n in range(4)} | {
        "0b.conllu": PARSED,
        "2b.conllu": PARSED,
        "3b.txt": "",
    }
    whole = make(files, max_n=4)
    expected = contents(whole)
    whole.close()
    with phrasebase.remove(whole.path, "document = '1.txt'") as corpus:
        after_removal = contents(corpus)
    monkeypatch.setattr(Budget, "words", 300)
    monkeypatch.setattr("phrasebase.building.loading.ROW_CHARACTERS", 200)
    seen = []
    batched = make(files, max_n=4, progress=lambda *state: seen.append(state))
    assert contents(batched) == expected
    assert "Sharing out the text" in dict(seen) and all(0 <= done <= 1 for _, done in seen)
    batched.close()
    with phrasebase.remove(batched.path, "document = '1.txt'") as corpus:
        assert contents(corpus) == after_removal


def test_the_index_finds_what_plain_counting_does(make):
    text = zipf_text(random.Random(2), 9000) + "Rare w1\nw1 RARE rare\n"
    corpus, words = make(text, format="lines", max_n=1), Counter(text.lower().split())
    assert corpus.sql("SELECT count(*) > 100 FROM packed.postings").rows == [(True,)]
    for search in ["rare", "w1", *random.Random(3).sample(sorted(words.keys() - {","}), 8)]:
        assert corpus.kwic(search, top=1)["hits"] == [words[search]]
    assert corpus.kwic("w9???", top=1)["hits"] == [sum(n for w, n in words.items() if len(w) == 5 and w[1] == "9")]
    assert len(corpus.kwic("w1 rare")) == len(corpus.kwic('"Rare" []')) == 1 and not corpus.kwic("w1 absent")
    corpus.close()
    with phrasebase.open(corpus.path, write=True) as corpus:
        corpus.sql("DELETE FROM packed.postings")
        assert corpus.kwic("w1") and not corpus.kwic("rare")
        corpus.sql(
            "DROP TABLE packed.postings; DELETE FROM settings WHERE name = 'first_rare'; UPDATE settings SET value = '0' WHERE name = 'definitions'"
        )
    with phrasebase.open(corpus.path) as unindexed:
        assert len(unindexed.kwic("rare")) == 3


def test_positions_and_sentence_numbers_past_two_to_the_31st(make, monkeypatch):
    files, offset = {"a.txt": zipf_text(random.Random(4), 60), "b.conllu": PARSED}, 2**31 - 20

    def answers(corpus, shift):
        return [
            [(*row[:4], row[4] - shift) for row in corpus.kwic("w1", collocate="w2", sort="R1", top=0)],
            *(corpus.kwic(search, top=0)["left"] for search in ('"w1" []* "w2"', "verb:run", "w1 & w2")),
            *(
                result.rows
                for result in (
                    corpus.collocates("w1"),
                    corpus.separation("w1"),
                    corpus.sketch("run"),
                    corpus.dispersion("w1"),
                )
            ),
            corpus.check()["faults"],
        ]

    expected = answers(make(files), 0)
    monkeypatch.setattr("phrasebase.building.loading.START", (offset, 2 * offset, 0, 0))
    corpus = make(files)
    assert corpus.sql("SELECT min(position) FROM tokens").rows == [(2 * offset + 1,)]
    assert answers(corpus, 2 * offset) == expected and all(expected[:-1])


def test_large_counts_do_not_overflow(small):
    o, r, c, n = 3 * 10**9, 6 * 10**9, 5 * 10**9, 10**11
    cells = [(o, r * c), (r - o, r * (n - c)), (c - o, (n - r) * c), (n - r - c + o, (n - r) * (n - c))]
    ((mi, likelihood, chi, keyness),) = small.sql(
        f"SELECT mi({o}, {r}, {c}, {n}), log_likelihood({o}, {r}, {c}, {n}), chi_square({o}, {r}, {c}, {n}), key_log_ratio({o}, {n}, {r}, {n})"
    )
    assert (mi, keyness) == pytest.approx((math.log2(10), -1))
    assert likelihood == pytest.approx(2 * sum(seen * math.log(seen * n / product) for seen, product in cells))
    assert chi == pytest.approx(sum((seen - product / n) ** 2 / (product / n) for seen, product in cells))
    blocks = f"WITH blocks AS (SELECT 1 AS w1, {o} AS frequency, 1::UBIGINT AS document_bits FROM range(2))"
    assert small.sql(f"{blocks} SELECT frequency FROM sum_blocks('blocks', 1, 3)").rows == [(2 * o,)]


@pytest.mark.skipif(sys.platform == "win32", reason="peak memory is read with wait4")
def test_the_memory_limit_holds_for_the_whole_process(processes, data, tmp_path):
    brown = "".join(file.read_text("utf-8") for file in sorted((data / "corpora/brown").glob("c?[0-9][0-9]")))
    texts = write_files(tmp_path / "texts", [brown.replace("e", letter) for letter in "eéeé"])  # Each text twice.
    assert build("", tmp_path / "c.duckdb", texts, "--format", "tagged", "--memory-limit", "500MB")[4] << 20 < 500e6


def test_more_documents_than_the_limit_can_hold_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(Budget, "for_documents", 7000)
    with pytest.raises(phrasebase.PhrasebaseError, match="room for 10 such documents"):
        phrasebase.build(tmp_path / "c.duckdb", texts=["a word"] * 11)


def test_the_time_left_follows_from_the_share_that_is_done():
    assert [time_left(*state) for state in [(1, 0.5), (10, 0.25), (600, 0.5)]] == [
        "",
        "about 30 s left",
        "about 10 min left",
    ]
