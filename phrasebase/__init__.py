"""A corpus as a relational database."""

from phrasebase.corpus import Corpus, build, open
from phrasebase.errors import PhrasebaseError
from phrasebase.result import Result

__all__ = ["Corpus", "PhrasebaseError", "Result", "build", "open"]
