import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks import builds, queries

parser = argparse.ArgumentParser(
    prog="python -m benchmarks",
    description="Time Phrasebase beside the peers that are installed (Linux and macOS).",
)
parser.add_argument("texts", type=Path, help="a folder of raw .txt files")
parser.add_argument("--only", choices=["builds", "queries"], help="run one part")
parser.add_argument("--words", type=int, default=10_000_000, help="how much text the builds use; queries use all")
parser.add_argument("--repeats", type=int, default=3, help="how many runs of Phrasebase each median is taken from")
parser.add_argument("--peer-python", default=sys.executable, help="the Python that has conc and colibricore")
options = parser.parse_args()

print(f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}, DuckDB {duckdb.__version__}")
if options.only in (None, "builds"):
    with tempfile.TemporaryDirectory() as scratch:
        builds.measure(options.texts, Path(scratch), options.words, options.repeats, options.peer_python)
if options.only in (None, "queries"):
    with tempfile.TemporaryDirectory() as scratch:
        queries.measure(options.texts, Path(scratch), options.repeats)
