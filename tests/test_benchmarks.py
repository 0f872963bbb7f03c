"""The benchmarks still run on today's program. No time is judged here."""

from conftest import write_files

from benchmarks import catalog, loaders
from phrasebase.catalog import find_query, query_names


def test_the_loaders_stages_are_those_of_a_build(tmp_path):
    reading, loading, words = loaders.stages(tmp_path / "c.duckdb", write_files(tmp_path / "texts", "A red fox ran."))
    assert 0 < reading < loading and words == 4


def test_the_catalog_has_a_case_for_every_query(sotu):
    timed = {query.name for _, query, options in catalog.cases(sotu) if sotu.query_sql(query.name, **options)}
    assert timed == {name for name in query_names() if not find_query(name).needs}
