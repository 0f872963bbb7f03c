"""The same text in the shape that each tool reads."""

import random
import re
import shutil
from itertools import groupby
from pathlib import Path

import phrasebase


def sample(source: Path, target: Path, words: int | None) -> None:
    """Copy .txt files in a fixed random order, up to about that many words."""
    files = sorted(source.rglob("*.txt"))
    random.Random(1).shuffle(files)
    target.mkdir()
    total = 0
    for number, file in enumerate(files):
        shutil.copy(file, target / f"{number:05}.txt")
        total += len(file.read_bytes().split())
        if words and total >= words:
            return


def export(database: Path, folder: Path) -> None:
    """Write a corpus's tokens, one sentence a line, in three shapes.

    lines/ is what Phrasebase reads. folded/ is the same in folded forms, which spares the peers that rule.
    runs/ is also cut at every mark, for the peers that cannot be told to leave marks out.
    """
    with phrasebase.open(database) as corpus:
        for shape, token in {"lines": "form", "folded": "word", "runs": "if(is_word, word, chr(10))"}.items():
            (folder / shape).mkdir()
            rows = corpus.stream(
                f"""
                SELECT document_id, spell_ngram(type_ids, (SELECT list({token} ORDER BY type_id) FROM lexicon))
                FROM packed.sentences ORDER BY sentence_id
                """
            )
            for number, group in groupby((row for batch in rows.batches for row in batch), key=lambda row: row[0]):
                text = re.sub(r" ?\n[ \n]*", "\n", "\n".join(line for _, line in group)).strip()
                (folder / shape / f"{number:05}.txt").write_text(text + "\n", encoding="utf-8")
