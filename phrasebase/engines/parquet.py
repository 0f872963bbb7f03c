"""A whole corpus as a folder of Parquet files: one for each table and view."""

import re
import tempfile
from functools import partial
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from phrasebase.database import interruptibly
from phrasebase.errors import PhrasebaseError
from phrasebase.relations import exported
from phrasebase.sqltext import identifier, literal

MARK = "_phrasebase"  # Readers of Parquet folders pass over a file with such a name.


def export(connection: DuckDBPyConnection, folder: Path, *, replace: bool) -> list[str]:
    """Returns notes on what was written and what was left out."""
    named, folder = folder, folder.resolve()
    if not folder.parent.is_dir():
        raise PhrasebaseError(f"The folder {folder.parent} does not exist. Make it, or export elsewhere.")
    if folder.exists():
        ours = (folder / MARK).read_text(encoding="utf-8").split("\n") if (folder / MARK).is_file() else []
        if not (ours and {file.name for file in folder.iterdir()} <= {MARK, *ours}):
            raise PhrasebaseError(f"{folder} exists, and is not just an earlier export. Choose another name.")
        if not replace:
            raise PhrasebaseError(f"{folder} exists already. Add --replace to overwrite it, or choose another name.")
    notes, written = [], []
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}.unfinished-", dir=folder.parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        for relation in exported(connection):
            name = re.sub(r"[^\w -]", lambda odd: f"%{ord(odd[0]):02X}", relation.name) + ".parquet"
            described = {
                f"comment.{column}": text for column, text in zip(relation.columns, relation.comments, strict=True)
            }
            comments = {key: text or "" for key, text in ({"comment": relation.comment} | described).items()}
            options = f"FORMAT parquet, COMPRESSION zstd, KV_METADATA {literal(comments)}"
            # Parquet has no such integers, and DuckDB would write them as floating-point numbers.
            columns = ", ".join(
                f"{column}::DECIMAL(38, 0) AS {column}" if kind in ("HUGEINT", "UHUGEINT") else column
                for column, kind in zip(map(identifier, relation.columns), relation.types, strict=True)
            )
            copy = f"COPY (SELECT {columns} FROM {relation.source}) TO {literal(draft / name)} ({options})"
            try:
                interruptibly(connection, partial(connection.execute, copy))
                written.append(name)
            except (duckdb.ProgrammingError, duckdb.DataError) as error:
                if not relation.is_view:
                    raise
                (draft / name).unlink(missing_ok=True)
                notes.append(f"Left out the view {relation.name}: {str(error).splitlines()[0].partition(': ')[2]}")
        (draft / MARK).write_text("\n".join(written), encoding="utf-8")
        if folder.exists():
            folder.replace(Path(scratch, "old"))
        draft.replace(folder)
    return [f"Wrote {named}.", *notes, "Parquet has no place for the named queries and other macros."]
