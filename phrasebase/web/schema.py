"""The tables with their comments, and a diagram of how their keys join them."""

from dataclasses import dataclass

from phrasebase.definitions import relation_names
from phrasebase.errors import PhrasebaseError
from phrasebase.web.exchange import Reply, Request
from phrasebase.web.panels import panel_of
from phrasebase.web.site import Site

# Each table's place in the diagram, as a column and a row, and the columns that it shows. The first is its key.
BOXES = {
    "documents": (0, 0, "document_id document word_count"),
    "sentences": (1, 0, "sentence_id document_id text"),
    "tokens": (2, 0, "position document_id sentence_id type_id word"),
    "lexicon": (3, 0, "type_id word lemma tag"),
    "trees": (0, 1, "sentence_id tree"),
    "triples": (1, 1, "position subject verb object"),
    "dependencies": (2, 1, "position head_position relation"),
    "words": (3, 1, "word_id word frequency"),
    "pos_grams": (0, 2, "posgram n frequency"),
    "chargrams": (1, 2, "chargram n frequency"),
    "phrase_frames": (2, 2, "frame word_ids frequency"),
    "ngrams": (3, 2, "ngram word_ids frequency"),
}
REFERENCES = [
    ("sentences", "document_id", "documents", "document_id"),
    ("tokens", "sentence_id", "sentences", "sentence_id"),
    ("tokens", "type_id", "lexicon", "type_id"),
    ("trees", "sentence_id", "sentences", "sentence_id"),
    ("triples", "position", "tokens", "position"),
    ("dependencies", "position", "tokens", "position"),
    ("lexicon", "word", "words", "word"),
    ("ngrams", "word_ids", "words", "word_id"),
    ("phrase_frames", "word_ids", "words", "word_id"),
]
WIDTH, ACROSS, DOWN, LINE = 150, 220, 160, 20


@dataclass(frozen=True)
class Box:
    name: str
    x: int
    y: int
    columns: list[str]

    def level(self, column: str) -> int:
        return self.y + 36 + LINE * self.columns.index(column)


def _arrow(source: Box, column: str, target: Box, key: str) -> str:
    """An SVG path from one column's side to the other's."""
    leaves_right, enters_right = source.x <= target.x, source.x >= target.x
    x1, x2 = source.x + WIDTH * leaves_right, target.x + WIDTH * enters_right
    y1, y2 = source.level(column), target.level(key)
    return f"M{x1} {y1} C{x1 + (40 if leaves_right else -40)} {y1} {x2 + (40 if enters_right else -40)} {y2} {x2} {y2}"


def overview(site: Site, request: Request) -> Reply:
    boxes = {name: Box(name, 4 + ACROSS * x, 4 + DOWN * y, shown.split()) for name, (x, y, shown) in BOXES.items()}
    of_documents = site.corpus.sql("FROM main.documents LIMIT 0").columns
    boxes["documents"].columns.extend([facet.name for facet in site.facets if facet.name in of_documents][:2])
    empty = {
        name
        for name in ("trees", "triples", "dependencies", "pos_grams")
        if not site.corpus.sql(f"FROM main.{name} LIMIT 1")
    }
    arrows = [
        (_arrow(boxes[a], column, boxes[b], key), f"{a}.{column} → {b}.{key}") for a, column, b, key in REFERENCES
    ]
    return site.page(
        "schema", request, tables=site.corpus.relations(), boxes=boxes.values(), arrows=arrows, empty=empty
    )


def table(site: Site, request: Request, name: str) -> Reply | None:
    found = next((relation for relation in site.corpus.relations() if relation.full_name == name), None)
    if found is None:
        return None
    if request.failure:
        raise PhrasebaseError(request.failure)
    sample = site.corpus.sql(f"SELECT *\nFROM {name if name in relation_names() else found.source}\nLIMIT 8")
    return site.page("table", request, table=found, panel=panel_of(sample))
