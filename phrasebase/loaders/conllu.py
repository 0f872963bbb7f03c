"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from phrasebase.loaders.document import Document, Malformed, Syntax, annotated_token

DOCUMENT_KEY = re.compile(r"(?:newdoc[ _]|meta::)(.+)")
SENTENCE_KEY = re.compile(r"sent_id|parallel_id|text_.*|translit|speaker.*|addressee")


@dataclass
class _Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def looks_like_conllu(text: str) -> bool:
    return bool(re.match(r"(?:\s*#.*\n)*\s*1(?:-\d+)?(?:\t[^\t\n]+){9}\t*$", text[:100_000], re.MULTILINE))


def read_conllu(text: str, language: str) -> Iterator[Document]:
    documents: list[list[tuple[dict[str, str], str]]] = []
    for sentence in _sentences(text):
        if not documents or {"newdoc", "newdoc id", "newdoc_id"} & sentence.comments.keys():
            documents.append([])
        documents[-1].append((sentence.comments, _chunks(sentence.rows)))
    # A comment that only ever opens a document describes the document.
    recurring = {key for sentences in documents for comments, _ in sentences[1:] for key in comments}
    for sentences in documents or [[]]:
        yield _document(sentences, recurring)


def _sentences(text: str) -> Iterator[_Sentence]:
    sentence = _Sentence()
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        if line and line[0] != "#" and not line.isspace():
            fields = line.strip().split("\t")
            if len(fields) != 10:
                raise Malformed(f"expected 10 tab-separated fields, found {len(fields)}. Mend the line.", number)
            sentence.rows.append((number, fields))
            continue
        if sentence.rows:
            yield sentence
            sentence = _Sentence()
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            sentence.comments[key.strip()] = value.strip()


def _chunks(rows: list[tuple[int, list[str]]]) -> str:
    chunks: list[str] = []
    length = sum(fields[0].isdecimal() for _, fields in rows)
    range_end, range_form, range_spaced, contraction = 0, "", True, None
    for place, (line, fields) in enumerate(rows):
        number, form, lemma, upos, tag, features, head, relation, _, misc = fields
        own = len(chunks) + 1
        spaced = "SpaceAfter=No" not in misc
        if number != str(own):
            if span := re.fullmatch(rf"{own}-(\d{{1,9}})", number):
                range_end, range_form, range_spaced = int(span[1]), form, spaced
                parts = [row[1] for _, row in rows[place + 1 : place + 2 + range_end - own]]
                # Where the words spell the whole (do + n't), closing them up is enough.
                contraction = None if "".join(parts) == range_form else range_form
            elif not re.fullmatch(r"\d+\.\d+", number):
                raise Malformed(f'expected token number {own}, found "{number}". Is a blank line missing?', line)
            continue
        if head != "_" and not (head.isdecimal() and len(head) < 10 and int(head) <= length and int(head) != own):
            raise Malformed(f'the head "{head}" is not another token of this sentence. Mend it, or write _.', line)
        if not form.strip():
            raise Malformed("the token has no form. Mend the line.", line)
        in_range = own <= range_end
        chunks.append(
            annotated_token(
                form,
                lemma,
                "" if tag == "_" else tag,
                "" if upos == "_" else upos,
                "" if features == "_" else features,
                contraction if in_range else None,
                own == range_end and range_spaced if in_range else spaced,
                "" if head == "_" else int(head) and int(head) - own,
                "" if relation == "_" else relation,
            )
        )
        contraction = contraction and ""
    return " ".join(chunks)


def _document(sentences: list[tuple[dict[str, str], str]], recurring: set[str]) -> Document:
    lines: list[str] = []
    metadata: dict[str, str] = {}
    by_line: dict[int, dict[str, str]] = {}
    for comments, chunks in sentences:
        if lines and any(key.startswith("newpar") for key in comments):
            lines.append("")
        lines.append(chunks)
        for key, value in comments.items():
            if not value or key == "text" or key.startswith(("newpar", "global.")):
                continue
            if prefixed := DOCUMENT_KEY.fullmatch(key):
                metadata[prefixed[1]] = value
            elif key in recurring or SENTENCE_KEY.fullmatch(key):
                by_line.setdefault(len(lines), {})[key] = value
            else:
                metadata[key] = value
    name = metadata.pop("id", None) or metadata.pop("newdoc", None)
    return Document("\n".join(lines), Syntax.COLUMNS, name, metadata, by_line)
