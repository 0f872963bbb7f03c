"""Writing paragraphs of tokenised sentences in every format that Phrasebase reads."""

import csv
import html
import io
import json
import textwrap
import zipfile
from collections.abc import Callable
from itertools import chain, cycle

Text = list[list[list[str]]]  # Paragraphs, sentences, tokens.


def _running(sentence: list[str]) -> str:
    return "".join(" " * (token not in ".,;:!?") + token for token in sentence).strip()


def _paragraphs(text: Text) -> list[str]:
    return [" ".join(map(_running, paragraph)) for paragraph in text]


def _tag(token: str) -> str:
    return f"N{len(token) % 7}" if token[0].isalnum() else "PUN"


def _each(text: Text, sentence: str, token: str, joint: str = "", *, escape: bool = False) -> str:
    def written(tokens: list[str]) -> str:
        forms = map(html.escape, tokens) if escape else tokens
        return joint.join(token.format(form=f, tag=_tag(f), lemma=f.lower(), n=n) for n, f in enumerate(forms, 1))

    return "".join(sentence.format(written(tokens)) for paragraph in text for tokens in paragraph)


def _marked(text: Text, paragraph: str) -> str:
    return "".join(
        paragraph.format(textwrap.fill(html.escape(p), 70, break_on_hyphens=False)) for p in _paragraphs(text)
    )


def _cues(text: Text, mark: str) -> str:
    def time(cue: int) -> str:
        return f"{cue // 3600:02}:{cue // 60 % 60:02}:{cue % 60:02}{mark}000"

    lines = [line for p in _paragraphs(text) for line in textwrap.wrap(p, 40, break_on_hyphens=False)]
    return "".join(f"{n}\n{time(n)} --> {time(n + 1)}\n{line}\n\n" for n, line in enumerate(lines, 1))


def _rows(text: Text) -> list[list[str]]:
    whole = _paragraphs(text)
    return [["id", "text"], *([f"t{n}", "\n\n".join(whole[n : n + 10])] for n in range(0, len(whole), 10))]


def _separated(text: Text, separator: str) -> str:
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(_rows(text))
    return file.getvalue()


def _xlsx(text: Text) -> bytes:
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(_rows(text)):
            for column, cell in enumerate(row):
                sheet.write_string(line, column, cell)
    return file.getvalue()


def _docx(text: Text) -> bytes:
    import docx

    document = docx.Document()
    last = document.add_paragraph()
    for paragraph in _paragraphs(text):
        last.insert_paragraph_before(paragraph)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _odt(text: Text) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("content.xml", f"<office:document>{_marked(text, '<text:p>{}</text:p>')}</office:document>")
    return file.getvalue()


def pdf(pages: list[list[str]]) -> bytes:
    """Lines of Western text, in a font that every reader has. What stands between two ^ is small and raised."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        shown = "".join(
            f"{move}<{part.encode('cp1252', 'replace').hex()}>Tj "
            for line in lines
            for move, part in zip(
                chain(["T*"], cycle(["/F 7 Tf 4 Ts", "/F 10 Tf 0 Ts"])), line.split("^"), strict=False
            )
        )
        stream = f"BT/F 10 Tf 13 TL 50 800 Td {shown}ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    parts, table, size = ["%PDF-1.4\n"], [], 9
    for number, body in enumerate(objects, 1):
        table.append(f"{size:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{body}\nendobj\n")
        size += len(parts[-1])
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{size}\n%%EOF"
    return "".join([*parts, f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n", *table, end]).encode()


def _pdf(text: Text) -> bytes:
    lines = [line for p in _paragraphs(text) for line in textwrap.wrap(p, 90, break_on_hyphens=False)]
    return pdf([lines[start : start + 55] for start in range(0, len(lines), 55)])


TEI = '<?xml version="1.0"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>\n{}</body></text></TEI>'
# By the end of a file's name: the format that it should be recognised as, and the writer.
WRITERS: dict[str, tuple[str, Callable[[Text], str | bytes]]] = {
    "raw.txt": (
        "text",
        lambda text: "\n\n".join(textwrap.fill(p, 70, break_on_hyphens=False) for p in _paragraphs(text)),
    ),
    "lines.txt": ("lines", lambda text: _each(text, "{}\n", "{form}", " ")),
    "tagged.txt": ("tagged", lambda text: _each(text, "{}\n", "{form}/{tag}", " ")),
    "ud.conllu": ("conllu", lambda text: _each(text, "{}\n", "{n}\t{form}\t{lemma}\tX\t{tag}\t_\t_\t_\t_\t_\n")),
    "cwb.xml": (
        "vertical",
        lambda text: "<text>\n" + _each(text, "<s>\n{}</s>\n", "{form}\t{tag}\t{lemma}\n", escape=True) + "</text>\n",
    ),
    "treetagger.txt": ("vertical", lambda text: _each(text, "{}", "{form}\t{tag}\t{lemma}\n")),
    "trees.mrg": ("brackets", lambda text: _each(text, "( (S\n{}))\n", "  (XP ({tag} {form}) )\n")),
    "bnc.xml": (
        "bnc",
        lambda text: (
            "<bncDoc><wtext>"
            + _each(text, "<s>{}</s>\n", '<w c5="{tag}" hw="{lemma}" pos="UNC">{form} </w>', escape=True)
            + "</wtext></bncDoc>"
        ),
    ),
    "plain.xml": ("tei", lambda text: TEI.format(_marked(text, "<p>{}</p>\n"))),
    "tokens.xml": (
        "tei",
        lambda text: TEI.format(_each(text, "<s>{}</s>\n", '<w pos="{tag}" lemma="{lemma}">{form}</w>\n', escape=True)),
    ),
    "page.html": ("html", lambda text: "<html><title>No</title><nav>No</nav>" + _marked(text, "<p>{}\n")),
    "word.docx": ("docx", _docx),
    "writer.odt": ("odt", _odt),
    "print.pdf": ("pdf", _pdf),
    "film.srt": ("srt", lambda text: _cues(text, ",")),
    "film.vtt": ("vtt", lambda text: "WEBVTT\n\n" + _cues(text, ".")),
    "rows.csv": ("csv", lambda text: _separated(text, ";")),
    "rows.tsv": ("tsv", lambda text: _separated(text, "\t")),
    "rows.xlsx": ("xlsx", _xlsx),
    "rows.json": ("json", lambda text: json.dumps([{"text": row[1]} for row in _rows(text)[1:]], ensure_ascii=False)),
    "rows.jsonl": ("jsonl", lambda text: "\n".join(json.dumps({"text": row[1]}) for row in _rows(text)[1:])),
}
