"""A text a row: CSV, workbooks, JSON and JSON Lines. The other columns become metadata."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from phrasebase.errors import some_of, suggest
from phrasebase.loaders.columns import column_name, unused_name
from phrasebase.loaders.document import Document, Malformed, Syntax
from phrasebase.loaders.grid import tables_in
from phrasebase.loaders.source import Source
from phrasebase.loaders.tokeniser import split_sentences

Record = Mapping[str, str]
TEXT_COLUMNS = ("text", "full_text", "fulltext", "content", "body", "essay", "transcript", "utterance", "sentence")
NAME_COLUMNS = ("document", "doc_id", "text_id", "id", "file", "filename")
SAMPLE = 1000
TOO_DEEP = "this JSON is nested too deeply. Give one flat object for each text."


class NoTextColumn(Malformed):
    pass


def text_column(records: Sequence[Record], wanted: str | None) -> str:
    """The one that is asked for, or is named as text usually is, or has by far the most words."""
    headings = {column_name(key): key for record in records for key in record}
    listing = some_of(list(headings.values()), 20)
    if wanted:
        if column_name(wanted) not in headings:
            raise NoTextColumn(f'there is no column "{wanted}".{suggest(wanted, headings)} It has: {listing}.')
        return headings[column_name(wanted)]
    if "text" in headings and any(record.get(headings["text"]) for record in records):
        return headings["text"]
    words = {key: sum(_length(record.get(key, "")) for record in records) for key in headings.values()}
    most, second, *_ = *sorted(words.values(), reverse=True), 0, 0
    longest = max(words, key=words.__getitem__, default="")
    named = [headings[name] for name in TEXT_COLUMNS if name in headings and words[headings[name]] >= most / 3]
    if named and (most > len(records) or len(headings) == 1):
        return named[0]
    if most and most >= 4 * sum(bool(record.get(longest)) for record in records) and most >= 3 * second:
        if longest.endswith(".") or any(key.isdigit() for key in words if key == next(iter(words))):
            raise Malformed("its first row seems to be a text. Add a row of headings above it.")
        return longest
    raise NoTextColumn(
        f"no column is plainly the text. Name it with --text-column, or give the file as --metadata. It has: {listing}."
    )


def _length(text: str) -> int:
    """Roughly the number of words, also where no spaces divide them."""
    return len(re.findall(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+", text[:2000]))


def _documents(records: Iterable[Record], source: Source, separator: str | None, sheet: str = "") -> Iterator[Document]:
    rest = iter(records)
    first = list(islice(rest, SAMPLE))
    if not first:
        return
    column = text_column(first, source.choices.text_column)
    headings = {column_name(key): key for key in first[0] if key != column}
    names = [headings[name] for name in NAME_COLUMNS if name in headings]
    full = [record for record in first if record.get(column)]
    key = next((key for key in names if len({record.get(key) for record in full}) == len(full)), None)
    last, empty = None, 0
    for number, record in enumerate(chain(first, rest), start=1):
        if not record.get(column, "").strip():  # Such as a row of units or totals.
            empty += 1
            continue
        if last:
            yield last
        last = Document(
            split_sentences(record[column], source.choices.language),
            Syntax.RAW,
            (key and record.get(key)) or (f"{source.file.name}{sheet}#{number}" if len(first) > 1 else None),
            {
                heading: value
                for heading, value in record.items()
                if heading != column and not heading == key == "document"
            },
            separator=separator,
        )
    if last:
        yield replace(last, reading=f"the text in the column {column}" + f"; {empty:,} rows have none" * bool(empty))


def records_of(header: Sequence[str], rows: Iterable[tuple[int, list[str]]]) -> Iterator[Record]:
    names: dict[int, str] = {}
    for place, heading in enumerate(header):
        names[place] = unused_name(heading, names.values(), "other_")
    return ({names[place]: cell for place, cell in enumerate(row) if header[place] or cell} for _, row in rows)


def read_table(source: Source) -> Iterator[Document]:
    """Every worksheet that has a column of text is read."""
    tables = list(tables_in(source.file.path, source.text))
    passed: dict[str, NoTextColumn] = {}
    for table in tables:
        try:
            text_column(list(records_of(table.header, table.rows[:SAMPLE])), source.choices.text_column)
        except NoTextColumn as fault:
            passed[table.name] = fault
    if passed and len(passed) == len(tables):
        raise next(iter(passed.values()))
    remark = f"; no plain text column in the worksheets {some_of(list(passed))}" * bool(passed)
    for table in (table for table in tables if table.name not in passed):
        sheet = {"sheet": table.name} if len(tables) - len(passed) > 1 else {}
        records = ({**sheet, **record} for record in records_of(table.header, table.rows))
        for document in _documents(records, source, table.separator, f"#{table.name}" * bool(sheet)):
            yield replace(document, reading=document.reading + remark) if remark else document


def read_json(source: Source) -> Iterator[Document]:
    lines = source.head_lines(2)
    is_lines = (
        source.file.suffix in (".jsonl", ".ndjson")
        or "jsonl" in (source.file.format, source.choices.format)
        or (len(lines) == 2 and all(line.startswith("{") and line.rstrip().endswith("}") for line in lines))
    )
    values: Iterable[object] = (
        (_parsed(line, number) for number, line in source.lines() if line.strip())
        if is_lines
        else _rows(_parsed(source.text(), 1))
    )
    try:
        yield from _documents((dict(_cells(v if isinstance(v, dict) else {"text": v})) for v in values), source, None)
    except RecursionError:
        raise Malformed(TOO_DEEP) from None


def _parsed(text: str, first_line: int) -> object:
    try:
        # Numbers stay as they are written until their whole column is known.
        return json.loads(text, strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise Malformed(f"this is not sound JSON: {error.msg.lower()}.", first_line + error.lineno - 1) from error
    except RecursionError:
        raise Malformed(TOO_DEEP) from None


def _rows(value: object) -> list[object]:
    """A list of records; one inside an object; records by name; columns, as pandas writes them; or one record."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    named = [value[key] for key in value if column_name(key) in TEXT_COLUMNS]
    is_columns = (
        all(isinstance(v, list | dict) and len(v) == len(named[0]) for v in value.values())
        if named and isinstance(named[0], list | dict)
        else False
    )
    if named and (
        isinstance(named[0], str)
        or (isinstance(named[0], list) and all(isinstance(v, str) for v in named[0]) and not is_columns)
    ):
        return [value]
    if len(value) > 1 and all(isinstance(v, list) and all(isinstance(row, dict) for row in v) for v in value.values()):
        return [{"set": name, **row} for name, rows in value.items() for row in rows]
    columns = {key: dict(enumerate(v)) if isinstance(v, list) else v for key, v in value.items()}
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1:
        shared = {key: v for key, v in value.items() if isinstance(v, str) and column_name(key) not in NAME_COLUMNS}
        return [shared | row if isinstance(row, dict) else row for row in lists[0]]
    if not value or not all(isinstance(column, dict) for column in columns.values()):
        return [value]
    if not named and all(isinstance(v, dict) for v in value.values()):
        return [{"document": name, **record} for name, record in value.items()]
    places = dict.fromkeys(place for column in columns.values() for place in column)
    return [{key: column.get(place) for key, column in columns.items()} for place in places]


def _cells(record: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        name = _sound(prefix + key)
        if isinstance(value, dict):
            yield from _cells(value, f"{name}_")
        elif isinstance(value, list):
            joint = "\n\n" if column_name(key) in TEXT_COLUMNS else "; "
            yield (
                name,
                _sound(joint.join(v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in value)),
            )
        else:
            yield name, "" if value is None else _sound(str(value))


def _sound(text: str) -> str:
    """JSON can spell what is no text: a null, or the half of an emoji that was cut off."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text).replace("\0", " ").replace("\r\n", "\n").replace("\r", "\n")
