"""HTML: the text that a reader sees, without the site around it."""

import re
from collections.abc import Iterator

from phrasebase.loaders.document import Document, Passages, Syntax
from phrasebase.loaders.markup import MOST_NESTED, Paragraph, too_deep
from phrasebase.loaders.source import Source

UNSEEN = frozenset("title script style noscript template nav select button svg iframe textarea rt rp dialog".split())
AROUND_THE_TEXT = ("header", "footer", "aside")  # Unless they are part of an article.
ARTICLES = ("article", "main", "section")
ROLES = ("navigation", "banner", "contentinfo", "search", "menu", "menubar")
MENU = re.compile(r"(?i)(?:^|\s)(?:(?:main|site|top)[-_]?)?(?:nav|navbar|navigation|menu|breadcrumbs?)(?:\s|$)")
HIDDEN = re.compile(r"(?i)display:\s*none|visibility:\s*hidden")
BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form"
    " h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table td th tr ul".split()
)


class _Page:
    def __init__(self, language: str) -> None:
        self.document, self.paragraph = Passages(Syntax.RAW), Paragraph(language)
        self.depth = 0
        self.unseen_from = 0  # The depth of the element that hides what is being read.
        self.articles = self.preformatted = 0
        self.last = ""  # The latest tag, if no text has come since.

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MOST_NESTED:
            raise too_deep()
        self.articles += name in ARTICLES
        self.preformatted += name == "pre"
        if name == "meta" and attributes.get("name", "").lower() in ("author", "date"):
            self.document.metadata[attributes["name"].lower()] = attributes.get("content", "")
        if self.unseen_from or (name == "a" and self.last == "sup"):
            return
        if name in BLOCKS or name == self.last == "br":
            self.paragraph.end(self.document)
        elif name == "br":
            self.paragraph.pieces.append(" ")
        self.last = name
        if (
            name in UNSEEN
            or (name in AROUND_THE_TEXT and not self.articles)
            or (attributes and _hides(name, attributes))
        ):
            self.unseen_from = self.depth

    def end(self, name: str) -> None:
        self.articles -= name in ARTICLES
        self.preformatted -= name == "pre"
        if self.unseen_from == self.depth:
            self.unseen_from = 0
        elif name in BLOCKS and not self.unseen_from:
            self.paragraph.end(self.document)
        self.depth -= 1

    def data(self, text: str) -> None:
        if not self.unseen_from:
            # A raised number is a note's mark, and no part of the word before it.
            self.paragraph.pieces.append(" " * (self.last == "sup" and text[:1].isdigit()))
            for place, piece in enumerate(re.split(r"\n[ \t]*\n", text) if self.preformatted else [text]):
                if place:
                    self.paragraph.end(self.document)
                self.paragraph.pieces.append(piece)
            self.last = self.last if text.isspace() else ""
        elif self.last == "title":
            self.document.metadata["title"] = self.document.metadata.get("title", "") + text

    def close(self) -> None:
        self.paragraph.end(self.document)


def _hides(name: str, attributes: dict[str, str]) -> bool:
    return name not in ("html", "body", "main", "article") and bool(
        "hidden" in attributes
        or attributes.get("role") in ROLES
        or HIDDEN.search(attributes.get("style", ""))
        or MENU.search(f"{attributes.get('id', '')} {attributes.get('class', '')}")
    )


def read_html(source: Source) -> Iterator[Document]:
    from lxml import etree

    page = _Page(source.choices.language)
    parser = etree.HTMLParser(target=page, huge_tree=True)
    parser.feed(source.text() + " ")
    parser.close()
    yield page.document.take()
