"""The one exception that users should ever see, and the wording of common complaints."""

import difflib
import errno
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import duckdb

MOST_LISTED = 50
TOO_SLOW = "That took longer than is allowed here, and was stopped. Ask for less."
DISK_FULL = "The disk is full, so nothing was changed. Free some space, or write to another disk."


class PhrasebaseError(Exception):
    """Something the user can mend. The message says what is wrong, where, and what to do."""


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence naming the choice nearest to a mistyped name, or nothing if none is near."""
    close = difflib.get_close_matches(name.lower(), list(choices), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def some_of(names: Sequence[str], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def all_of(problems: Sequence[str]) -> PhrasebaseError:
    """One error for the problems of many files, so that they can be mended in one go."""
    if len(problems) == 1:
        return PhrasebaseError(problems[0])
    lines = [f"{len(problems):,} files cannot be read:", *problems[:MOST_LISTED]]
    if len(problems) > MOST_LISTED:
        lines.append(f"... and {len(problems) - MOST_LISTED:,} more.")
    return PhrasebaseError("\n  ".join(lines))


@contextmanager
def plain_errors(doing: str = "") -> Iterator[None]:
    """Turn the failures of DuckDB and of the file system into messages."""
    prefix = f"{doing}: " if doing else ""
    try:
        yield
    except duckdb.InterruptException as error:
        if "time" in str(error).lower():
            raise PhrasebaseError(TOO_SLOW) from error
        raise KeyboardInterrupt from None
    except duckdb.OutOfMemoryException as error:
        raise PhrasebaseError(
            f"{prefix}out of memory or scratch space. Free some of either; in a build, raise --memory-limit."
            f" ({str(error).splitlines()[0]})"
        ) from error
    except duckdb.Error as error:
        if "read-only mode" in str(error):
            raise PhrasebaseError(
                "The corpus is open for reading only. To change it, add --write (in Python, write=True)."
            ) from error
        message = str(error)
        if re.search("No space left|not enough space|quota exceeded|File too large", message):
            raise PhrasebaseError(DISK_FULL) from error
        if isinstance(error, duckdb.InvalidInputException):
            # These are mostly raised by our own macros, whose SQL would only distract.
            message = re.sub(r"^Invalid Input Error: |\s+LINE \d+:.*", "", message, flags=re.DOTALL)
        raise PhrasebaseError(prefix + message) from error
    except RuntimeError as error:
        if "Query interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise PhrasebaseError(DISK_FULL) from error
        place = f"{error.filename}: " if error.filename else ""
        raise PhrasebaseError(f"{prefix}{place}{error.strerror or error}.") from error


@contextmanager
def all_or_nothing(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    connection.commit()
