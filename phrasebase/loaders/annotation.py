"""Tagging, lemmatising and parsing with spaCy, on all cores."""

import functools
import importlib.util
import textwrap
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeVar

from phrasebase.errors import PhrasebaseError
from phrasebase.loaders.document import Document, Syntax, annotated_token
from phrasebase.loaders.tokeniser import GLUE

Key = TypeVar("Key")
Piece = tuple[int, bool, str]  # The document's number, whether the text is tokenised already, and the text.

PIECE_CHARACTERS = 2_000  # The parser's memory grows with the longest text that it is given.
BATCH_CHARACTERS = 100_000


def annotate(documents: Iterable[tuple[Key, Document]], model: str) -> Iterator[tuple[Key, Document]]:
    """The same documents in the same order, with those that are not annotated yet put through the model."""
    if not all(map(importlib.util.find_spec, ["spacy", "loky"])):
        raise PhrasebaseError('Annotation needs spaCy. In the folder of Phrasebase, run: pip install ".[annotate]"')
    waiting: dict[int, tuple[Key, Document]] = {}

    def pieces() -> Iterator[Piece]:
        for number, (key, document) in enumerate(documents):
            waiting[number] = key, document
            yield number, False, ""
            if document.syntax in (Syntax.RAW, Syntax.TOKENS):
                yield from ((number, document.syntax is Syntax.TOKENS, text) for text in _cut(document))

    for number, group in groupby(_in_parallel(_batches(pieces()), model), key=lambda done: done[0]):
        text = "\n".join(lines for _, lines in group)
        key, document = waiting.pop(number)
        if document.syntax in (Syntax.RAW, Syntax.TOKENS):
            document = replace(document, text=text, syntax=Syntax.COLUMNS)
        yield key, document


def _cut(document: Document) -> Iterator[str]:
    """Runs of whole sentences, and an empty string between paragraphs. Tokenised sentences stay as they are."""
    run = ""
    for line in [*document.text.split("\n"), ""]:
        if run and (not line.strip() or len(run) + len(line) > PIECE_CHARACTERS or document.syntax is Syntax.TOKENS):
            whole = " ".join(run.split())
            yield from (
                textwrap.wrap(whole, 10 * PIECE_CHARACTERS, break_on_hyphens=False)
                if len(whole) > 10 * PIECE_CHARACTERS
                else [whole]
            )
            run = ""
        if line.strip():
            run += line.replace(GLUE, "")
        else:
            yield ""


def _batches(pieces: Iterator[Piece]) -> Iterator[list[Piece]]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece[2])
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _in_parallel(batches: Iterator[list[Piece]], model: str) -> Iterator[tuple[int, str]]:
    """Unlike multiprocessing, loky neither forks nor runs the user's script again in each worker."""
    import loky

    first = next(batches)
    if sum(len(text) for _, _, text in first) < BATCH_CHARACTERS:
        yield from _annotate_batch(first, model)
        return
    cores = loky.cpu_count()
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    pool = loky.ProcessPoolExecutor(cores, env=one_thread)
    try:
        pending = deque([pool.submit(_annotate_batch, first, model)])
        for batch in batches:
            pending.append(pool.submit(_annotate_batch, batch, model))
            if len(pending) > 2 * cores:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)


@functools.cache
def _pipeline(model: str) -> Any:
    import spacy

    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except (OSError, ValueError, AttributeError) as error:
        raise PhrasebaseError(
            f'spaCy cannot load the model "{model}". Install it with: python -m spacy download {model}'
        ) from error
    if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer")
    return pipeline


def _annotate_batch(batch: list[Piece], model: str) -> list[tuple[int, str]]:
    from spacy.tokens import Doc

    pipeline = _pipeline(model)

    def prepared(is_tokenised: bool, text: str) -> Any:
        words = text.split()
        return (
            Doc(pipeline.vocab, words, sent_starts=[not place for place in range(len(words))]) if is_tokenised else text
        )

    parsed = pipeline.pipe((prepared(is_tokenised, text) for _, is_tokenised, text in batch if text), batch_size=64)
    return [
        (number, "\n".join(" ".join(map(_chunk, sentence)) for sentence in next(parsed).sents) if text else "")
        for number, _, text in batch
    ]


def _chunk(token: Any) -> str:
    return annotated_token(
        token.text,
        token.lemma_,
        token.tag_,
        token.pos_,
        str(token.morph),
        space_after=bool(token.whitespace_) or token.i == len(token.doc) - 1,
        head_offset=token.head.i - token.i if token.dep else "",
        relation=token.dep_,
    )
