"""TEI, plain or tokenised, and the BNC's XML, which is a dialect of it."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import TreeBuilder

from phrasebase.loaders.document import GLUE, INNER_SPACE, UNIVERSAL_TAGS, Document, Passages, Syntax
from phrasebase.loaders.markup import MOST_NESTED, Paragraph, parse_xml, too_deep
from phrasebase.loaders.source import Source
from phrasebase.loaders.tei_header import describe_speakers, describe_text

DOCUMENTS = frozenset({"TEI", "TEI.2", "bncDoc"})
# Not the text's own words. Of a choice or an apparatus, the editor's reading remains, or else the first.
LEFT_OUT = frozenset(
    "note stage speaker castList fw del desc figDesc facsimile standOff sourceDoc linkGrp fs vocal incident"
    " kinesic event gap index metamark".split()
)
AS_WRITTEN = ("sic", "orig", "abbr")
DIVISIONS = frozenset({"div", *(f"div{level}" for level in range(1, 8))})
PARAGRAPHS = (
    frozenset(
        "p head lg u sp ab item cell row list table label trailer opener closer salute signed dateline byline epigraph"
        " titlePart docAuthor docImprint post front body back text".split()
    )
    | DIVISIONS
)
LINES = ("l", "lb", "pb", "cb")
TOKENS = frozenset({"w", "pc", "c"})
STOPS = frozenset(".!?…。！？।")
SPACED_WORD = re.compile(r"(?<![^ ])[^\W\u0e00-\U0010ffff]+\t")  # In a script that has spaces between words.
COLUMNS = ("word", "lemma", "tag", "upos", "features")


def looks_like(source: Source, *roots: str) -> bool:
    root = re.search(r"<(?:\w+:)?([A-Za-z][\w.]*)", re.sub(r"(?s)<!--.*?(-->|\Z)", "", source.head[:20_000]))
    return root is not None and root[1] in roots


def _is_tokenised(source: Source) -> bool:
    """By the first stretch of text after a header: a plain text may mark a few words too."""
    seen = ""
    for piece in source.pieces():
        seen += piece
        if len(body := re.split("<(?:\\w+:)?[sw]?text[ >]", seen, maxsplit=1)) > 1 and len(body[1]) > 50_000:
            break
        seen = seen if len(body) > 1 else seen[-100_000:]
    sample = re.sub(r"(?s)<teiHeader.*?(</teiHeader>|\Z)", "", body[-1][:50_000])
    return len(re.findall(r"<(?:\w+:)?w[ >]", sample)) > len(re.sub("<[^<>]*>", "", sample).split()) / 2


class _Reader:
    """Follows the structure, and gathers the words as running text."""

    syntax = Syntax.RAW

    def __init__(self, language: str) -> None:
        self.paragraph = Paragraph(language)
        self.document = Passages(self.syntax, columns=COLUMNS)
        self.done: list[Document] = []
        self.open: list[tuple[str, dict[str, str]]] = []  # Each element, with the metadata in force outside it.
        self.about: dict[str, str] = {}
        self.speakers: dict[str, dict[str, str]] = {}
        self.header: TreeBuilder | None = None
        self.left_out_from = 0  # The depth of the header, or of what is left out.
        self.label: list[str] | None = None  # Of a speech that has no who.
        self.has_reading = False  # In the latest apparatus entry.
        self.joins = False  # Whether a word was broken at the end of a line.

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        parent = self.open[-1][0] if self.open else ""
        self.open.append((name, self.about))
        if len(self.open) > MOST_NESTED:
            raise too_deep()
        if name == "teiHeader" and not self.left_out_from:
            self.header, self.left_out_from = TreeBuilder(), len(self.open)
        if self.header:
            self.header.start(name, attributes)
        elif self.left_out_from:
            return
        elif self.is_left_out(name, parent):
            self.left_out_from = len(self.open)
            self.label = [] if name == "speaker" and "speaker" not in self.about else None
            self.omit(name)
        elif name in DOCUMENTS:
            own = attributes.get("xml:id") if parent else None
            self.document = Passages(self.syntax, own, columns=COLUMNS)
        elif name in ("wtext", "stext"):
            self.document.metadata |= {
                "mode": "written" if name == "wtext" else "spoken",
                "type": attributes.get("type", ""),
            }
        elif name in PARAGRAPHS or name == "s":
            self.end_sentence(closes=name != "s")
            self.describe(name, attributes)
        elif name in LINES:
            self.end_line(
                joins=attributes.get("break") == "no" or "".join(self.paragraph.pieces[-1:]).rstrip().endswith("¬")
            )

    def is_left_out(self, name: str, parent: str) -> bool:
        if name in ("app", "lem", "rdg"):
            is_variant, self.has_reading = name == "rdg" and self.has_reading, name != "app"
            return is_variant
        return name in LEFT_OUT or (parent == "choice" and name in AS_WRITTEN)

    def describe(self, name: str, attributes: dict[str, str]) -> None:
        if who := attributes.get("who", "").replace("#", ""):
            self.about = {**self.about, "speaker": who, **self.speakers.get(who, {})}
        elif name in ("front", "body", "back"):
            self.about = {**self.about, "part": name}
        elif name in DIVISIONS:
            own = {"section": attributes.get("type"), "section_number": attributes.get("n")}
            self.about = self.about | {key: value for key, value in own.items() if value}

    def end(self, name: str) -> None:
        name, outside = self.open.pop()
        if self.left_out_from:
            if self.header:
                self.header.end(name)
            if len(self.open) < self.left_out_from:
                self.end_left_out()
            return
        if name in PARAGRAPHS or name == "s" or name in DOCUMENTS or not self.open:
            self.end_sentence(closes=name != "s")
            self.about = outside
        elif name == "l":
            self.end_line(joins=False)
        if name in DOCUMENTS or (not self.open and self.document):
            self.done.append(self.document.take())
            self.document = Passages(self.syntax, columns=COLUMNS)

    def end_left_out(self) -> None:
        if self.header:
            header = self.header.close()
            self.speakers |= describe_speakers(header)
            if not self.open or self.open[-1][0] != "teiCorpus":
                self.document.metadata |= describe_text(header)
        elif self.label:
            self.about = {**self.about, "speaker": " ".join("".join(self.label).split()).rstrip(".:")}
        self.left_out_from, self.header, self.label = 0, None, None

    def data(self, text: str) -> None:
        if self.header:
            self.header.data(text)
        elif self.label is not None:
            self.label.append(text)
        elif not self.left_out_from and not (text.isspace() and self.open[-1][0] in ("choice", "app", "subst")):
            self.add(text)

    def add(self, text: str) -> None:
        if self.joins:
            text = text.lstrip()
            self.joins = not text
        self.paragraph.pieces.append(text)

    def omit(self, name: str) -> None:
        # What lies on the two sides of a gap was never side by side.
        self.paragraph.pieces.append("…" if name == "gap" else " " if name in ("stage", "vocal", "incident") else "")

    def end_line(self, *, joins: bool) -> None:
        pieces, self.joins = self.paragraph.pieces, joins or self.joins
        while joins and pieces and not pieces[-1].strip():
            pieces.pop()
        if joins and pieces:
            pieces[-1] = pieces[-1].rstrip().removesuffix("-").removesuffix("¬")
        elif not self.joins:
            pieces.append(" ")

    def end_sentence(self, *, closes: bool) -> None:
        self.paragraph.end(self.document, self.about, closes=closes)


class _TokenReader(_Reader):
    """Takes each w, pc and c as a token."""

    syntax = Syntax.COLUMNS

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.chunks: list[str] = []  # Each ends in glue until a space is seen.
        self.token: dict[str, str] | None = None
        self.form = self.multiword = ""
        self.inner: list[tuple[str, bool]] = []  # Elements open inside the token, and whether they are left out.
        self.in_sentence = self.has_ended = self.joins_right = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if self.token is not None:
            parent, is_out = self.inner[-1] if self.inner else ("", False)
            self.inner.append((name, is_out or self.is_left_out(name, parent)))
            if name in LINES:
                self.form = self.form.rstrip().removesuffix("-" * (attributes.get("break") == "no"))
                self.joins = True
            if len(self.inner) > MOST_NESTED:
                raise too_deep()
        elif (name in TOKENS or name.rpartition(":")[2] in TOKENS) and not self.left_out_from:
            self.token, self.form = attributes, ""
        else:
            super().start(name, attributes)
            if self.open[-1][0] == "s" and not self.left_out_from:
                self.in_sentence = True
            elif name == "mw":
                self.multiword = f"Multiword={attributes.get('c5', 'Yes')}"

    def data(self, text: str) -> None:
        if self.token is None:
            super().data(text)
        elif not self.inner or not (self.inner[-1][1] or (text.isspace() and self.inner[-1][0] == "choice")):
            self.form += text.lstrip() if self.joins else text

    def end(self, name: str) -> None:
        if self.token is None:
            self.multiword = "" if name == "mw" else self.multiword
            super().end(name)
        elif self.inner:
            self.inner.pop()
        else:
            token, self.token, self.joins = self.token, None, False
            self.add_token(self.form, token)

    def add_token(self, written: str, token: dict[str, str]) -> None:
        form, join = written.strip(), token.get("join")
        if written[:1].isspace():
            self.space()
        if not form:
            return
        if join in ("left", "both") and self.chunks:
            self.chunks[-1] = self.chunks[-1].removesuffix(GLUE) + GLUE
        if not self.in_sentence:
            if self.has_ended and form[0] not in STOPS and form not in "”’»)":
                self.end_sentence(closes=False)
            self.has_ended = self.has_ended or form in STOPS
        if "c5" in token:
            fields = form, token.get("hw", ""), token["c5"], token.get("pos", ""), self.multiword
        else:
            lemma, features = token.get("lemma") or token.get("hw", ""), token.get("msd", "")
            tag = token.get("pos") or token.get("type") or token.get("ana", "").lstrip("#")
            universal = re.match(r"UPosTag=(\w+)\|?", features) if features else None
            upos = universal[1] if universal else tag if tag in UNIVERSAL_TAGS else ""
            # TreeTagger offers several lemmas where it is unsure.
            fields = form, lemma.partition("|")[0] or lemma, tag, upos, features[universal.end() if universal else 0 :]
        chunk = "\t".join(fields)
        if " " in chunk or not form.isprintable():
            chunk = "\t".join(INNER_SPACE.join(field.split()) for field in fields)
        self.joins_right = join in ("right", "both")
        self.chunks.append(chunk if written[-1].isspace() else chunk + GLUE)

    def space(self) -> None:
        if self.chunks and not self.joins_right:
            self.chunks[-1] = self.chunks[-1].removesuffix(GLUE)

    def add(self, text: str) -> None:
        """Text between the tokens is mostly a space. Anything else is tokens without annotation."""
        if text.isspace():
            self.space()
        else:
            for written in re.findall(r"\s*(?:\w+(?:['’-]\w+)*|\S)\s*", text):
                self.add_token(written, {})

    def omit(self, name: str) -> None:
        pass

    def end_line(self, *, joins: bool) -> None:
        self.space()

    def end_sentence(self, *, closes: bool) -> None:
        if self.chunks:
            self.space()
            # In a file that has no spaces between its tokens at all, every token is taken to have one.
            line = " ".join(self.chunks)
            if line.count(GLUE) >= len(self.chunks) - 1 and len(SPACED_WORD.findall(line)) > 1:
                line = line.replace(GLUE, "")
            self.document.add(line, self.about)
        if closes and self.document:
            self.document.add("")
        self.chunks, self.in_sentence, self.has_ended = [], False, False


def read_tei(source: Source) -> Iterator[Document]:
    reader = (_TokenReader if _is_tokenised(source) else _Reader)(source.choices.language)
    for _ in parse_xml(source.pieces(), reader):
        yield from reader.done
        reader.done = []
        if reader.document:
            yield reader.document.take()
