"""Telling whether the texts are in a language that has rules of its own here."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from phrasebase.loaders.document import Syntax
from phrasebase.loaders.reading import Part, read_file
from phrasebase.loaders.source import Choices, SourceFile

COMMON_WORDS = {
    "en": "the and of to is that it with",
    "de": "der die und das nicht ist zu den mit ein",
    "fr": "le les et des est une du dans pour pas qui au",
    "es": "el los y las por una del con para es",
    "it": "il di che della per è non sono gli con",
    "pt": "não os da em uma do para com ao é",
    "nl": "het een van en niet dat op zijn voor",
    "ru": "и в не на что с он как по",
    "tr": "ve bir bu için ile olarak çok daha gibi olan veya her",
    "el": "και το να της του την των με για",
}
FILES, WORDS, LEAST_WORDS = 5, 3000, 50


def guess_language(files: Sequence[SourceFile], choices: Choices) -> str:
    """English, unless a sample of the files agrees plainly on another."""
    votes: Counter[str | None] = Counter()
    for file in files[:: -(-len(files) // FILES) or 1]:
        words: list[str] = []
        for part in islice(read_file(0, file, choices), 200):
            if not isinstance(part, Part) or len(words) >= WORDS:
                break
            text, syntax = part.document.text[: 20 * WORDS], part.document.syntax
            bare = text if syntax in (Syntax.RAW, Syntax.TOKENS) else re.sub("[\t/_][^ \n]*", "", text)
            words += re.findall(r"\w+", bare.lower())[:WORDS]
        if len(words) >= LEAST_WORDS:
            seen = Counter(words)
            hits = {code: [seen[word] for word in common.split()] for code, common in COMMON_WORDS.items()}
            second, best = sorted(hits, key=lambda code: sum(hits[code]))[-2:]
            is_plain = (
                sum(hits[best]) > max(0.04 * len(words), 1.5 * sum(hits[second])) and sum(map(bool, hits[best])) > 3
            )
            votes[best if is_plain else None] += 1
    language, times = votes.most_common(1)[0] if votes else (None, 0)
    return language if language and times >= 0.75 * votes.total() else "en"
