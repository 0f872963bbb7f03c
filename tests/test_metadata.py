from datetime import date

import pytest

from phrasebase import PhrasebaseError
from phrasebase.loaders.columns import Ambiguous, typed_column
from phrasebase.loaders.sheet import read_sheet
from phrasebase.loaders.source import SourceFile

DOCUMENTS = [("news/a.txt", "news/a.txt"), ("blog/b.txt", "blog/b.txt")]
EXPECTED = {
    "year_of_birth": [1840, None],
    "code": ["007", "12"],
    "score": [1.5, 2.25],
    "day": [date(2020, 1, 31), date(2020, 2, 1)],
}


def sheet(tmp_path, text, documents=DOCUMENTS):
    (tmp_path / "sheet.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return read_sheet(SourceFile(tmp_path / "sheet.csv", "sheet.csv", "sheet.csv"), documents)


@pytest.mark.parametrize(
    "text",
    [
        "file,year_of_birth,code,score,day\nnews/a.txt,1840,007,1.5,2020-01-31\nblog/b.txt,,12,2.25,2020-02-01\n",
        "File;Year of Birth;CODE;Score;Day\r\nA.TXT;1840;007;1,5;31.01.2020\r\nb;NA;12;2,25;1.2.2020\r\n",
        "My corpus\n\nfile\tYear-of-birth \tcode\tscore\tday\n\nb.txt\tn/a\t12\t2.25\t2/1/2020\n\t\t\t\t\na\t1840.0\t007\t1.5\t1/31/2020",
        'year of birth, code, file, score, day,\n1840, "007", C:\\corpus\\news\\a.txt, 1.5, "Jan 31, 2020",\n,12,./blog/b.docx,2.25,1st February 2020,',
        "sep=;\nfile;year_of_birth;code;score;day\na;1840;007;1.5;2020/01/31 00:00\nb;;12;2.25;01-Feb-2020\n".encode(
            "utf-16"
        ),
    ],
)
def test_a_sheet_means_the_same_however_it_was_saved(tmp_path, text):
    columns = {column.name: list(column.values) for column in sheet(tmp_path, text).columns if column.name != "file"}
    assert columns == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,x\na,1\na.txt,2", "line 3: news/a.txt already has a row, on line 2"),
        ("file,x\nq,1", "no column names any of the documents"),
        ("a,1\nb,2", "has no header"),
        ("file,x\na,Smith, John\nb,Jones", "line 2: this row has more cells"),
        ('file,x\na,"open\nb,2\n', "quotation mark"),
        ("file,day\na,01/02/2020\nb,03/04/2020", "01/02/2020 may have the day or the month first"),
        ('x,file,y\n1,a,"open\n2,b,shut\n', "quotation mark"),
        ("x,y\na,b\nb,a", "two columns could name the documents"),
        ("file\tsize\na\t1,250\nb\t2,500", "1,250 may be a fraction or in the thousands"),
        ("file;size\na;1.234\nb;5.678", "1.234 may be a fraction or in the thousands"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(PhrasebaseError, match=message):
        sheet(tmp_path, text)


def test_a_key_that_fits_two_files_is_refused(tmp_path):
    with pytest.raises(PhrasebaseError, match=r"could be any of x/a\.txt, y/a\.txt"):
        sheet(tmp_path, "file,v\na,1", [("x/a.txt", "x/a.txt"), ("y/a.txt", "y/a.txt")])


def test_unmatched_rows_and_documents_are_reported(tmp_path):
    read = sheet(tmp_path, "file,x\nzebra,0\na,1\nother/b.txt,2")
    assert read.notes[1:] + read.gaps(["news/a.txt", "blog/b.txt"], 0) == [
        "Rows of sheet.csv that name no document: zebra, other/b.txt.",
        "Documents with no row in sheet.csv: blog/b.txt.",
    ]


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["TRUE", "false", ""], "BOOLEAN", [True, False, None]),
        (["EU", "NA"], "VARCHAR", ["EU", "NA"]),
        (["Whig", "NA"], "VARCHAR", ["Whig", None]),
        (["１８４０", "#DIV/0!"], "BIGINT", [1840, None]),
        (["1,200", "-3"], "BIGINT", [1200, -3]),
        (["1.1", "1.10", "2"], "VARCHAR", ["1.1", "1.10", "2"]),
        (["Ann", "Nan", "Null"], "VARCHAR", ["Ann", "Nan", "Null"]),
        (["3", "nan", "NULL"], "BIGINT", [3, None, None]),
        (["1.2.3", "2.0.1"], "VARCHAR", ["1.2.3", "2.0.1"]),
        (["12345678901234567890"], "VARCHAR", ["12345678901234567890"]),
        (["1850", "c. 1860"], "VARCHAR", ["1850", "c. 1860"]),
    ],
)
def test_a_type_never_changes_a_value(cells, kind, values):
    column = typed_column("x", cells, ",")
    assert (column.type, column.values) == (kind, values)


