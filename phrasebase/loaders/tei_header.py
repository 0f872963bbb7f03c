"""The metadata in the header of a TEI or BNC text."""

import re
from xml.etree.ElementTree import Element

Metadata = dict[str, str]


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _value(element: Element) -> str:
    return (
        element.get("value") or element.get("key") or element.get("when") or _text(element) or element.get("type", "")
    )


def describe_text(header: Element) -> Metadata:
    found = {
        "title": _text(header.find(".//titleStmt/title")),
        "author": "; ".join(map(_text, header.findall(".//titleStmt/author") or header.findall(".//bibl/author")[:1])),
        "genre": _text(header.find(".//classCode")),
        "keywords": "; ".join(map(_text, header.findall(".//keywords//term"))),
        "language": "; ".join(language.get("ident", "") for language in header.iter("language")),
    }
    # When the text was made; or else its earliest source. The date of the digital edition is neither.
    for path in (".//creation", ".//creation//date", ".//setting//date", ".//sourceDesc//date"):
        dates = [date.get("when") or date.get("date") or _text(date) for date in header.findall(path)]
        if years := [year for date in dates for year in re.findall(r"(?<!\d)[12]\d{3}(?!\d)", date)]:
            found["year"] = min(years)
            break
    for reference in header.iter("catRef"):
        targets = (reference.get("targets") or reference.get("target", "")).replace("#", "").split()
        # The BNC's codes, such as WRIDOM3, are a scheme and a number.
        codes = {code[1]: code[2] for target in targets if (code := re.fullmatch(r"([A-Z]{4,})(\d+)", target))}
        found |= codes or {reference.get("scheme", "category").strip("#"): " ".join(targets)}
    found |= {feature.tag: _value(feature) for feature in header.findall(".//textDesc/*")}
    return {key: value for key, value in found.items() if value}


def describe_speakers(header: Element) -> dict[str, Metadata]:
    return {
        person.get("xml:id", ""): {
            **{"speaker_name" if fact.tag == "persName" else fact.tag: _value(fact) for fact in person},
            **{key: value for key, value in person.attrib.items() if ":" not in key and key != "n"},
        }
        for person in header.iter("person")
    }
