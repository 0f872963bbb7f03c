"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator

from phrasebase.loaders.document import Document, Malformed, Passages, Syntax, annotated_token
from phrasebase.loaders.source import Source

NEW_DOCUMENT = frozenset({"newdoc", "newdoc id", "newdoc_id"})
DOCUMENT_KEY = re.compile(r"(?:newdoc[ _]|meta::)(.+)")
SENTENCE_KEY = re.compile(r"sent_id|parallel_id|text_.*|translit|speaker.*|addressee")


def looks_like_conllu(source: Source) -> bool:
    first = next((line for line in source.head_lines(1000) if not line.startswith("#")), "")
    return bool(re.fullmatch(r"1(?:-\d+)?(?:\t[^\t]+){9}", first.strip()))


def read_conllu(source: Source) -> Iterator[Document]:
    recurring = _recurring_keys(source)
    document, has_sentences = Passages(Syntax.COLUMNS), False
    comments: dict[str, str] = {}
    for first_line, block in source.blocks("\n\n"):
        rows: list[tuple[int, list[str]]] = []
        for number, line in enumerate([*block.split("\n"), ""], start=first_line):
            if line and line[0] != "#" and not line.isspace():
                fields = line.strip().split("\t")
                if len(fields) != 10:
                    raise Malformed(f"expected 10 tab-separated fields, found {len(fields)}. Mend the line.", number)
                rows.append((number, fields))
                continue
            if rows:
                if has_sentences and not NEW_DOCUMENT.isdisjoint(comments):
                    yield document.take()
                    document = Passages(Syntax.COLUMNS)
                _add(document, comments, _chunks(rows), recurring)
                comments, rows, has_sentences = {}, [], True
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                comments[key.strip()] = value.strip()
        if document:
            yield document.take()


def _recurring_keys(source: Source) -> set[str]:
    """The comments found elsewhere than at the start of a document. The others describe documents."""
    recurring: set[str] = set()
    for first_line, block in source.blocks("\n\n"):
        for run in re.finditer(r"\n#.*(?:\n+#.*)*", "\n" + block.lstrip()):
            keys = {line[1:].partition("=")[0].strip() for line in run[0].split("\n")}
            if (first_line, run.start()) != (1, 0) and NEW_DOCUMENT.isdisjoint(keys):
                recurring |= keys
    return recurring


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


def _add(document: Passages, comments: dict[str, str], chunks: str, recurring: set[str]) -> None:
    own: dict[str, str] = {}
    for key, value in comments.items():
        if key.startswith("newpar"):
            document.add("")
        elif not value or key == "text" or key.startswith("global."):
            continue
        elif key in NEW_DOCUMENT:
            document.name = value
        elif prefixed := DOCUMENT_KEY.fullmatch(key):
            document.metadata[prefixed[1]] = value
        elif key in recurring or SENTENCE_KEY.fullmatch(key):
            own[key] = value
        else:
            document.metadata[key] = value
    document.add(chunks, own)
