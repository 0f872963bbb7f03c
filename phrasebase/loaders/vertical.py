"""A token a line, as in CWB, the Sketch Engine and TreeTagger, with structures as tags on lines of their own."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from phrasebase.loaders.document import GLUE, INNER_SPACE, UNIVERSAL_TAGS, Document, Malformed, Passages, Syntax
from phrasebase.loaders.markup import MOST_NESTED, too_deep
from phrasebase.loaders.source import Source

TAG = re.compile(r"\n[ \t]*<([/?!]?)([A-Za-z_][\w.:-]*+|--)([^\n]*)>[ \t]*(?=\n)")
ATTRIBUTE = re.compile(r"""(?<!\S)([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
LAST_TOKEN = re.compile(r"(?<=\n)((?:[.!?…。！？।؟]+(?:\t.*)?\n)+(?:(?:[”’»)]|'')(?:\t.*)?\n)*)")
DOCUMENTS = ("text", "doc", "document", "article")
SENTENCES = ("s", "sentence", "sent")
PARAGRAPHS = ("p", "head", "u", "sp", "div", "lg", "item")
NAMES = {"form": "word", "token": "word", "pos": "tag", "xpos": "tag", "lem": "lemma", "feats": "features"}
KNOWN_COLUMNS = ("word", "tag", "lemma", "lempos", "upos", "features")


def _rows(source: Source) -> tuple[list[list[str]], str]:
    """The first tokens, and what separates their fields."""
    lines = [line.rstrip() for line in source.head_lines(1000) if not _is_tag(TAG.match(f"\n{line}\n"))]
    is_spaced = not any("\t" in line for line in lines) and len({len(line.split()) for line in lines}) == 1
    if is_spaced:  # Lines of verse can be equally long too, but have no tag as their second word.
        pairs = [[*line.split(), ""][:2] for line in lines]
        tags = [tag for word, tag in pairs if tag.isupper() and not word.isupper()]
        is_spaced = len(tags) > len(pairs) / 2 and len(set(tags)) > 1
    return [line.split(None if is_spaced else "\t") for line in lines], " " if is_spaced else "\t"


def _is_tag(found: re.Match[str] | None) -> bool:
    """Not a token such as <3 or <b>, whose lemma is <unknown>."""
    return found is not None and ">\t" not in found[0].strip() and not found[3].startswith("\t")


def looks_vertical(source: Source) -> bool:
    rows, _ = _rows(source)
    if (
        not rows
        or sum((len(row) == 1 and " " in row[0].strip()) or row[0].count(" ") > 2 or "</" in row[0] for row in rows)
        > len(rows) / 10
    ):
        return False
    if source.head.lstrip().startswith("<") and re.search(
        r"\n[ \t]*</?(s|sentence|p|text|doc)( .*)?>[ \t]*\n", f"\n{source.head}\n"
    ):
        return True
    # With no markup, there must be words and then something like a tag: short, and not a number.
    tags = [row[1] for row in rows if len(row) > 1]
    return (
        len(tags) > max(2, 0.9 * len(rows))
        and sum(row[0].isdigit() for row in rows) < len(rows) / 2
        and sum(map(str.isdigit, tags)) < len(tags) / 2
        and sum(" " in tag for tag in tags) < len(tags) / 20
        and 2 * len({row[0] for row in rows}) > len(set(tags))  # Or these are speakers and their turns.
    )


def _columns(source: Source, rows: list[list[str]]) -> tuple[str, ...]:
    """As the user or the file names them; or else by what they hold."""
    declared = re.search(r"<!-- #vrt positional-attributes: (.*?) -->", source.head)
    if names := source.choices.columns or (declared and declared[1].replace("/", "").split()):
        return tuple(
            known if (known := NAMES.get(name.lower(), name.lower())) in KNOWN_COLUMNS else "-" for name in names
        )
    width = max(map(len, rows), default=1)
    rows = [row for row in rows if len(row) == width]
    words = [row for row in rows if row[0].isalpha()]
    found = ["word", *"-" * (width - 1)]

    def likeness(place: int) -> float:
        return sum(row[place].lower().startswith(row[0].lower()[:3]) for row in words) / (len(words) or 1)

    # A column that only repeats the word, in lower case or cut into morphs, is no lemma where another could be.
    alike = [place for place in range(1, width) if likeness(place) > 0.5]
    if lemmas := [p for p in alike if any(row[p].lower() != row[0].lower() for row in words)] or alike:
        suffixed = all(re.search(".-[a-z]$", row[lemmas[0]]) for row in words)
        found[lemmas[0]] = "lempos" if suffixed else "lemma"
    for place in range(1, width):
        values = {row[place] for row in rows}
        if place in alike or all(value.isdigit() or value == "_" for value in values):
            continue
        kind = "upos" if values <= UNIVERSAL_TAGS else "tag"
        if kind not in found:
            found[place] = kind
    if width == 3 and found == ["word", "tag", "-"] and any(row[2] == "<unknown>" or row[2].islower() for row in rows):
        found[2] = "lemma"
    return tuple(found)


def _unescaped(text: str, space: str = " ") -> str:
    if "&" not in text:
        return text
    return ENTITY.sub(lambda entity: re.sub(r"\s", space, html.unescape(entity[0])) or "\ufffd", text)


@dataclass
class _Reader:
    columns: tuple[str, ...]
    document_tag: str | None
    has_sentences: bool
    document: Passages = field(init=False)
    open_tags: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    outer: int = 0  # How many of the open tags describe the document.
    tokens: list[str] = field(default_factory=list)
    about: dict[str, str] = field(default_factory=dict)
    done: list[Document] = field(default_factory=list)
    is_declared: bool = False

    def start_document(self, name: str | None = None) -> None:
        metadata = {key: value for _, attributes in self.open_tags for key, value in attributes.items()}
        reading = "columns " + ", ".join(self.columns)
        self.document, self.outer = Passages(Syntax.COLUMNS, name, metadata, self.columns, reading), len(self.open_tags)

    def end_document(self) -> None:
        self.end_sentence()
        if self.document or self.is_declared:
            self.done.append(self.document.take())
        self.is_declared = False

    def add_tokens(self, lines: str) -> None:
        if not self.tokens:
            self.about = {key: value for _, own in self.open_tags[self.outer :] for key, value in own.items()}
        self.tokens.append(_unescaped(lines.replace(" ", INNER_SPACE), INNER_SPACE).replace("\n", " "))

    def end_sentence(self) -> None:
        if self.tokens:
            self.document.add(" ".join(self.tokens), self.about)
            self.tokens = []

    def tag(self, kind: str, name: str, rest: str) -> None:
        if name == "g":
            self.tokens[-1:] = [chunks + GLUE for chunks in self.tokens[-1:]]
            return
        in_sentence = name not in SENTENCES and any(tag in SENTENCES for tag, _ in self.open_tags)
        if name in SENTENCES or (name in PARAGRAPHS and not in_sentence):
            self.end_sentence()
            if name in PARAGRAPHS and self.document:
                self.document.add("")
        is_document = name == self.document_tag
        if is_document:
            self.end_document()
        # A structure cannot lie in another of its name, so a start closes the last as well.
        place = next((p for p in reversed(range(len(self.open_tags))) if self.open_tags[p][0] == name), None)
        if place is not None and (kind == "/" or is_document or name in (*SENTENCES, "p")):
            del self.open_tags[place : None if is_document else place + 1]
        attributes = {key: _unescaped(a or b or c) for key, a, b, c in ATTRIBUTE.findall(rest)} if rest else {}
        own_name = attributes.pop("id", None) if is_document else None
        if kind != "/" and not rest.endswith("/"):
            if len(self.open_tags) >= MOST_NESTED:
                raise too_deep()
            named = {
                "speaker" if key == "who" else key if is_document else f"{name}_{key}": value.removeprefix(
                    "#" * (key == "who")
                )
                for key, value in attributes.items()
            }
            # What covers only some tokens says nothing of their sentence.
            self.open_tags.append((name, {} if in_sentence and not is_document else named))
        if is_document:
            self.start_document(own_name)
            self.is_declared = kind != "/"


def read_vertical(source: Source) -> Iterator[Document]:
    rows, separator = _rows(source)
    columns = _columns(source, rows)
    if "word" not in columns:
        raise Malformed("no column is called word. Name them with --columns, as in word,tag,lemma.")
    document_tag = re.search(rf"^[ \t]*<({'|'.join(DOCUMENTS)})[ >]", source.head, re.MULTILINE)
    reader = _Reader(
        columns,
        document_tag and document_tag[1],
        bool(re.search(rf"(?m)^[ \t]*<({'|'.join(SENTENCES)})[ >]", source.head)),
    )
    reader.start_document()
    width = max(map(len, rows), default=1)
    for first_line, block in source.blocks():
        text, start = f"\n{block}\n", 0
        for tag in [*TAG.finditer(text), None]:
            if tag and "\t" in tag[0] and not _is_tag(tag):
                continue
            if lines := text[start : tag.start() if tag else -1]:
                if separator == " ":
                    lines = re.sub(" +", "\t", lines)
                is_odd = "\n\t" in lines or (" " in lines and lines.count("\t") < lines.count("\n") * (width - 1))
                if is_odd and (fault := _faulty_line(lines, width)) is not None:
                    line = first_line + text.count("\n", 0, start) + fault
                    raise Malformed(f"expected a word and {width - 1} more fields, between tabs. Mend the line.", line)
                _add_lines(reader, lines)
            if tag:
                start = tag.end()
                if tag[1] not in ("?", "!"):
                    reader.tag(tag[1], tag[2], tag[3])
        yield from reader.done
        reader.done = []
        if reader.document:
            yield reader.document.take()
    reader.end_document()
    yield from reader.done


def _faulty_line(lines: str, width: int) -> int | None:
    """One with no word, or with running text."""
    for number, line in enumerate(lines.split("\n")[1:]):
        if line.strip() and (line.startswith("\t") or (width > 1 and "\t" not in line and " " in line.strip())):
            return number
    return None


def _add_lines(reader: _Reader, lines: str) -> None:
    """Where no tags mark the sentences, an empty line ends one, and so does a stop."""
    if " \n" in lines or "\t\n" in lines or lines[-1] in " \t":
        lines = "\n".join(line.rstrip() for line in lines.split("\n"))
    if reader.has_sentences:
        if lines := lines.strip("\n"):
            reader.add_tokens(lines)
        return
    if "\n\n" not in lines:
        lines = LAST_TOKEN.sub("\\1\n", lines + "\n")[:-1]
    for place, sentence in enumerate((lines + "\n").split("\n\n")):
        if place:
            reader.end_sentence()
        if sentence := sentence.strip("\n"):
            reader.add_tokens(sentence)
