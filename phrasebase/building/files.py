"""Building a corpus, adding to one and removing from one. Each makes the whole file afresh."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, fields, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb

from phrasebase import database, definitions, subcorpora
from phrasebase.building import describing, keeping
from phrasebase.building.budget import budget_for
from phrasebase.building.counting import Counting, Elsewhere
from phrasebase.building.drafting import Draft, drafted
from phrasebase.building.loading import Loader
from phrasebase.building.steps import Progress, Steps
from phrasebase.errors import PhrasebaseError, plain_errors, some_of, suggest
from phrasebase.loaders import READERS
from phrasebase.loaders.decoding import checked_encoding
from phrasebase.loaders.files import Found, find_files
from phrasebase.loaders.language import guess_language
from phrasebase.loaders.reading import checksum
from phrasebase.loaders.source import Choices, SourceFile
from phrasebase.settings import FORMAT_VERSION, Settings, read_settings, write_settings
from phrasebase.sqltext import Sql, names_in, read_sql

NOTHING = "false -- All the old text stays."


@dataclass(frozen=True)
class Inputs:
    """The texts, and how to read them."""

    paths: Sequence[Path] = ()
    texts: Iterable[object] | None = None  # Strings or mappings, or a data frame.
    format: str | None = None
    encoding: str | None = None
    columns: str | Sequence[str] | None = None
    text_column: str | None = None
    metadata: Path | None = None
    name_pattern: str | None = None
    skip_unreadable: bool = False

    def choices(self, language: str) -> Choices:
        format = self.format and self.format.lower()
        if format is not None and format not in READERS:
            raise PhrasebaseError(
                f'There is no format "{format}".{suggest(format, READERS)} The formats are: {", ".join(READERS)}.'
            )
        columns = names_in(self.columns) if isinstance(self.columns, str) else self.columns or ()
        encoding = self.encoding and checked_encoding(self.encoding)
        return Choices(format, encoding, language, tuple(columns), self.text_column)

    def find(self, path: Path, draft: Draft, root: Path | None = None) -> Found:
        if self.texts is None:
            found = find_files(self.paths, draft.folder, [path, draft.folder, *filter(None, [self.metadata])], root)
        elif self.paths or self.format or self.encoding:
            raise PhrasebaseError("Texts from Python take no paths, format or encoding.")
        else:
            found = Found(texts=[_spooled(self.texts, draft.folder / "texts.jsonl")])
        if self.metadata:
            found.left_out += [sheet.name for sheet in found.sheets]
            found.sheets = [SourceFile(self.metadata, self.metadata.name, str(self.metadata))]
        return found


def _spooled(texts: Any, path: Path) -> SourceFile:
    """Texts from Python are read as JSON Lines."""
    if isinstance(texts, Mapping):
        texts = ({"document": name, "text": text} for name, text in texts.items())
    elif hasattr(texts, "columns"):
        with duckdb.connect() as connection:
            frame = connection.register("frame", texts).execute("FROM frame")
            names = [column[0] for column in frame.description]
            texts = [dict(zip(names, row, strict=True)) for row in frame.fetchall()]
    with path.open("w", encoding="utf-8") as file:
        for text in [texts] if isinstance(texts, str) else texts:
            if not isinstance(text, str | Mapping):
                raise PhrasebaseError(f"A text is a string, or a mapping with one in it, not {type(text).__name__}.")
            file.write(json.dumps(text if isinstance(text, str) else dict(text), default=str) + "\n")
    return SourceFile(path, "texts", "The texts", format="jsonl")


def build_file(
    path: Path,
    inputs: Inputs,
    settings: Settings,
    *,
    guesses_language: bool = False,
    replace_old: bool = False,
    elsewhere: Elsewhere | None = None,
    memory_limit: str | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Each of these three returns notes on what was read and what was left out."""
    choices = inputs.choices(settings.language)
    if path.exists() and not replace_old:
        database.connect(path, write=False).close()  # It may be a text, named first by mistake.
        raise PhrasebaseError(f"{path} exists already. Add --replace to overwrite it, or use phrasebase add.")
    with _writing(path, memory_limit) as draft:
        found = inputs.find(path, draft)
        if guesses_language and (language := guess_language(found.texts, choices)) != settings.language:
            settings = replace(settings, language=language)
            draft.notes.append(f"The language seems to be {language}. If it is not, name it with --language.")
        # Kept relative, so that the file says nothing of the machine, and can move with its texts.
        with suppress(ValueError):
            root = None
            root = found.root and Path(os.path.relpath(found.root, path.absolute().parent)).as_posix()
        _fill(
            draft,
            found,
            inputs,
            settings,
            {"source_root": root, "sheets": [], "name_pattern": inputs.name_pattern},
            progress,
            elsewhere=elsewhere,
        )
    return draft.notes


