"""The manual's examples run on the demo corpus, and print what the manual says."""

import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

import phrasebase
from phrasebase.catalog import query_names

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|sql|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(page, request, sotu, cli, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    shutil.copy(sotu.path, tmp_path)
    for name in ("brown", "ewt"):
        if f"{name}.duckdb" in "".join(code for _, code in BLOCK.findall(text)):
            shutil.copy(request.getfixturevalue(name).path, tmp_path)
    monkeypatch.chdir(tmp_path)
    variables = {}
    for language, code in BLOCK.findall(text):
        if language == "python":
            exec(code, variables)
        elif code.startswith("/*"):
            Path(re.search(r"\w+\.sql", code)[0]).write_text(code, "utf-8")
        elif language == "sql":
            with phrasebase.open("sotu.duckdb") as corpus:
                assert all(next(stream.batches, None) for stream in corpus.script(code)), code
        else:
            for command, printed in re.findall(r"^\$ phrasebase (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE):
                outcome = cli(*shlex.split(command))
                assert outcome.status == 0 and "Nothing found" not in outcome.err, (command, outcome.err)
                assert not printed.strip() or outcome.out.split() == printed.split(), command


def test_generated_pages_are_up_to_date():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert path.read_text("utf-8") == text, "run python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_query_has_its_timings():
    timings = (ROOT / "docs/speed.md").read_text("utf-8").partition("## Every query")[2].partition("\n## ")[0]
    assert set(query_names()) <= set(re.findall(r"(?m)^\| (\w+)", timings))


def test_the_changelog_and_the_citation_have_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"## {version}" in (ROOT / "CHANGELOG.md").read_text("utf-8").splitlines()
    assert f"version: {version}" in (ROOT / "CITATION.cff").read_text("utf-8").splitlines()
