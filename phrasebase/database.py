"""Opening a corpus file, and saying plainly why when it cannot be opened."""

import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase import definitions
from phrasebase.errors import PhrasebaseError, plain_errors
from phrasebase.settings import FORMAT_VERSION, read_settings
from phrasebase.sqltext import literal

T = TypeVar("T")


def instance(**config: str) -> DuckDBPyConnection:
    """A private DuckDB instance, to attach files to.

    Connecting to a path would share one instance across the process, which goes stale when a build
    replaces the file. Nothing is ever downloaded.
    """
    return duckdb.connect(config={"autoinstall_known_extensions": False, **config}).execute(
        "SET enable_progress_bar = false"
    )


def bytes_in(size: str) -> int:
    parts = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT])(I?)B?", size.upper())
    if not parts:
        raise PhrasebaseError(f'Give the memory limit with its unit, as in 4GB or 500MB, not "{size}".')
    return round(float(parts[1]) * (1024.0 if parts[3] else 1000.0) ** (1 + "KMGT".index(parts[2])))


def attach(connection: DuckDBPyConnection, path: Path, name: str, options: str) -> None:
    connection.execute(f"ATTACH {literal(path.absolute())} AS {name} (TYPE duckdb, {options})")


def cursor(connection: DuckDBPyConnection) -> DuckDBPyConnection:
    """A second connection to the same corpus, for another thread."""
    return connection.cursor().execute("USE corpus")


def interruptibly(connection: DuckDBPyConnection, work: Callable[[], T]) -> T:
    """Do the work in another thread. A thread that is inside DuckDB can miss Ctrl-C until its query ends."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        try:
            while not future.done():
                wait([future], timeout=0.1)
        finally:
            stop(connection, future)
        return future.result()


def stop(connection: DuckDBPyConnection, future: Future[T]) -> None:
    while not future.done():
        connection.interrupt()
        wait([future], timeout=0.01)


def is_duckdb_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def is_lock(error: duckdb.Error) -> bool:
    return isinstance(error, duckdb.ResourceInUseException) or bool(
        re.search(r"\block\b|another process|Sharing violation", str(error))
    )


def check_exists(path: Path) -> None:
    if not path.exists():
        raise PhrasebaseError(f"{path} does not exist. Make a corpus with: phrasebase build {path} TEXTS")


def attach_corpus(connection: DuckDBPyConnection, path: Path, name: str, *, write: bool) -> dict[str, Any]:
    """Attach a Phrasebase file, and return its settings."""
    check_exists(path)
    no_corpus = PhrasebaseError(
        f"{path} is not a Phrasebase corpus. Name the corpus file first; phrasebase build makes one."
    )
    # Windows lets nobody read a file that a writer has. DuckDB can tell that from a lack of rights.
    with plain_errors(), suppress(PermissionError):
        if not is_duckdb_file(path):
            raise no_corpus
    try:
        attach(connection, path, name, f"READ_ONLY {not write}")
    except duckdb.Error as error:
        if is_lock(error):
            holder = re.search(r"held in (.+?\(PID \d+\))", str(error))
            raise PhrasebaseError(
                f"{path} is in use{f' by {holder[1]}' if holder else ''}. A corpus can have many readers or"
                " one writer: close it there and try again."
            ) from error
        if "replaying WAL" in str(error):
            raise PhrasebaseError(
                f"{path}.wal is the log of another file, or is damaged. The corpus is whole without it: move it"
                " away and try again."
            ) from error
        raise PhrasebaseError(f"{path} cannot be opened; if it is damaged, build it again. {error}") from error
    try:
        settings = read_settings(connection, name)
        is_newer = int(settings["format_version"]) > FORMAT_VERSION
    except (duckdb.Error, KeyError, TypeError, ValueError):
        raise no_corpus from None
    if is_newer:
        raise PhrasebaseError(
            f"{path} has format version {settings['format_version']}, and this Phrasebase reads up to"
            f" {FORMAT_VERSION}. Install a newer Phrasebase."
        )
    return settings


def connect(path: Path, *, write: bool) -> DuckDBPyConnection:
    """Connect to a corpus, with this release's macros and views in force."""
    connection = instance(temp_directory=f"{path.absolute()}.tmp")
    try:
        settings = attach_corpus(connection, path, "corpus", write=write)
        connection.execute("USE corpus")
        if settings["definitions"] != definitions.fingerprint():
            with plain_errors(f"Bringing the queries in {path} up to date"):
                connection.begin()
                definitions.install(connection, temporary=not write)
                if write:
                    definitions.comment(connection)
                connection.commit()
    except BaseException:
        connection.close()
        raise
    return connection
