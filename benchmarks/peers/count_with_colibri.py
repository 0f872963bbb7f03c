"""Prints how many 1- to 8-grams occur three times or more in the folder's files, by Colibri Core."""

import sys
from pathlib import Path

import colibricore

source, scratch = map(Path, sys.argv[1:3])
text, encoded = scratch / "corpus.txt", scratch / "corpus.colibri.dat"
text.write_bytes(b"".join(file.read_bytes() for file in source.iterdir()))
encoder = colibricore.ClassEncoder()
encoder.build(str(text))
encoder.encodefile(str(text), str(encoded))
model = colibricore.UnindexedPatternModel()
model.train(str(encoded), colibricore.PatternModelOptions(mintokens=3, maxlength=8))
print(len(model))
