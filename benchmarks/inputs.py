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
    """Write a corpus's tokens as lines/ for Phrasebase and as runs/ for its peers.

    The peers get their text folded and already cut at every mark, one run of words a line, so that they
    count the same n-grams without paying for either rule.
    """
    (folder / "lines").mkdir()
    (folder / "runs").mkdir()
    with phrasebase.open(database) as corpus:
        rows = corpus.stream(
            """
            SELECT
                document_id,
                array_to_string(list_select((SELECT list(form ORDER BY type_id) FROM lexicon), type_ids), ' '),
                array_to_string(
                    list_select((SELECT list(if(is_word, word, chr(10)) ORDER BY type_id) FROM lexicon), type_ids), ' '
                )
            FROM packed.sentences ORDER BY sentence_id
            """
        )
        for number, group in groupby((row for batch in rows.batches for row in batch), key=lambda row: row[0]):
            _, lines, runs = zip(*group, strict=True)
            name = f"{number:05}.txt"
            (folder / "lines" / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
            cut = re.sub(r" ?\n[ \n]*", "\n", "\n".join(runs)).strip()
            (folder / "runs" / name).write_text(cut + "\n", encoding="utf-8")
