import csv
import io
import itertools
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

import phrasebase
from phrasebase.cli import main
from phrasebase.demo import build_demo


def require(condition, reason):
    """Skip on a user's machine, but never in CI."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def processes():
    """For tests that start servers, browsers and installers, or kill builds."""
    require(os.environ.get("PHRASEBASE_TEST_PROCESSES"), "set PHRASEBASE_TEST_PROCESSES to start other programs")


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("PHRASEBASE_TEST_DATA")
    require(folder and Path(folder, "corpora").is_dir(), "PHRASEBASE_TEST_DATA does not name the real corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def europarl(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("europarl") / "europarl.duckdb"
    with phrasebase.build(path, data / "corpora/europarl-en", format="lines") as corpus:
        yield corpus


@pytest.fixture(scope="session")
def brown(data, tmp_path_factory):
    with phrasebase.build(tmp_path_factory.mktemp("brown") / "brown.duckdb", data / "corpora/brown") as corpus:
        yield corpus


@pytest.fixture(scope="session")
def ewt(data, tmp_path_factory):
    with phrasebase.build(tmp_path_factory.mktemp("ewt") / "ewt.duckdb", data / "corpora/ud-ewt") as corpus:
        yield corpus


@pytest.fixture(scope="session")
def sotu(tmp_path_factory):
    with build_demo(tmp_path_factory.mktemp("demo") / "sotu.duckdb") as corpus:
        yield corpus


def write_files(folder, files):
    """Files from a text, a list of texts, or a dict by name."""
    if isinstance(files, str | bytes):
        files = [files]
    if isinstance(files, list):
        files = {f"{number:03}.txt": text for number, text in enumerate(files)}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture
def make(tmp_path):
    """Builds a corpus from texts. Short stored lists keep it quick, and no answer depends on them."""
    numbers, opened = itertools.count(), []

    def build(files, **options):
        number = next(numbers)
        folder = write_files(tmp_path / f"texts{number}", files)
        opened.append(phrasebase.build(tmp_path / f"corpus{number}.duckdb", folder, **{"max_n": 2, **options}))
        return opened[-1]

    yield build
    for corpus in opened:
        corpus.close()


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A tagged corpus with metadata, for tests that only read."""
    folder = write_files(
        tmp_path_factory.mktemp("small"),
        {
            "a.txt": "The/D red/J fox/N saw/V the/D grey/J owl/N ./.\n" * 3 + "The/D end/N of/P the/D day/N ./.\n",
            "b.txt": "A/D red/J fox/N ran/V ./.\nThe/D top/N of/P the/D hill/N ,/, the/D end/N of/P the/D road/N\n",
            "metadata.csv": "file,party,year,group\na,Whig,1840,x\nb,Tory,1860,y\n",
        },
    )
    with phrasebase.build(folder / "small.duckdb", folder) as corpus:
        yield corpus


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process. Any exception but an exit fails the test."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


def counts(result):
    """Item to frequency."""
    return dict(zip(result[result.columns[0]], result["frequency"], strict=True))


def everything(corpus, n=1, **options):
    return counts(corpus.ngrams(n=n, min_frequency=1, top=0, **options))


def sentences(corpus):
    return corpus.sql("SELECT text FROM sentences ORDER BY sentence_id")["text"]


def forms(corpus):
    return corpus.sql("SELECT form FROM tokens ORDER BY position")["form"]
