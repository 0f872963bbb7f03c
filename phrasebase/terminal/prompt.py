"""The interactive SQL prompt."""

from pathlib import Path

import typer
from duckdb import token_type, tokenize
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from phrasebase.catalog import query_names
from phrasebase.corpus import Corpus
from phrasebase.errors import PhrasebaseError
from phrasebase.terminal.showing import note, show

GREETING = "End a statement with a semicolon. SHOW TABLES; lists the tables, Tab completes names, Ctrl-D leaves."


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


def interact(corpus: Corpus, format: str | None) -> None:
    note(GREETING)
    session: PromptSession[str] = PromptSession(
        history=_history(),
        completer=WordCompleter(lambda: names(corpus), ignore_case=True),
        complete_while_typing=False,
    )
    while True:
        try:
            text = session.prompt("sql> ")
            if text.strip(" ;").lower() in ("exit", "quit", ".exit", ".quit", r"\q"):
                return
            if text.strip(" ;").lower() in ("help", "?") or text.startswith((".", "\\")):
                note(GREETING)
                continue
            while text.strip() and not is_complete(text):
                text += "\n" + session.prompt("...> ")
            for stream in corpus.script(text):
                show(stream, format)
        except PhrasebaseError as error:
            note(str(error))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
