"""Results go to standard output or a file; progress and notes go to standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from phrasebase.corpus import Corpus
from phrasebase.errors import PhrasebaseError
from phrasebase.output import WRITERS, save
from phrasebase.result import Row, Stream


def note(message: str) -> None:
    print(message, file=sys.stderr)


def show(corpus: Corpus, stream: Stream, format: str | None, output: Path | None = None) -> int:
    """Write the rows, and return how many there were."""
    rows = 0

    def counted() -> Iterator[Sequence[Row]]:
        nonlocal rows
        for batch in stream.batches:
            rows += len(batch)
            yield batch

    if output is None:
        WRITERS[format or "table"](Stream(stream.columns, counted()), sys.stdout)
        sys.stdout.flush()
    elif output.exists() and output.samefile(corpus.path):
        raise PhrasebaseError(f"{output} is the corpus itself. Choose another name for the result.")
    else:
        save(Stream(stream.columns, counted()), output, format)
        note(f"Wrote {rows:,} rows to {output}.")
    return rows


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    with Progress(
        *Progress.get_default_columns()[:3], TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda doing, done: bar.update(task, description=f"{doing:<28}", completed=done)


def summarise_build(corpus: Corpus, seconds: float) -> None:
    facts = corpus.info().rows
    sizes = ", ".join(f"{int(value):,} {item}" for section, item, value in facts if section == "size")
    note(f"Built {corpus.path} in {seconds:.1f} s: {sizes}.")
    for message in corpus.notes:
        note(message)
    if columns := [f"{item} ({value.split(':')[0]})" for section, item, value in facts if section == "metadata"]:
        note(f"Metadata for --within: {', '.join(columns)}.")
