import shutil
from datetime import date, datetime

import openpyxl
import pyarrow.parquet
import pytest

import phrasebase
from phrasebase import PhrasebaseError


def test_in_a_workbook_corpus_text_stays_text(make, cli, tmp_path):
    words = ["007", "1e5", "<b>", "=1+1", "http://x.y", "true"]
    corpus = make(" ".join(words), format="lines")
    assert cli("ngrams", corpus.path, "--n", 1, "--min-frequency", 1, "--output", tmp_path / "a.xlsx").status == 0
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = list(book["Result"].iter_rows(min_row=2))
    assert [(row[0].value, row[0].data_type, row[1].value) for row in cells] == [(word, "s", 1) for word in words]
    assert dict(book["Methods"].values)["subcorpus"] == "the whole corpus: 1 documents, N = 6"


def test_a_workbook_keeps_what_excel_would_change(small, tmp_path):
    small.sql("SELECT DATE '1790-01-08', DATE '2000-01-02', 12345678901234567, NULL, 'nan'::DOUBLE").save(
        tmp_path / "a.xlsx"
    )
    row = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)[1]
    assert row == ("1790-01-08", datetime(2000, 1, 2), "12345678901234567", None, "nan")
    with pytest.raises(PhrasebaseError, match="A worksheet holds"):
        small.sql("SELECT repeat('x', 40000)").save(tmp_path / "b.xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["a.xlsx"]


def test_parquet_keeps_types_and_text(small, cli, tmp_path):
    cli(
        "sql",
        small.path,
        "SELECT '=1' AS a, [1, 2] AS b, DATE '1790-01-08' AS c, 1 / 3 AS d",
        "--output",
        tmp_path / "a.parquet",
    )
    assert pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist() == [
        {"a": "=1", "b": [1, 2], "c": date(1790, 1, 8), "d": 1 / 3}
    ]
    small.ngrams(matching="absent").save(tmp_path / "b.parquet")
    assert str(pyarrow.parquet.read_schema(tmp_path / "b.parquet").field("frequency").type) == "int64"
    assert b"N = 40" in pyarrow.parquet.read_metadata(tmp_path / "b.parquet").metadata[b"subcorpus"]


def test_a_list_in_kfngrams_layout_can_be_read_back_as_a_reference(small, cli, tmp_path):
    options = ["--n", 1, "--min-frequency", 1, "--top", 0, "--within", "party = 'Tory'", "--format", "kfngram"]
    cli("ngrams", small.path, *options, "--output", tmp_path / "list.txt")
    assert (tmp_path / "list.txt").read_text().startswith("the\t4\nof\t2\n")
    by_file, by_condition = (
        small.keywords(within="party = 'Whig'", against=a) for a in (tmp_path / "list.txt", "party = 'Tory'")
    )
    assert dict(zip(by_file["item"], by_file["log_likelihood"], strict=True)) == dict(
        zip(by_condition["item"], by_condition["log_likelihood"], strict=True)
    )


def test_the_methods_note_gives_sizes_rules_thresholds_and_formulas(small, cli):
    note = cli("keywords", small.path, "--within", "party = 'Whig'", "--punctuation", "keep", "--methods").err
    for expected in [
        "target: party = 'Whig': 1 documents, N = 30",
        "N = 16",
        "punctuation keep",
        "min_frequency = 3",
        "ln(O/E)",
        "SQL: WITH",
    ]:
        assert expected in note
    assert dict(small.collocates("fox", measure="mi").methods)["score"] == "log2(O/E)"


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx"])
def test_an_exported_list_comes_back_as_a_table_that_joins(make, cli, tmp_path, extension):
    corpus = make("=1+1 007 null NA true 1990 -x " * 3, format="lines")
    file, options = tmp_path / f"My codes.{extension}", {"n": 1, "case_sensitive": True}
    corpus.ngrams(**options).save(file)
    corpus.close()
    assert "my_codes has 7 rows" in cli("import", corpus.path, file).err
    joined = "SELECT sum(c.frequency) AS n FROM ngrams(n := 1, case_sensitive := true) JOIN my_codes AS c USING (ngram)"
    assert cli("sql", corpus.path, joined, "--format", "csv").rows == [{"n": "21"}]
    assert "--replace" in cli("import", corpus.path, file).err
    assert "own tables" in cli("import", corpus.path, file, "--as", "Documents", "--replace").err


def test_a_coded_sheet_is_read_as_people_save_it(make, cli, tmp_path):
    corpus = make("a")
    corpus.close()
    sheet = "Bundles, coded;;;\n\nBundle;Function;Mean score;Note\n1990;NA;1,5;\n007;stance;NA;\n;;;\n"
    (tmp_path / "codes.csv").write_text(sheet, encoding="utf-16")
    assert cli("import", corpus.path, tmp_path / "codes.csv").status == 0
    assert cli("sql", corpus.path, "FROM codes", "--format", "csv").out == (
        "bundle,function,mean_score,note\n1990,NA,1.5,\n007,stance,,\n"
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('ngram\tcode\n"\tq1\nthe\tdet\n"\tq2\n', [('"', "q1"), ("the", "det"), ('"', "q2")]),
        ("word\nword\nthing\n", [("word",), ("thing",)]),
        ("phrase\nwell, yes\nno, thanks\nhello\n", [("well, yes",), ("no, thanks",), ("hello",)]),
    ],
)
def test_no_row_of_an_imported_sheet_is_lost(small, tmp_path, text, rows):
    (tmp_path / "codes.txt").write_text(text)
    with phrasebase.open(shutil.copy(small.path, tmp_path), write=True) as corpus:
        assert corpus.sql(f"FROM {corpus.import_sheet(tmp_path / 'codes.txt')}").rows == rows
        (tmp_path / "bare.csv").write_text("ngram,frequency,,\nof the,5,stance,ok\n")
        with pytest.raises(phrasebase.PhrasebaseError, match=r"line 2.*Name every column"):
            corpus.import_sheet(tmp_path / "bare.csv")
