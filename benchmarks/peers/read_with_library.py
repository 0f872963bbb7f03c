"""Prints the seconds that the usual library takes, in one process, to get the tokens or the text out of a folder."""

import csv
import json
import sys
import time
from pathlib import Path

import conllu
import docx
import nltk
import pypdfium2
import python_calamine
import webvtt
from lxml import etree, html
from nltk.corpus import reader

name, folder = sys.argv[1], Path(sys.argv[2])
nltk.data.path.append(str(folder))


def each(read):
    return lambda: [read(path) for path in sorted(folder.iterdir())]


def rows(path, separator):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def tokens(path):
    return [
        (w.text, w.get("c5") or w.get("pos"), w.get("hw") or w.get("lemma")) for w in etree.parse(path).iter("{*}w")
    ]


columns = ("words", "pos", "ignore")
READERS = {
    "tagged.txt": ("NLTK", lambda: sum(1 for _ in reader.TaggedCorpusReader(str(folder), ".*").tagged_sents())),
    "ud.conllu": ("conllu", each(lambda path: len(conllu.parse(path.read_text("utf-8"))))),
    "treetagger.txt": (
        "NLTK",
        lambda: sum(1 for _ in reader.ConllCorpusReader(str(folder), ".*", columns).tagged_words()),
    ),
    "trees.mrg": ("NLTK", lambda: sum(1 for _ in reader.BracketParseCorpusReader(str(folder), ".*").tagged_sents())),
    "bnc.xml": ("lxml", each(lambda path: len(tokens(path)))),
    "tokens.xml": ("lxml", each(lambda path: len(tokens(path)))),
    "plain.xml": ("lxml", each(lambda path: "".join(etree.parse(path).getroot().itertext()))),
    "page.html": ("lxml", each(lambda path: html.parse(path).getroot().text_content())),
    "word.docx": ("python-docx", each(lambda path: [p.text for p in docx.Document(path).paragraphs])),
    "print.pdf": (
        "pypdfium2",
        each(lambda path: [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(path)]),
    ),
    "film.srt": ("webvtt-py", each(lambda path: [cue.text for cue in webvtt.from_srt(path)])),
    "film.vtt": ("webvtt-py", each(lambda path: [cue.text for cue in webvtt.read(path)])),
    "rows.csv": ("csv", each(lambda path: rows(path, ";"))),
    "rows.tsv": ("csv", each(lambda path: rows(path, "\t"))),
    "rows.xlsx": ("calamine", each(lambda path: python_calamine.load_workbook(path).get_sheet_by_index(0).to_python())),
    "rows.json": ("json", each(lambda path: json.loads(path.read_bytes()))),
    "rows.jsonl": ("json", each(lambda path: list(map(json.loads, path.read_bytes().splitlines())))),
}
if name in READERS:
    library, read = READERS[name]
    start = time.perf_counter()
    read()
    print(library, time.perf_counter() - start)
