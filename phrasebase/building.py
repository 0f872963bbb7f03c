"""Building a corpus file: aside, and moved into place only when it is whole."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from duckdb import DuckDBPyConnection

from phrasebase import counting, database, definitions, subcorpora
from phrasebase.errors import PhrasebaseError, plain_errors, some_of, suggest
from phrasebase.loaders import READERS
from phrasebase.loaders.decoding import checked_encoding
from phrasebase.loaders.files import find_files
from phrasebase.loading import Loader
from phrasebase.settings import FORMAT_VERSION, Settings, write_settings
from phrasebase.sqltext import read_sql
from phrasebase.steps import Progress, Steps

KEEP_FREED_MEMORY = ("allocator_flush_threshold", "allocator_bulk_deallocation_flush_threshold")


def build_file(
    path: Path,
    sources: Sequence[Path],
    settings: Settings,
    *,
    format: str | None = None,
    metadata: Path | None = None,
    encoding: str | None = None,
    memory_limit: str | None = None,
    replace: bool = False,
    progress: Progress | None = None,
) -> list[str]:
    """Build the corpus, and return notes on what was read and what was left out."""
    progress = progress or (lambda doing, done: None)
    if format is not None and format not in READERS:
        raise PhrasebaseError(
            f'There is no format "{format}".{suggest(format, READERS)} The formats are: {", ".join(READERS)}.'
        )
    with plain_errors():
        _check_target(path, replace=replace)
        found = find_files(sources, ignore=[path, *filter(None, [metadata])])
        left_out = found.left_out + [str(sheet) for sheet in found.sheets if metadata]
        sheets = {metadata: ""} if metadata else found.sheets
        with _new_database(path, memory_limit, replace=replace) as connection:
            steps = Steps(connection, asdict(settings), progress)
            connection.execute(read_sql("schema/tables"))
            recorded = {"format_version": FORMAT_VERSION, "built_by": f"phrasebase {version('phrasebase')}"}
            write_settings(connection, recorded | asdict(settings) | {"sheets": [sheet.name for sheet in sheets]})
            definitions.install_folding(connection)
            loader = Loader(
                steps, settings.language, format, encoding and checked_encoding(encoding), settings.annotate
            )
            loader.load(found.texts, sheets)
            annotation = {
                f"has_{name}s": steps.value(f"SELECT count({name}) > 0 FROM lexicon") for name in ("tag", "lemma")
            }
            annotation["has_parses"] = steps.value("SELECT count(*) > 0 FROM dependencies")
            write_settings(connection, annotation)
            subcorpora.define_metadata_view(connection)
            definitions.install(connection)
            counting.count(steps, settings, has_tags=annotation["has_tags"], has_parses=annotation["has_parses"])
            definitions.comment(connection)
    progress("Done", 1)
    return loader.notes + ([f"Left out, as no texts: {some_of(left_out)}."] if left_out else [])


def _check_target(path: Path, *, replace: bool) -> None:
    if not path.parent.is_dir():
        raise PhrasebaseError(f"The folder {path.parent} does not exist. Make it, or put the corpus elsewhere.")
    if not path.exists():
        return
    # This refuses a file that is in use, and anything that is no corpus, such as a text named by mistake.
    database.open_file(path, write=replace).close()
    if not replace:
        raise PhrasebaseError(f"{path} exists already. Add --replace to overwrite it, or choose another name.")


@contextmanager
def _new_database(path: Path, memory_limit: str | None, *, replace: bool) -> Iterator[DuckDBPyConnection]:
    if memory_limit and not re.fullmatch(r"[\d.]+ ?[KMGT]i?B", memory_limit, re.IGNORECASE):
        raise PhrasebaseError(f'Give the memory limit with its unit, as in 4GB or 500MB, not "{memory_limit}".')
    target = path.resolve()
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.building-", dir=target.parent) as scratch:
        draft = Path(scratch, "draft.duckdb")
        # Unless memory is short, what one step frees is kept for the next rather than returned to the system.
        limits = {"memory_limit": memory_limit} if memory_limit else dict.fromkeys(KEEP_FREED_MEMORY, "2GB")
        # The older storage format keeps the file open to DuckDB 1.4 and 1.5, as found in R and DBeaver.
        # Small row groups let many cores share the sentences of a modest corpus.
        options = "STORAGE_VERSION 'v1.4.0', ROW_GROUP_SIZE 32768"
        with database.attach(draft, options, temp_directory=str(Path(scratch, "spill")), **limits) as connection:
            connection.execute("ATTACH ':memory:' AS scratch (ROW_GROUP_SIZE 16384)")
            yield connection
            connection.execute("CHECKPOINT corpus")
        _check_target(path, replace=replace)
        # A log left by an earlier file of this name would be replayed into the new one.
        Path(f"{target}.wal").unlink(missing_ok=True)
        draft.replace(target)