def test_a_stray_row_does_not_decide_a_type_and_a_stray_value_is_named(tmp_path):
    documents = [(name, name) for name in "abc"]
    found = sheet(tmp_path, "file,age,year\n,(years),\na,20,1850\nb,30,1860\nc,40,c. 1870", documents)
    assert [column.type for column in found.columns] == ["VARCHAR", "BIGINT", "VARCHAR"]
    assert 'because of values such as "c. 1870"' in found.notes[1]


def test_row_numbers_are_not_taken_for_numbered_files(tmp_path):
    found = sheet(tmp_path, 'rank\tfile\twho\n1\t2\t"Two" he said\n2\t1\tone', [("1.txt", "1.txt"), ("2.txt", "2.txt")])
    assert found.columns[2].values == ["one", '"Two" he said']


def test_each_folder_may_have_its_own_sheet(make):
    corpus = make({"NA/a.txt": "x", "NA/metadata.csv": "file,v\na,1", "b/a.txt": "y", "b/metadata.csv": "file,v\na,2"})
    assert corpus.sql("SELECT folder, v FROM documents ORDER BY v").rows == [("NA", 1), ("b", 2)]


def test_a_named_encoding_covers_the_sheet(make):
    for sheet_encoding in ("cp1250", "utf-8"):
        corpus = make({"a.txt": "x", "metadata.csv": "file,town\na,Łódź".encode(sheet_encoding)}, encoding="cp1250")
        assert corpus.sql("FROM documents")["town"] == ["Łódź"]


def test_a_year_without_its_century_is_not_guessed():
    with pytest.raises(Ambiguous, match="no century"):
        typed_column("x", ["31/12/45"], ",")


def test_folders_and_sheets_become_typed_columns(make):
    corpus = make(
        {
            "news/1990/a.txt": "x",
            "blog/2000/b.txt": "y z",
            "metadata.csv": "id,word count,day\na,9,2020-01-31",
        }
    )
    assert corpus.sql(
        "SELECT document, folder, folder_2, day, word_count, meta_word_count FROM documents ORDER BY 1"
    ).rows == [
        ("blog/2000/b.txt", "blog", 2000, None, 2, None),
        ("news/1990/a.txt", "news", 1990, date(2020, 1, 31), 1, 9),
    ]


def test_tables_with_other_decimal_marks_and_letter_cases_agree(make):
    corpus = make(
        {
            "a.csv": "L1,score,text\nFrench,4.5,a b\nFrench,1,c d\nfrench,2,e f\nGerman,3,g h\n",
            "b.csv": "L1;score;text\nFRENCH;9,5;i j\n",
        }
    )
    assert corpus.sql("SELECT l1, sum(score) FROM documents GROUP BY l1 ORDER BY l1").rows == [
        ("French", 17),
        ("German", 3),
    ]
    assert any("french as French" in note for note in corpus.notes)
    assert (
        make({"a.csv": "code,text\naB,a b\nAb,c d\naB,e f\nAb,g h\n"}).sql("FROM documents")["code"] == ["aB", "Ab"] * 2
    )


def test_a_sheet_may_be_about_students_or_be_the_table_of_documents_corrected(make, cli, tmp_path):
    corpus = make({"a.csv": "Student ID,text\n7,a b\n8,c d\n7,e f\n"})
    corpus.close()
    sheet = tmp_path / "students.csv"
    sheet.write_text("Student ID,First language\n8,Greek\n7,Thai\n")
    assert cli("metadata", corpus.path, sheet, "--key", "Student ID").status == 0
    assert cli("sql", corpus.path, "FROM documents", "--output", sheet).status == 0
    sheet.write_bytes(sheet.read_bytes().replace(b"Greek", b"Irish"))
    assert cli("metadata", corpus.path, sheet).status == 0
    rows = cli("profile", corpus.path, "--format", "csv").rows
    assert list(rows[0])[:5] == ["document_id", "document", "student_id", "first_language", "words"]
    assert [row["first_language"] for row in rows] == ["Thai", "Irish", "Thai"]
    assert cli("profile", corpus.path, "--by", "First language", "--format", "csv").rows[1]["words"] == "4"
