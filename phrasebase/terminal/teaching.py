"""The commands that start the workbench and the course."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from phrasebase.corpus import Corpus
from phrasebase.errors import PhrasebaseError
from phrasebase.terminal.queries import Database
from phrasebase.terminal.showing import note, show

if TYPE_CHECKING:
    from phrasebase.course.lessons import Exercise

Lessons = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Lessons of your own, to add to the course.")]


def serve(
    db: Database,
    port: Annotated[int | None, typer.Option(help="By default 8765, or any that is free.")] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets everyone on your network read the corpus.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the site in a browser.")] = True,
    lessons: Lessons = None,
    time_limit: Annotated[float, typer.Option(min=0.1, help="Seconds that a page may take.")] = 60,
    memory_limit: Annotated[
        str | None, typer.Option(help="For all queries together. By default half the machine's.")
    ] = None,
) -> None:
    """Open the corpus in a browser: forms, an SQL console and a course."""
    import psutil

    from phrasebase.course.lessons import read_lessons
    from phrasebase.database import bytes_in
    from phrasebase.sandbox import Limits
    from phrasebase.web import server
    from phrasebase.web.exchange import Options

    read_lessons(lessons)
    limits = Limits(time_limit, bytes_in(memory_limit) if memory_limit else psutil.virtual_memory().total // 2)
    with Corpus(db):  # While it is open, nobody can change the corpus under the site.
        options = Options(db.absolute(), limits, lessons)
        server.serve(options, host, port, note, opens_browser=browser and sys.stderr.isatty())


def learn(
    db: Annotated[Path, typer.Argument(metavar="[DB]", help="The corpus of phrasebase demo.")] = Path("sotu.duckdb"),
    lesson: Annotated[int | None, typer.Option(help="Its number. Leave it out to list them.")] = None,
    exercise: Annotated[int | None, typer.Option(help="Go straight to this exercise.")] = None,
    answer: Annotated[str | None, typer.Option(metavar="SQL", help="Check this answer to the exercise.")] = None,
    lessons: Lessons = None,
) -> None:
    """Learn SQL on a corpus, in twelve lessons with checked exercises."""
    from rich.console import Console
    from rich.markdown import Markdown

    from phrasebase.course.lessons import NEEDS_DEMO, read_lessons

    course = read_lessons(lessons)
    if lesson is None and re.fullmatch(r"\d{1,3}", str(db)):
        db, lesson = Path("sotu.duckdb"), int(str(db))
    if lesson is None:
        print("".join(f"{number:2}. {each.title}\n" for number, each in enumerate(course, start=1)), end="")
        note("Start one with: phrasebase learn --lesson 1")
        return
    if not 0 < lesson <= len(course):
        raise PhrasebaseError(f"The lessons are numbered from 1 to {len(course)}.")
    chosen = course[lesson - 1]
    if (exercise is not None or answer is not None) and not 0 < (exercise or 0) <= len(chosen.exercises):
        raise PhrasebaseError(f"Give --exercise as a number from 1 to {len(chosen.exercises)}.")
    if not db.exists():
        raise PhrasebaseError(f"{db} does not exist. {NEEDS_DEMO}")
    if exercise and answer is not None:
        raise typer.Exit(0 if _judge(db, chosen.exercises[exercise - 1], answer) else 1)
    console = Console(width=min(Console().width, 100))
    if not exercise:
        texts = (f"```sql\n{passage.text}\n```" if passage.is_sql else passage.text for passage in chosen.passages)
        console.print(Markdown("\n\n".join([f"# {chosen.title}", *texts])))
    for number, task in list(enumerate(chosen.exercises, start=1))[(exercise or 1) - 1 :]:
        console.print(
            Markdown(f"## Exercise {number}\n\n{task.task}" + f"\n\n```sql\n{task.start}\n```" * bool(task.start))
        )
        if sys.stdin.isatty() and not _practise(db, task):
            return


def _judge(db: Path, exercise: "Exercise", answer: str) -> bool:
    from phrasebase.course.checking import check

    verdict = check(db, exercise, answer)
    if verdict.rows:
        show(verdict.rows.stream(), None)
    print(verdict.message)
    return verdict.is_right


def _practise(db: Path, exercise: "Exercise") -> bool:
    """Until the answer is right or is skipped. False if the learner leaves."""
    from prompt_toolkit import PromptSession

    from phrasebase.terminal.prompt import typed

    greeting = "End your SQL with a semicolon or an empty line. Or type hint, solution, skip or quit."
    replies = {"solution": exercise.solution, "hint": exercise.hint or "This one has no hint.", "help": greeting}
    note(greeting)
    for text in typed(PromptSession(), [*replies, "skip"], is_practice=True):
        if text in replies:
            print(replies[text])
        elif text == "skip" or _judge(db, exercise, text):
            return True
    return False
