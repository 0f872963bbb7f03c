"""Tags, lemmatises and parses the folder's paragraphs with spaCy alone, on all cores, and prints the token count."""

import os
import sys
from pathlib import Path

import spacy

if __name__ == "__main__":
    texts = (file.read_text(encoding="utf-8") for file in sorted(Path(sys.argv[1]).iterdir()))
    paragraphs = (" ".join(paragraph.split()) for text in texts for paragraph in text.split("\n\n"))
    pipeline = spacy.load(sys.argv[2], exclude=["ner"])
    print(sum(map(len, pipeline.pipe(paragraphs, batch_size=64, n_process=os.cpu_count()))))
