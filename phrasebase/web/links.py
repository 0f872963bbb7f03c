"""Where a row of a result leads."""

import re
from collections.abc import Mapping
from typing import Any

from phrasebase.sqltext import identifier, literal, names_in
from phrasebase.web.exchange import address
from phrasebase.web.forms import closed, name_in_sql, rest

Link = tuple[str, str]  # A label and an address.
RULES = ("within", "attribute", "case_sensitive", "punctuation")
KINDS = {"ngrams": "ngram", "frames": "frame", "fillers": "filler", "posgrams": "posgram", "chargrams": "chargram"}


def escaped(text: str) -> str:
    """An item as a search that finds just it."""
    return re.sub(r"""[\\*?|&!\[("<=:;]|,(?!\d)|(?<!\S)'""", r"\\\g<0>", text)


def _frame(frame: str) -> str:
    return " ".join(word if word in ("*", "\\*") else escaped(word) for word in frame.split(" "))


def _both(*conditions: str | None) -> str:
    given = [condition for condition in conditions if condition]
    return given[0] if len(given) == 1 else " AND ".join(closed(condition) for condition in given)


def links(query: str, options: Mapping[str, Any], row: Mapping[str, Any], punctuation: str) -> tuple[str, list[Link]]:
    """The column that is the row's subject, and its links. The first is put on that cell."""
    rules = {name: options[name] for name in RULES if name in options}

    def to(name: str, /, **fields: object) -> str:
        return address(f"/query/{name}", {**rules, **fields})

    def of_item(kind: str, item: str) -> list[Link]:
        search, n = escaped(item), item.count(" ") + 1
        match kind:
            case "frame":
                return [("fillers", to("fillers", frame=_frame(item))), ("lines", to("kwic", search=_frame(item)))]
            case "filler":
                filled = " ".join(search if word == "*" else word for word in options["frame"].split())
                return [("lines", to("kwic", search=filled))]
            case "posgram":
                return [("n-grams", to("ngrams", tags=search, n=n, min_frequency=1))]
            case "chargram":
                return [("words", to("ngrams", matching=f"*{search}*", n=1, min_frequency=1))]
            case "triples":
                return [("lines", to("kwic", search=item))]
        return [
            ("lines", to("kwic", search=search)),
            ("longer", to("ngrams", matching=search, n=n + 1)),
            ("overview", address("/search", {**rules, "q": search})),
        ]

    def near(search: str, partner: str) -> str:
        """The lines on which the two meet, by the rule that counted them as far as a concordance has it."""
        unit = row.get("relation") or options.get("unit", "after" if query == "contrast" else "window")
        is_relation = unit not in ("window", "before", "after", "sentence", "document")
        counted = options.get("attribute", "lemma" if is_relation else "word")
        by = options.get("search_by", "word" if counted in ("tag", "upos") else counted)
        search = escaped(search) if options.get("literal") else search
        if unit in ("subject", "object", "subject_of", "object_of") and by == counted == "lemma" and " " not in search:
            verb, noun = (partner, search) if unit.endswith("_of") else (search, partner)
            return to("kwic", search=f"verb:{verb} {unit.removesuffix('_of')}:{noun}")
        partner = max(partner.split("_"), key=len) if is_relation else partner
        quoted = re.sub(r"\W", r"\\\g<0>", partner)
        other = escaped(partner) if by == counted or "/" in counted else f'[{counted}="{quoted}"%c]'
        if unit in ("before", "after"):
            rule = options.get("punctuation", punctuation)
            span = {"left": int(unit == "before"), "right": int(unit == "after"), "punctuation": rule}
        elif unit == "window":
            span = {"left": options.get("left"), "right": options.get("right")}
        else:
            return to("kwic", search=other if unit == "document" else f"{search} & {other}", attribute=by)
        return to("kwic", search=search, collocate=other, attribute=by, **span)

    first = next(iter(row))
    if "position" in row and "node" in row:
        return "node", [("text", address("/text", {"position": row["position"], "node": row["node"]}) + "#here")]
    match query:
        case "collocates" | "sketch":
            return "collocate", [
                ("lines", near(options["search"], row["collocate"])),
                *of_item("", row["collocate"])[2:],
            ]
        case "contrast":
            sides = [search for search in (options["search_a"], options.get("search_b")) if search]
            met = [search for search, side in zip(sides, "ab", strict=False) if row[f"frequency_{side}"]]
            found = [(f"with {search}", near(search, row["item"])) for search in met]
            return "item", found[:1] + found or of_item("", row["item"])
        case "separation":
            return first, [("lines", near(options["word_x"], row[first]))]
        case "triples":
            roles = " ".join(f"{role}:{row[role] or '?'}" for role in ("subject", "verb", "object"))
            return "verb", of_item("triples", roles)
        case "terms":
            return first, of_item("ngram", row["term"]) if "attribute" not in options else []
        case "mistags":
            return first, [("lines", to("kwic", search=escaped(row[first]), attribute="word/tag"))]
        case "profile" if options.get("spectrum"):
            words = to("ngrams", n=1, min_frequency=row["frequency"], order="frequency")
            return first, [] if options.get("by") or options.get("search") else [("words", words)]
        case "examples":
            place = {"position": row["position"], "node": row["answer"]}
            return "sentence", [("text", address("/text", place) + "#here")]
        case "dispersion":
            search = escaped(row["item"]) if options.get("each") or options.get("literal") else row["item"]
            return "item", [("by document", to("distribution", search=search)), ("lines", to("kwic", search=search))]
        case "trends":
            course = to("distribution", search=escaped(row["item"]), by=options["over"], view="picture")
            return "item", [("over time", course), *of_item("", row["item"])[:1]]
        case "similarity":
            names = _names(options) or ["document_id", "document"]
            label = " || ', ' || ".join(f"coalesce({identifier(name)}::VARCHAR, 'none')" for name in names)
            a, b = (_both(options.get("within"), f"{label} = {literal(row[side])}") for side in ("group_a", "group_b"))
            return first, [("compare", address("/compare", {"within": a, "against": b}))]
        case "distribution" if not row["frequency"]:
            return first, [("text", address("/text", {"document": row["document"]}))] if row.get(
                "words"
            ) and "document" in row else []
        case "distribution":
            search = escaped(row["item"]) if options.get("each") else options["search"]
            return first, [
                ("lines", to("kwic", search=search, literal=options.get("literal"), within=_group(options, row)))
            ]
        case "profile" | "resembles":
            return first, [("keywords", to("keywords", within=_group(options, row)))]
        case "keywords":
            target = options.get("within") or rest(options["against"])
            rules["within"] = target if row["frequency"] else options.get("against") or rest(target)
            kind = options.get("items") or ("fillers" if options.get("frame") else "ngrams")
            return "item", of_item(KINDS.get(kind, kind), row["item"])
        case "bundles":
            if options.get("by") and not options.get("side_by_side"):
                rules["within"] = _group(options, row)
            return "bundle", of_item(KINDS[options.get("items", "ngrams")], row["bundle"])
    subject = next((name for name in row if name in (*KINDS.values(), "word", "document")), None)
    if subject is None or not isinstance(row[subject], str) or (subject == "filler" and "frame" not in options):
        return "", []
    if subject == "document":
        return subject, [("text", address("/text", {"document": row[subject]}))]
    return subject, of_item(subject, row[subject])


def _names(options: Mapping[str, Any]) -> list[str]:
    return names_in(options.get("by", ""))


def _group(options: Mapping[str, Any], row: Mapping[str, Any]) -> str:
    """The condition that selects a row's group."""
    parts = []
    for place, name in enumerate(_names(options) or ["document_id"]):
        value, column = row.get(f"meta_{name}", row.get(name)), name_in_sql(name)
        if value is None:
            parts.append(f"{column} IS NULL")
        else:
            binned = f"bin_of({column}, {options['bin']})" if options.get("bin") and not place else column
            parts.append(f"{binned} = {literal(value)}")
    return _both(options.get("within"), " AND ".join(parts))
