"""The interactive SQL prompt."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import typer
from duckdb import token_type, tokenize
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from phrasebase.catalog import query_names
from phrasebase.corpus import Corpus
from phrasebase.errors import PhrasebaseError
from phrasebase.sandbox import some_rows
from phrasebase.terminal.showing import note, show

GREETING = "End a statement with a semicolon. SHOW TABLES; lists the tables, Tab completes names, quit leaves."
MOST_ROWS = 100


def is_complete(text: str) -> bool:
    """Whether the last token is a semicolon, and not one inside a string or a comment."""
    tokens = [(start, kind) for start, kind in tokenize(text) if kind != token_type.comment]
    return bool(tokens) and text.encode()[tokens[-1][0] :].startswith(b";")


def names(corpus: Corpus) -> list[str]:
    found = corpus.sql("SELECT DISTINCT unnest([name] || column_names) FROM (SHOW ALL TABLES) WHERE schema = 'main'")
    return sorted({*query_names(), *(name for (name,) in found)})


def _history() -> History:
    path = Path(typer.get_app_dir("phrasebase")) / "history"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def typed(session: PromptSession[str], commands: Collection[str], *, is_practice: bool = False) -> Iterator[str]:
    """Statements, and commands on a line of their own, until the user leaves.

    In practice nothing can be harmed, so there an empty line ends a statement too, and a command may break into one.
    """
    text = ""
    while True:
        try:
            line = session.prompt("...> " if text else "sql> ")
        except KeyboardInterrupt:
            text = ""
            continue
        except EOFError:
            return
        word = line.strip(" ;").lower() if is_practice or not text else ""
        if word in ("exit", "quit", ".exit", ".quit", r"\q"):
            return
        text += line + "\n" * bool(text or line.strip())
        is_lost = text.count("\n") <= 1 and word.startswith(("?", ".", "\\"))
        if word in commands or is_lost or (text.strip() and (is_complete(text) or (is_practice and not line.strip()))):
            yield "help" if is_lost else word if word in commands else text
            text = ""


def interact(corpus: Corpus, format: str | None) -> None:
    note(GREETING)
    completer = WordCompleter(lambda: names(corpus), ignore_case=True)
    for text in typed(PromptSession(history=_history(), completer=completer, complete_while_typing=False), ["help"]):
        if text == "help":
            note(GREETING)
            continue
        try:
            for stream in corpus.script(text):
                result = some_rows(stream, 0, MOST_ROWS + 1)
                show(replace(result, rows=result.rows[:MOST_ROWS]).stream(), format)
                if len(result) > MOST_ROWS:
                    note(f'These are the first {MOST_ROWS} rows. For all, run: phrasebase sql DB "SELECT ..."')
        except PhrasebaseError as error:
            note(str(error))
        except KeyboardInterrupt:
            continue
