"""Readers by format. Each turns a file into Documents; none knows how they are counted."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress

from phrasebase.loaders import tei
from phrasebase.loaders.aligned import looks_aligned, read_aligned
from phrasebase.loaders.archives import DAMAGE
from phrasebase.loaders.brackets import looks_bracketed, read_brackets
from phrasebase.loaders.columns import column_name
from phrasebase.loaders.conllu import looks_like_conllu, read_conllu
from phrasebase.loaders.document import Document, Malformed
from phrasebase.loaders.grid import WORKBOOKS
from phrasebase.loaders.office import read_office
from phrasebase.loaders.pdf import read_pdf
from phrasebase.loaders.quadruples import looks_like_quadruples, read_quadruples
from phrasebase.loaders.senseval import looks_like_senseval, read_senseval
from phrasebase.loaders.source import Source
from phrasebase.loaders.subtitles import looks_like_subtitles, read_subtitles
from phrasebase.loaders.tables import TEXT_COLUMNS, read_json, read_table
from phrasebase.loaders.tagged import looks_tagged, read_tagged
from phrasebase.loaders.text import looks_like_lines, read_lines, read_raw
from phrasebase.loaders.vertical import looks_vertical, read_vertical
from phrasebase.loaders.web import read_html

READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "text": read_raw,
    "lines": read_lines,
    "tagged": read_tagged,
    "conllu": read_conllu,
    "vertical": read_vertical,
    "brackets": read_brackets,
    "senseval": read_senseval,
    "quadruples": read_quadruples,
    "aligned": read_aligned,
    "bnc": tei.read_tei,
    "tei": tei.read_tei,
    "html": read_html,
    "docx": read_office,
    "odt": read_office,
    "pdf": read_pdf,
    "srt": read_subtitles,
    "vtt": read_subtitles,
    "csv": read_table,
    "tsv": read_table,
    "xlsx": read_table,
    "json": read_json,
    "jsonl": read_json,
}
BY_EXTENSION = {
    **{f".{name}": name for name in "conllu html docx odt pdf srt vtt csv tsv json jsonl".split()},
    **dict.fromkeys([".vrt", ".vert"], "vertical"),
    **dict.fromkeys([".ptb", ".mrg", ".psd"], "brackets"),
    **dict.fromkeys([".htm", ".xhtml"], "html"),
    **dict.fromkeys(WORKBOOKS, "xlsx"),
    ".ndjson": "jsonl",
}
# Read as raw text, their markup would be counted as words.
UNSUPPORTED = {
    **dict.fromkeys([".doc", ".rtf", ".pages", ".epub", ".pptx", ".tex", ".mht"], "Save it as .docx or as plain text"),
    **dict.fromkeys([".cha", ".textgrid", ".eaf", ".exb", ".ass"], "Export its words as plain text, SRT or CSV"),
    **dict.fromkeys([".7z", ".rar", ".zst"], "Unpack it first"),
    ".parquet": "Read it into a data frame in Python, and give that to phrasebase.build",
}


def recognise(source: Source) -> str:
    """The format of a file: by its content where that is plain, and otherwise by its name."""
    suffix = source.file.suffix
    with source.file.path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"%PDF-"):
        return "pdf"
    if start.startswith(b"PK\3\4") and suffix not in BY_EXTENSION and zipfile.is_zipfile(source.file.path):
        with suppress(*DAMAGE), zipfile.ZipFile(source.file.path) as package:
            suffix = ".docx" if "word/document.xml" in package.namelist() else suffix
    if (suffix := ".rtf" if start.startswith(b"{\\rtf") else suffix) in UNSUPPORTED:
        raise Malformed(f"{suffix} files are not supported. {UNSUPPORTED[suffix]}.")
    named = BY_EXTENSION.get(suffix)
    if named and named not in ("csv", "tsv"):
        return named
    head, lines = source.head.lstrip(), source.head_lines(5)
    if looks_like_conllu(source):
        return "conllu"
    headings = {column_name(cell) for line in lines[:1] if "\t" in line for cell in line.split("\t")[:500]}
    if named == "csv" or (not headings.isdisjoint(TEXT_COLUMNS) and not _is_token(lines)):
        return named or "tsv"
    if head.startswith("<") and (marked_up := _markup(source)):
        return marked_up
    if looks_like_subtitles(source):
        return "vtt" if head.startswith("WEBVTT") else "srt"
    if re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', head):
        return "json"
    if head.startswith(("(", "*x*", "#")) and looks_bracketed(source):
        return "brackets"
    if looks_like_quadruples(source):
        return "quadruples"
    if looks_aligned(source):
        return "aligned"
    if len(lines) > 2 and not (named and _is_header(headings)) and looks_vertical(source):
        return "vertical"
    tags, closing = (len(re.findall(rf"<{kind}[a-zA-Z$][^<>\n]{{0,500}}>", head[:5000])) for kind in ("/?", "/"))
    if suffix in (".xml", ".tei") or closing > 2 or (head.startswith("<") and (closing or tags > 3)):
        raise Malformed(
            "this is markup of an unknown kind. To count all the text between its tags, add --format tei if it is"
            " XML, or else --format html."
        )
    return named or ("tagged" if looks_tagged(source) else "lines" if looks_like_lines(source) else "text")


def _is_token(lines: list[str]) -> bool:
    """A vertical file may begin with the word "text"."""
    return all(" " not in line.strip() for line in lines) and lines[0].split("\t")[1].isupper()


def _is_header(headings: set[str]) -> bool:
    return not headings.isdisjoint({"file", "filename", "id", "document", "name", "title", "year"})


def _markup(source: Source) -> str | None:
    if tei.looks_like(source, "bncDoc", "bnc"):
        return "bnc"
    if tei.looks_like(source, "TEI", "TEI.2", "teiCorpus"):
        return "tei"
    if looks_like_senseval(source):
        return "senseval"
    if re.search(r"(?i)<!doctype html|<html[ >]|<body[ >]", source.head[:2000]):
        return "html"
    return "vertical" if looks_vertical(source) else None
