import io

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from phrasebase import PhrasebaseError, Result
from phrasebase.course.checking import check, difference
from phrasebase.course.lessons import read_lessons
from phrasebase.sandbox import Sandbox

LESSONS = read_lessons()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_examples_run_solutions_pass_and_plausible_mistakes_fail(sotu, lesson):
    for passage in lesson.passages:
        if passage.is_sql:
            with Sandbox(sotu.path) as sandbox:
                assert list(sandbox.run(passage.text).batches) or "HAVING count(DISTINCT word) > 1" in passage.text
    assert len(lesson.exercises) >= 2
    for exercise in lesson.exercises:
        right, wrong = (check(sotu.path, exercise, sql) for sql in (exercise.solution, exercise.mistake))
        assert right.is_right and right.rows, right.message
        assert exercise.mistake and not wrong.is_right and "Error" not in wrong.message, (exercise.task, wrong.message)


def rows(columns, *values):
    return Result(tuple(columns.split()), list(values), "")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (rows("w n", ("a", 2.0), ("b", 1)), ""),
        (rows("w n", ("a", 2.0000000000000004), ("b", 0.1 + 0.2 + 0.7 - 1e-16)), ""),
        (rows("frequency word", (2, "a"), (1, "b")), ""),
        (rows("w n", ("b", 1), ("a", 2)), "not their order: row 1 should be (a, 2)"),
        (rows("n w", (2, "a"), (1, "b")), "columns should come in this order"),
        (rows("w n", ("x", 2), ("y", 1)), "Column 1 (word) is wrong for (2): x, not a."),
        (rows("w", ("a",)), "1 column, and should have 2"),
        (rows("w n", ("a", 2)), "1 row missing, such as (b, 1)"),
        (rows("w n", ("c", None), ("a", 2), ("b", 1)), "1 row too many, such as (c, NULL)"),
        (rows("w n", ("a", 2), ("b", 1), ("c", 0)), "LIMIT"),
        (rows("w n", ("a", 2), ("a", 2), ("a", 2), ("b", 1)), "(a, 2) comes 2 times too often"),
        (rows("w n", ("a", 20), ("b", 7)), "20, not 2. It is too large many times over"),
    ],
)
def test_feedback_says_what_differs(given, message):
    said = difference(given, rows("word frequency", ("a", 2), ("b", 1)), is_ordered=True)
    assert message in said and bool(message) == bool(said)


def test_an_answer_cannot_change_the_corpus_or_the_solution(sotu):
    exercise, before = LESSONS[0].exercises[0], sotu.path.stat().st_mtime_ns
    assert "cannot be changed" in check(sotu.path, exercise, "DELETE FROM documents; SELECT 1, 2").message
    shadow = "CREATE TEMP TABLE documents AS SELECT 1 AS year, 2 AS word_count, 'Lincoln' AS president; SELECT 1, 2"
    assert "missing" in check(sotu.path, exercise, shadow).message
    assert sotu.path.stat().st_mtime_ns == before


def test_a_teacher_adds_a_lesson_by_adding_a_file(small, cli, tmp_path):
    (tmp_path / "13-mine.md").write_text(
        "# Mine\n\nWhy?\n\n## Exercise\n\nCount.\n\n```solution\nSELECT count(*) FROM documents\n```\n"
    )
    options = ["learn", small.path, "--lessons", tmp_path]
    assert cli(*options).out.endswith("13. Mine\n")
    assert "Count." in cli(*options, "--lesson", 13).out
    right, wrong = (cli(*options, "--lesson", 13, "--exercise", 1, "--answer", f"SELECT {n}") for n in (2, 3))
    assert (right.status, wrong.status) == (0, 1) and "3, not 2" in wrong.out
    assert "phrasebase demo" in cli(*options, "--lesson", 1, "--exercise", 1, "--answer", "SELECT 1").out
    (tmp_path / "14-bad.md").write_text("# Bad\n\n## Exercise\n\nCount.")
    with pytest.raises(PhrasebaseError, match=r"14-bad\.md, exercise 1: it needs a block"):
        read_lessons(tmp_path)


def test_a_lesson_at_the_terminal(sotu, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})())
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text(
            "hint\nSELECT year, word_count\nFROM documents\n\n" + LESSONS[0].exercises[0].solution + "\n\nquit\n"
        )
        said = cli("learn", sotu.path, "--lesson", 1).out
    assert (
        said.index("needs its capital") < said.index("rows too many") < said.index("Right.") < said.index("Exercise 2")
    )
