"""Reading lessons. docs/teaching.md describes the file."""

import re
from dataclasses import dataclass
from pathlib import Path

from phrasebase.errors import PhrasebaseError, suggest
from phrasebase.loaders.decoding import read_text

FOLDER = Path(__file__).parent / "lessons"
FENCE = re.compile(r"^```[ \t]*(\w*)([^\n]*)\n(.*?)^```[ \t]*$", re.MULTILINE | re.DOTALL)
PARTS = ("solution", "start", "hint", "mistake", "then", "refuse")
NEEDS_DEMO = "These lessons use the State of the Union addresses. Make that corpus with: phrasebase demo"


@dataclass(frozen=True)
class Passage:
    text: str
    is_sql: bool = False


@dataclass(frozen=True)
class Exercise:
    task: str
    solution: str
    is_built_in: bool = False
    is_ordered: bool = False
    avoids: str = ""  # An operator that the answer's plan may not have.
    start: str = ""
    hint: str = ""
    mistake: str = ""  # A plausible wrong answer, for testing the exercise.
    then: str = ""  # Run after the answer; its rows are the ones compared.
    refuse: str = ""  # Statements that must each break a constraint after the answer.


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    passages: list[Passage]
    exercises: list[Exercise]
    is_built_in: bool

    @property
    def question(self) -> str:
        """Its first paragraph."""
        return self.passages[0].text.strip().split("\n\n")[0].strip("*") if self.passages else ""


def read_lessons(own: Path | None = None) -> list[Lesson]:
    """In order of their files' names. A teacher's file replaces ours of the same name."""
    if own and not own.is_dir():
        raise PhrasebaseError(f"{own} is no folder of lessons.")
    files = {
        path.stem: path
        for folder in (FOLDER, own)
        if folder
        for path in folder.glob("*.md")
        if path.stem.lower() != "readme"
    }
    return [_lesson(files[name]) for name in sorted(files)]


def _lesson(path: Path) -> Lesson:
    body, *tasks = re.split(r"(?im)^## +Exercise\b.*\n", read_text(path))
    title = re.match(r"\s*# +(.+)\n", body)
    if not title:
        raise PhrasebaseError(f"{path}: a lesson begins with its title, as in: # Joins")
    passages, start = [], title.end()
    for fence in FENCE.finditer(body):
        if fence[1].lower() == "sql":
            passages += [Passage(body[start : fence.start()]), Passage(fence[3].strip(), is_sql=True)]
            start = fence.end()
    passages = [passage for passage in (*passages, Passage(body[start:])) if passage.text.strip()]
    exercises = [
        _exercise(text, f"{path}, exercise {number}", path.parent == FOLDER)
        for number, text in enumerate(tasks, start=1)
    ]
    return Lesson(path.stem, title[1].strip(), passages, exercises, path.parent == FOLDER)


def _exercise(text: str, place: str, is_built_in: bool) -> Exercise:
    fences = {fence[1].lower(): fence for fence in FENCE.finditer(text) if fence[1].lower() in PARTS}
    if "solution" not in fences:
        raise PhrasebaseError(f"{place}: it needs a block that begins ```solution.")
    options = dict(word.partition("=")[::2] for word in fences["solution"][2].split())
    for unknown in options.keys() - {"ordered", "avoids"}:
        raise PhrasebaseError(
            f'{place}: a solution has no option "{unknown}".{suggest(unknown, ["ordered", "avoids"])}'
        )
    return Exercise(
        FENCE.sub(lambda fence: "" if fence[1].lower() in PARTS else fence[0], text).strip(),
        is_built_in=is_built_in,
        is_ordered="ordered" in options,
        avoids=options.get("avoids", ""),
        **{name: fence[3].strip() for name, fence in fences.items()},
    )
