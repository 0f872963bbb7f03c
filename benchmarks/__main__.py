import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks import builds, comparisons, loaders, queries, searches, serving, shapes

PARTS = ["builds", "loaders", "shapes", "lists", "searches", "keywords", "pages", "annotation"]

parser = argparse.ArgumentParser(
    prog="python -m benchmarks",
    description="Time Phrasebase beside the peers that are installed (Linux and macOS).",
)
parser.add_argument("texts", type=Path, help="a folder of raw .txt files")
parser.add_argument("--only", nargs="+", choices=PARTS, help="run some parts")
parser.add_argument("--words", type=int, default=10_000_000, help="how much text the builds use; queries use all")
parser.add_argument("--repeats", type=int, default=3, help="how many runs of Phrasebase each median is taken from")
parser.add_argument("--peer-python", default=sys.executable, help="the Python that has conc and colibricore")
options = parser.parse_args()

print(f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}, DuckDB {duckdb.__version__}")
parts = options.only or PARTS
if "builds" in parts:
    with tempfile.TemporaryDirectory() as scratch:
        builds.measure(options.texts, Path(scratch), options.words, options.repeats, options.peer_python)
if "loaders" in parts:
    with tempfile.TemporaryDirectory() as scratch:
        loaders.measure(options.texts, Path(scratch), options.words // 2)
if "shapes" in parts:
    with tempfile.TemporaryDirectory() as scratch:
        shapes.measure(options.texts, Path(scratch))
if {"lists", "searches", "keywords", "pages"} & set(parts):
    with tempfile.TemporaryDirectory() as scratch:
        database = queries.build_all(options.texts, Path(scratch))
        if "lists" in parts:
            queries.measure(database, Path(scratch), options.repeats)
        if "searches" in parts:
            searches.measure(database, Path(scratch), options.repeats, options.peer_python)
        if "keywords" in parts:
            comparisons.measure(database, Path(scratch), options.repeats, options.peer_python)
        if "pages" in parts:
            serving.measure(database, Path(scratch), options.repeats)
if "annotation" in parts:
    with tempfile.TemporaryDirectory() as scratch:
        searches.measure_annotation(options.texts, Path(scratch), options.words // 20)
