"""Prints how many 1- to 8-grams occur three times or more in the folder's files, by Conc.

Conc lists by the page, not down to a floor, so the third argument gives a page size for each length.
"""

import sys
from pathlib import Path

import spacy
from conc.corpus import Corpus
from conc.ngrams import Ngrams
from spacy.tokenizer import Tokenizer

source, scratch = map(Path, sys.argv[1:3])
(scratch / "texts").mkdir()
for file in source.iterdir():
    (scratch / "texts" / file.name).write_bytes(file.read_bytes().replace(b"\n", b" . "))
# A tokeniser with no rules splits at spaces only.
pipeline = spacy.blank("en")
pipeline.tokenizer = Tokenizer(pipeline.vocab)
for name in ("parser", "ner", "lemmatizer", "tagger", "senter", "tok2vec", "attribute_ruler"):
    pipeline.add_pipe("sentencizer", name=name)  # Conc switches these off by name, so they must exist.
pipeline.to_disk(scratch / "model")
corpus = Corpus("benchmark").build_from_files(str(scratch / "texts"), f"{scratch}/", model=str(scratch / "model"))
total = 0
for n, rows in enumerate(map(int, sys.argv[3].split(",")), start=1):
    page = Ngrams(corpus).ngram_frequencies(ngram_length=n, page_size=rows).to_frame()
    total += int((page["frequency"] >= 3).sum())
print(total)
