"""A corpus as a relational database."""

from phrasebase.corpus import Corpus, open
from phrasebase.errors import PhrasebaseError
from phrasebase.making import add, build, remove
from phrasebase.result import Result

__all__ = ["Corpus", "PhrasebaseError", "Result", "add", "build", "open", "remove"]