def add_to_file(
    path: Path, inputs: Inputs, *, memory_limit: str | None = None, progress: Progress | None = None
) -> list[str]:
    with _writing(path, memory_limit, must_exist=True) as draft:
        settings, recorded = _old_settings(draft)
        root = recorded["source_root"] and Path(os.path.normpath(path.absolute().parent / recorded["source_root"]))
        found = inputs.find(path, draft, root)
        found.texts = list(_new_files(draft, found, is_in_root=bool(root) and found.root == root))
        if not found.texts and not found.problems:
            raise PhrasebaseError(f"Nothing was added. {draft.notes[-1]}")
        _fill(draft, found, inputs, settings, recorded, progress, removed=NOTHING)
    return draft.notes


def remove_from_file(
    path: Path, within: str, *, memory_limit: str | None = None, progress: Progress | None = None
) -> list[str]:
    with _writing(path, memory_limit, must_exist=True) as draft:
        settings, recorded = _old_settings(draft)
        _fill(draft, Found(), Inputs(), settings, recorded, progress, removed=within)
    return draft.notes


def retag_file(path: Path, tags: Path, tagger: str) -> list[str]:
    """Give tokens the tags in a Parquet file of position and tag, and record who chose them."""
    with _writing(path, None, must_exist=True) as draft:
        settings, recorded = _old_settings(draft)
        draft.connection.execute(
            "CREATE TABLE memory.new_tags AS SELECT position, tag AS new_tag FROM read_parquet(?)", [str(tags)]
        )
        _fill(draft, Found(), Inputs(), settings, recorded | {"tagged_by": tagger}, None, removed=NOTHING)
    return draft.notes


@contextmanager
def _writing(path: Path, memory_limit: str | None, *, must_exist: bool = False) -> Iterator[Draft]:
    if must_exist:
        database.check_exists(path)
    with plain_errors(), drafted(path, budget_for(memory_limit)) as draft:
        yield draft


def _old_settings(draft: Draft) -> tuple[Settings, dict[str, Any]]:
    old = read_settings(draft.connection, "old")
    return Settings(**{f.name: old[f.name] for f in fields(Settings)}), {
        k: old[k] for k in ("source_root", "sheets", "name_pattern", "tagged_by") if k in old
    }


def _new_files(draft: Draft, found: Found, *, is_in_root: bool) -> Iterator[SourceFile]:
    """Those whose bytes the corpus does not have yet. A name that is taken gains its folder, or a number."""
    old = draft.connection.execute("SELECT DISTINCT source_file, source_checksum FROM old.main.documents").fetchall()
    by_checksum, names, pairs = {digest: name for name, digest in old}, {name for name, _ in old}, set(old)
    known = []
    for file in found.texts:
        digest = checksum(file) if file.path.is_file() else ""
        if (file.name, digest) in pairs:
            known.append(file.name)
        elif digest in by_checksum and file.path.stat().st_size:
            known.append(f"{file.name} (as {by_checksum[digest]})")
        elif file.name not in names:
            yield file
        elif is_in_root and found.root and file.label != "Standard input":
            found.problems.append(
                f"{file.label}: it has changed since it was loaded, or part of it was removed. Remove it all first."
            )
        else:
            folders = [found.root.name] if found.root else []
            names_to_try = (f"{folder}/{file.name}" for folder in (*folders, *range(2, len(names) + 2)))
            yield replace(file, name=next(name for name in names_to_try if name not in names))
    if known:
        draft.notes.append(f"In the corpus already, and not added again: {some_of(known)}.")


