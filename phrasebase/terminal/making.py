"""The commands that make a corpus or change its texts."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from phrasebase import making
from phrasebase.corpus import Corpus
from phrasebase.errors import PhrasebaseError
from phrasebase.result import Result
from phrasebase.settings import Settings
from phrasebase.terminal.queries import WITHIN, Database
from phrasebase.terminal.showing import note, progress_bar, show

READING, COUNTING = "Reading", "Counting"
Replace = Annotated[bool, typer.Option("--replace", help="Overwrite what has this name already.")]
Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Files, folders, patterns and archives; - is standard input.")
]
InputFormat = Annotated[
    str | None,
    typer.Option(
        help="text, lines, tagged, conllu, vertical, brackets, senseval, quadruples, aligned, bnc, tei, html, docx,"
        " odt, pdf, srt, vtt, csv, xlsx or json. By default recognised for each file.",
        rich_help_panel=READING,
    ),
]
Encoding = Annotated[str | None, typer.Option(help="By default detected for each file.", rich_help_panel=READING)]
Columns = Annotated[
    str | None, typer.Option(help="The columns of vertical files, as in word,tag,lemma.", rich_help_panel=READING)
]
TextColumn = Annotated[
    str | None, typer.Option(help="The column of a table that holds the texts.", rich_help_panel=READING)
]
Metadata = Annotated[
    Path | None, typer.Option(help="A CSV file or workbook with a row for each document.", rich_help_panel=READING)
]
NamePattern = Annotated[
    str | None, typer.Option(help="Take metadata from file names, as in {year}_{author}.txt.", rich_help_panel=READING)
]
Skip = Annotated[
    bool,
    typer.Option("--skip-unreadable", help="Go on without the files that cannot be read.", rich_help_panel=READING),
]
MemoryLimit = Annotated[
    str | None, typer.Option(help="The most memory to use, such as 4GB. By default half the machine's.")
]


def _counting(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=COUNTING)


def make(verb: str, function: Callable[..., Corpus], db: Path, **options: Any) -> None:
    start, before = time.perf_counter(), _identity(db)
    try:
        with progress_bar() as progress:
            corpus = function(db, **options, progress=progress)
    except KeyboardInterrupt:
        if _identity(db) == before:
            note(f"Stopped. {db} is as it was." if before else f"Stopped. {db} was not made.")
        raise
    with corpus:
        facts = corpus.info().rows
    sizes = ", ".join(f"{int(value):,} {item}" for section, item, value in facts if section == "size")
    note(f"{verb} {corpus.path} in {time.perf_counter() - start:.1f} s: {sizes}.")
    for message in corpus.notes:
        note(message)
    if columns := [f"{item} ({value.split(':')[0]})" for section, item, value in facts if section == "metadata"]:
        note(f"Metadata for --within: {', '.join(columns)}.")


def _identity(path: Path) -> int | None:
    return path.stat().st_ino if path.exists() else None


def build(
    db: Annotated[Path, typer.Argument(metavar="DB", help="The corpus file to make, such as corpus.duckdb.")],
    sources: Paths,
    format: InputFormat = None,
    encoding: Encoding = None,
    columns: Columns = None,
    text_column: TextColumn = None,
    metadata: Metadata = None,
    name_pattern: NamePattern = None,
    skip_unreadable: Skip = False,
    language: Annotated[str | None, _counting("A code such as de, fr or tr. By default recognised.")] = None,
    floor: Annotated[int, _counting("Store items from this frequency up. No answer depends on it.")] = Settings.floor,
    max_n: Annotated[int, _counting("Store n-grams and frames up to this length.")] = Settings.max_n,
    punctuation: Annotated[
        str, _counting("Whether marks break n-grams, are looked through, or count.", metavar="break|skip|keep")
    ] = Settings.punctuation,
    numerals: Annotated[
        str, _counting("Count each digit, or each number, as #.", metavar="keep|digits|numbers")
    ] = Settings.numerals,
    no_frames: Annotated[bool, _counting("Store no frames; queries then count them.", "--no-frames")] = False,
    annotate: Annotated[
        str | None, _counting("Tag, lemmatise and parse with a spaCy model, such as en_core_web_sm.", metavar="MODEL")
    ] = None,
    engine: Annotated[str, _counting("What does the counting.", metavar="duckdb|spark")] = "duckdb",
    master: Annotated[str | None, _counting("Spark's master, such as spark://host:7077. By default local.")] = None,
    memory_limit: MemoryLimit = None,
    replace: Replace = False,
) -> None:
    """Make a corpus from files and folders."""
    options = dict(locals())
    make("Built", making.build, frames=not options.pop("no_frames"), **options)


def add(
    db: Database,
    sources: Paths,
    format: InputFormat = None,
    encoding: Encoding = None,
    columns: Columns = None,
    text_column: TextColumn = None,
    metadata: Metadata = None,
    name_pattern: NamePattern = None,
    skip_unreadable: Skip = False,
    memory_limit: MemoryLimit = None,
) -> None:
    """Add texts to a corpus."""
    make("Rebuilt", making.add, **locals())


def remove(
    db: Database,
    within: Annotated[str, WITHIN],
    memory_limit: MemoryLimit = None,
) -> None:
    """Remove a subcorpus's text from a corpus."""
    make("Rebuilt", making.remove, **locals())


def metadata(
    db: Database,
    sheet: Annotated[Path | None, typer.Argument(metavar="[SHEET]", help="A CSV file or workbook.")] = None,
    name_pattern: NamePattern = None,
    drop: Annotated[str | None, typer.Option(help="Columns to remove, with commas between them.")] = None,
    key: Annotated[
        str | None, typer.Option(help="The metadata column whose values the sheet's rows are about, such as student.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Change the documents' metadata, without counting again."""
    if not (sheet or name_pattern or drop):
        raise PhrasebaseError("Give a sheet, --name-pattern or --drop.")
    with Corpus(db, write=True) as corpus:
        dropped = drop.split(",") if drop else []
        for message in corpus.change_metadata(
            sheet, name_pattern=name_pattern, drop=dropped, key=key, encoding=encoding
        ):
            note(message)
        info = corpus.info()
        show(
            Result(("column", "values"), [row[1:] for row in info if row[0] == "metadata"], "").stream(),
            None,
        )
