"""Results go to standard output or a file; progress and notes go to standard error."""

import errno
import math
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from phrasebase.corpus import Corpus
from phrasebase.errors import PhrasebaseError
from phrasebase.output import WRITERS, save
from phrasebase.stream import Row, Stream


def note(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def opened(db: Path, output: Path | None, *, write: bool = False, inputs: Sequence[object] = ()) -> Iterator[Corpus]:
    """The corpus, once it is clear that the output would replace nothing that it is made of."""
    with Corpus(db, write=write) as corpus:
        if output and output.exists():
            names = [
                part
                for text in inputs
                if isinstance(text, str)
                for part in re.split(r"(?:^|\s&\s+!?)file:|\s+&\s", text)
            ]
            if any(os.path.isfile(name) and output.samefile(name) for name in map(os.path.expanduser, names)):  # noqa: PTH113
                raise PhrasebaseError(f"{output} is read by this command. Write the result under another name.")
            sources = (
                corpus.settings["sheets"] + corpus.sql("SELECT DISTINCT source_file FROM documents")["source_file"]
            )
            if output.samefile(db) or output.resolve().as_posix().endswith(tuple(f"/{name}" for name in sources)):
                raise PhrasebaseError(f"{output} is the corpus, or named like one of its sources. Choose another name.")
        yield corpus


def show(
    stream: Stream,
    format: str | None,
    output: Path | None = None,
    footnotes: Sequence[str] = (),
    brief: Sequence[str] = (),
) -> int:
    """Write the rows, and return how many there were.

    A table on the screen shows the footnote columns once, below it; and only the brief ones, if no format is named.
    """
    rows, footnote = 0, ""
    on_screen = output is None and format in (None, "table")
    shown = [name for name in stream.columns if not (on_screen and name in footnotes)]
    if brief and on_screen and format is None:
        shown, footnote = list(brief), "These are the main columns; --format table shows all."
    place = {name: number for number, name in enumerate(stream.columns)}

    def counted() -> Iterator[Sequence[Row]]:
        nonlocal rows, footnote
        for batch in stream.batches:
            rows += len(batch)
            if batch and len(shown) < len(place):
                footnote = footnote or ", ".join(f"{name}: {batch[0][place[name]]:,}" for name in footnotes)
                batch = [tuple(row[place[name]] for name in shown) for row in batch]
            yield batch

    if output is None:
        try:
            WRITERS[format or "table"](Stream(shown, counted()), sys.stdout)
            sys.stdout.flush()
        except OSError as error:
            # Windows reports a closed pipe as an invalid argument.
            raise BrokenPipeError(errno.EPIPE, "closed") if error.errno == errno.EINVAL else error from None
    else:
        existed = output.exists()
        save(replace(stream, batches=counted()), output, format)
        note(f"Wrote {rows:,} rows to {output}{', replacing it' * existed}.")
    if footnote and rows:
        note(footnote)
    return rows


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress, TextColumn, TimeElapsedColumn

    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn(), TextColumn("{task.fields[left]}"))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1, left="")

        def update(doing: str, done: float) -> None:
            done = max(done, bar.tasks[0].completed)
            bar.update(
                task, description=f"{doing:<28}", completed=done, left=time_left(bar.tasks[0].elapsed or 0, done)
            )

        yield update


def time_left(seconds: float, done: float) -> str:
    if seconds < 3 or done < 0.005:
        return ""
    left = seconds * (1 - done) / done
    return f"about {left / 60:.0f} min left" if left > 90 else f"about {5 * math.ceil(left / 5)} s left"
