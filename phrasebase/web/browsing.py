"""The home page, a word's page, and the text itself."""

import re
from itertools import groupby
from typing import Any

from phrasebase.errors import PhrasebaseError
from phrasebase.sqltext import fill
from phrasebase.web.exchange import Reply, Request
from phrasebase.web.forms import Facet
from phrasebase.web.panels import Panel, run_panel
from phrasebase.web.site import Site

FEW = 8
SENTENCES = 30  # On each side of the place that is asked for.
TOKENS = 3000  # The same, for text that has no sentence ends.
TOTALS = """
SELECT
    sum(frequency) AS hits,
    per_million(sum(frequency), sum(words)) AS rate,
    count(*) FILTER (frequency > 0) AS documents,
    count(*) AS "of"
FROM ({})
"""
PASSAGE = """
WITH here AS (
    SELECT document_id, sentence_id FROM packed.sentences
    WHERE $position BETWEEN first_position AND first_position + token_count - 1
),
nearby AS (
    SELECT sentences.* FROM packed.sentences, here
    WHERE sentences.document_id = here.document_id AND abs(sentences.sentence_id - here.sentence_id) <= $sentences
),
shown AS (
    FROM unpacked('nearby') WHERE position BETWEEN $position - $tokens AND $position + $tokens
)
SELECT
    position,
    document_id,
    coalesce(contraction, form) || if(space_after, ' ', '') AS written,
    position IN (SELECT first_position FROM nearby WHERE starts_paragraph) AS opens_paragraph
FROM shown
JOIN lexicon USING (type_id)
ORDER BY position
""".strip()


def home(site: Site, request: Request) -> Reply:
    facts = site.info
    panels = [
        run_panel(site.corpus, name, options, title=title, size=FEW, shown=shown)
        for title, name, options, shown in [
            ("Common phrases", "ngrams", {"n": 4}, ("ngram", "frequency")),
            ("Common frames", "frames", {"n": 4}, ("frame", "frequency", "variants")),
        ]
        if not request.failure
    ]
    return site.page("home", request, facts=facts, panels=panels)


def _grouping(known: list[Facet]) -> dict[str, Any]:
    """The metadata that a first look at a distribution should go by: time, or else a column with few values."""
    for facet in known:
        years = [int(end[:4]) for end in (facet.lowest, facet.highest) if re.match(r"[12]\d{3}(-|$)", end)]
        if facet.is_ordered and re.search("year|date", facet.name) and len(years) == 2 and years[0] < years[1]:
            return {
                "by": facet.name,
                "bin": next(n for n in (1, 2, 5, 10, 20, 50, 100, 200) if years[1] - years[0] <= 12 * n),
            }
    return next(({"by": facet.name} for facet in known if 1 < len(facet.values) <= 15), {})


def overview(site: Site, request: Request) -> Reply:
    search, corpus = request.get("q").strip(), site.corpus
    rules: dict[str, Any] = {name: request.get(name) for name in ("attribute", "punctuation") if request.get(name)}
    rules |= {"case_sensitive": True} if request.get("case_sensitive") else {}
    rules |= {"within": within} if (within := site.side(request, "within")) else {}
    error = request.failure or ("" if search else "Type a word or phrase to look for.")
    searched = {"search": search, **rules}
    lines = Panel(error=error) if error else run_panel(corpus, "kwic", searched, title="Concordance", size=10)
    panels = []
    if lines.lines:
        words, grouping = search.split(), _grouping(site.facets)
        shown = (grouping.get("by", "document"), "frequency", "per_million")
        order = None if grouping else "per_million DESC"
        panels = [
            run_panel(
                corpus,
                "distribution",
                searched | grouping,
                title="Distribution",
                size=15 if grouping else FEW,
                order_by=order,
                shown=shown,
                bar="per_million",
            ),
            run_panel(
                corpus, "collocates", searched, title="Collocates", size=12, shown=("collocate", "frequency", "score")
            ),
        ]
        if not re.search(r'["\[]| [&|] |\b(subject|verb|object):', search) and len(words) < 7:
            n, matching = len(words) + 2, {"matching": search, **rules}
            if words.count("*") == 1 and len(words) > 1:
                frame = {"frame": search, **rules}
                panels.insert(
                    0,
                    run_panel(
                        corpus,
                        "fillers",
                        frame,
                        title="Fillers",
                        size=12,
                        shown=("filler", "frequency"),
                        bar="frequency",
                    ),
                )
            panels.append(
                run_panel(
                    corpus, "ngrams", {"n": n, **matching}, title="Phrases", size=FEW, shown=("ngram", "frequency")
                )
            )
            panels.append(
                run_panel(
                    corpus,
                    "frames",
                    {"n": n + (n < 4), **matching},
                    title="Frames",
                    size=FEW,
                    shown=("frame", "frequency", "variants"),
                )
            )
    totals = None
    if lines.lines:
        (totals,) = corpus.sql(TOTALS.format(corpus.query_sql("distribution", **searched))).to_dicts()
    status = 400 if lines.error else 200
    return site.page(
        "overview", request, status, search=search, searched=searched, lines=lines, panels=panels, totals=totals
    )


def text(site: Site, request: Request) -> Reply:
    corpus, position = site.corpus, request.number("position", 0)
    if request.failure:
        raise PhrasebaseError(request.failure)
    if not position:
        start = "SELECT min(first_position) FROM packed.sentences JOIN documents USING (document_id) WHERE document = ?"
        position = corpus.sql(start, [request.get("document")]).rows[0][0] or 0
    sql = fill(PASSAGE, {"position": position, "sentences": SENTENCES, "tokens": TOKENS})
    tokens = corpus.sql(sql).to_dicts()
    if not tokens:
        raise PhrasebaseError("The corpus has no text there.")
    (document,) = corpus.sql("FROM documents WHERE document_id = ?", [tokens[0]["document_id"]]).to_dicts()
    ((first,),) = corpus.sql(
        "SELECT min(first_position) FROM packed.sentences WHERE document_id = ?", [document["document_id"]]
    )
    paragraph, unmarked = 0, len(request.get("node").strip())
    for token in tokens:
        token["paragraph"] = paragraph = paragraph + token["opens_paragraph"]
        token["is_marked"] = token["position"] >= position and unmarked > 0
        unmarked -= len(token["written"]) * token["is_marked"]
    paragraphs = [
        [
            (is_marked, "".join(token["written"] for token in run))
            for is_marked, run in groupby(own, lambda t: t["is_marked"])
        ]
        for _, own in groupby(tokens, lambda token: token["paragraph"])
    ]
    before, after = tokens[0]["position"] - 1, tokens[-1]["position"] + 1
    return site.page(
        "text",
        request,
        document=document,
        paragraphs=paragraphs,
        sql=sql,
        before=before if before >= first else None,
        after=after if after < first + document["token_count"] else None,
    )
