"""A Conc corpus of text that is tokenised already."""

from pathlib import Path

import spacy
from conc.corpus import Corpus
from spacy.tokenizer import Tokenizer


def build(source: Path, scratch: Path, line_end: bytes = b" ") -> Corpus:
    (scratch / "texts").mkdir(parents=True)
    for file in source.iterdir():
        (scratch / "texts" / file.name).write_bytes(file.read_bytes().replace(b"\n", line_end))
    # A tokeniser with no rules splits at spaces only.
    pipeline = spacy.blank("en")
    pipeline.tokenizer = Tokenizer(pipeline.vocab)
    for name in ("parser", "ner", "lemmatizer", "tagger", "senter", "tok2vec", "attribute_ruler"):
        pipeline.add_pipe("sentencizer", name=name)  # Conc switches these off by name, so they must exist.
    pipeline.to_disk(scratch / "model")
    return Corpus("benchmark").build_from_files(str(scratch / "texts"), f"{scratch}/", model=str(scratch / "model"))
