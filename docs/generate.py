"""Writes the pages that describe the code: python docs/generate.py"""

import io
import re
import tempfile
from pathlib import Path

import phrasebase
from phrasebase.catalog import find_query, query_names
from phrasebase.definitions import glossary
from phrasebase.output import write_markdown

FOLDER = Path(__file__).parent
MARK = "<!-- Below this line, docs/generate.py writes the page. -->\n"


def table(columns: tuple[str, ...], rows: list[tuple[object, ...]]) -> str:
    text = io.StringIO()
    write_markdown(phrasebase.Result(columns, rows, "").stream(), text)
    return text.getvalue()


def queries() -> str:
    sections = []
    for query in map(find_query, query_names()):
        rows: list[tuple[object, ...]] = [
            (
                p.name.upper() if p.positional else "--" + p.name.replace("_", "-"),
                p.help + (f" One of: {', '.join(p.choices)}." if p.choices else ""),
                None if p.type == "flag" else p.default,
            )
            for p in query.parameters.values()
        ]
        examples = "".join(f"phrasebase {example}\n" for example in query.examples)
        sections.append(
            f"\n## {query.name}\n\n{query.summary}\n\n```sh\n{examples}```\n\n"
            + table(("Option", "Meaning", "Default"), rows)
        )
    return "".join(sections)


def schema() -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.txt").write_text("A few words.")
        with phrasebase.build(Path(folder, "c.duckdb"), folder, max_n=1) as corpus:
            sections = []
            for name, meaning in glossary()["tables"].items():
                rows = corpus.sql(
                    "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE database_name = 'corpus'"
                    " AND schema_name || '.' || table_name IN ($1, 'main.' || $1) ORDER BY column_index",
                    [name],
                ).rows
                sections.append(f"\n### {name}\n\n{meaning}\n\n{table(('Column', 'Type', 'Meaning'), rows)}")
    return "".join(sections)


def pages() -> dict[Path, str]:
    written = {FOLDER / "queries.md": queries(), FOLDER / "schema.md": schema()}
    return {path: re.split(MARK, path.read_text(encoding="utf-8"))[0] + MARK + text for path, text in written.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