def _fill(
    draft: Draft,
    found: Found,
    inputs: Inputs,
    settings: Settings,
    recorded: dict[str, Any],
    progress: Progress | None,
    removed: str | None = None,
    elsewhere: Elsewhere | None = None,
) -> None:
    """With a condition, the old corpus's text is kept, except where it holds."""
    connection, choices = draft.connection, inputs.choices(settings.language)
    steps = Steps(connection, asdict(settings) | {"words": draft.budget.words}, progress or (lambda doing, done: None))
    own = keeping.belongings(connection, draft.folder) if draft.has_old else []
    connection.execute(read_sql("schema/tables"))
    if draft.has_old:
        keeping.check_no_added_columns(connection)
    sheets = list(dict.fromkeys([*recorded["sheets"], *(Path(sheet.name).name for sheet in found.sheets)]))
    program = {"format_version": FORMAT_VERSION, "built_by": f"phrasebase {version('phrasebase')}"}
    write_settings(connection, program | asdict(settings) | recorded | {"sheets": sheets})
    definitions.install_folding(connection)
    is_removal = removed not in (None, NOTHING)
    kept = 0 if removed is None else _choose_kept(steps, removed if is_removal else None, draft.notes)
    model = settings.annotate if found.texts else None
    loading = 0.9 if model else 0.25 if settings.frames else 0.5  # Its usual share of the time.
    loader = Loader(steps.part(0, loading), choices, draft.budget, model, kept)
    loader.read(found.texts, found.problems, skip=inputs.skip_unreadable)
    pattern = inputs.name_pattern or recorded["name_pattern"] if found.texts else None
    are_asked_for = removed is None or bool(inputs.metadata or inputs.name_pattern)
    loader.store(describing.Sheets(pattern, found.sheets, choices.encoding, are_asked_for))
    if is_removal:
        conditions = [condition for _, condition in keeping.old_subcorpora(connection)]
        describing.drop_unused(connection, " ".join(conditions + [belonging.statement for belonging in own]))
    annotation = {f"has_{name}s": steps.value(f"SELECT count({name}) > 0 FROM lexicon") for name in ("tag", "lemma")}
    annotation["has_upos"] = steps.value("SELECT count(upos) > 0 FROM lexicon")
    annotation["has_parses"] = steps.value("SELECT count(*) > 0 FROM dependencies")
    connection.begin()  # Or each of hundreds of statements would be written to disk on its own.
    write_settings(connection, annotation | {"first_rare": steps.run("first_rare")[0][0]})
    subcorpora.define_metadata_view(connection)
    definitions.install(connection)
    definitions.comment(connection)
    connection.commit()
    draft.notes[:0] = loader.notes
    if found.left_out:
        draft.notes.append(f"Left out, as no texts: {some_of(found.left_out)}.")
    Counting(steps.part(loading, 1), settings, draft.folder, annotation["has_tags"], annotation["has_parses"]).run(
        elsewhere
    )
    if draft.has_old:
        draft.notes.extend(keeping.match_documents(steps, own) if removed is None else ())
        draft.notes.extend(keeping.carry_over(connection, own, is_anew=removed is None, renumber=removed != NOTHING))
    steps.progress("Done", 1)


def _choose_kept(steps: Steps, removed: str | None, notes: list[str]) -> int:
    connection, condition, of_empty = steps.connection, "false", "false"
    connection.execute("USE old")  # The condition may use the user's own tables.
    if removed is not None:
        condition = subcorpora.checked_condition(connection, removed, may_be_empty=True) + "\n"
        with suppress(duckdb.BinderException):  # Documents without sentences meet only conditions on documents.
            connection.execute(f"FROM main.documents WHERE ({condition}) LIMIT 0")
            of_empty = condition
    ((documents, old_documents, sentences, old_sentences),) = steps.run(
        "kept", removed=Sql(condition), removed_empty=Sql(of_empty)
    )
    connection.execute("USE corpus")
    if removed is not None:
        if (documents, sentences) == (old_documents, old_sentences):
            raise PhrasebaseError(f"Nothing was removed: no text meets --within {removed}. Values are case-sensitive.")
        if not sentences:
            raise PhrasebaseError("Nothing was removed, because that is the whole corpus.")
        notes.append(
            f"Removed {old_sentences - sentences:,} sentences, and with them {old_documents - documents:,} documents."
        )
    return int(documents)
