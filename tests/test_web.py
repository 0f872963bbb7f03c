"""The workbench over HTTP: its pages, its links and its guards, on servers and files that the tests set up."""

import html
import re
import shlex
import socket
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import psutil
import pytest
from conftest import write_files

import phrasebase
from benchmarks.serving import LOCAL, served
from phrasebase.catalog import find_query, query_names
from phrasebase.sandbox import Limits
from phrasebase.web.exchange import Options, Request, address
from phrasebase.web.routes import ROUTES
from phrasebase.web.server import is_our_name
from phrasebase.web.site import Site

MARKUP = "<img/src=x/onerror=alert(1)>"
ODD = [MARKUP, "a*", "*", "a|b", "[x]", '"q"', "'s'", "?", "wh?", "&", "\\", "table:x", "verb:go", "(x)", "!x", "=1+1"]


def ask(site, url):
    parts = urlsplit(html.unescape(url))
    reply = site.answer(Request(parts.path, parse_qsl(parts.query)), ROUTES)
    return reply.status, reply.body.decode(errors="replace")


def first_row(page):
    return re.search(r"<tbody>\s*(<tr>.*?</tr>)", page, re.DOTALL)[1]


@pytest.fixture(scope="module")
def sites(request):
    made = {}

    def site(name):
        made[name] = made.get(name) or Site(Options(request.getfixturevalue(name).path, Limits()))
        return made[name]

    return site


@pytest.mark.parametrize("name", query_names())
def test_every_query_has_a_form_and_its_rows_lead_to_something(sites, name):
    query = find_query(name)
    site = sites({None: "sotu", "tags": "brown", "parses": "ewt"}[query.needs])
    words, fields = shlex.split(query.examples[0])[2:], {}
    for parameter in query.parameters.values():
        if parameter.positional and words and not words[0].startswith("--"):
            fields[parameter.name] = words.pop(0)
    while words:
        key = words.pop(0)[2:].replace("-", "_")
        fields[key] = query.parameters[key].type == "flag" or words.pop(0)
    status, page = ask(site, address(f"/query/{name}", fields))
    assert status == 200 and "Edit in the console" in page
    assert {*re.findall(r'name="(\w+)"', page), "page", "reference_size"} >= set(query.parameters)
    targets = re.findall(r'href="([^"]+)"', first_row(page))
    assert targets
    for target in (target for target in targets if "/search" not in target):
        status, further = ask(site, target)
        assert status == 200 and "Nothing found" not in further, target


@pytest.mark.parametrize(
    ("corpus", "url"),
    [
        ("sotu", "/query/contrast?search_a=strong&search_b=powerful"),
        ("brown", "/query/collocates?search=time&attribute=tag&unit=before"),
        ("ewt", "/query/collocates?search=have&unit=object"),
        ("sotu", "/query/distribution?search=war&by=year&bin=50"),
    ],
)
def test_a_rows_count_is_that_of_its_lines(sites, corpus, url):
    row = first_row(ask(sites(corpus), url)[1])
    count = re.search(r'class="number">([\d,]+)<', row)[1]
    assert f"Hits: {count}." in ask(sites(corpus), re.search('href="([^"]+)"', row)[1])[1]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    sheet = f'file,kind,"{MARKUP}"\na,"it\'s ""{MARKUP}""",1\nb,plain,2'
    write_files(
        folder / "texts",
        {"a.txt": f"the {' '.join(ODD)} end\n" * 3, "b.txt": "the ab end " * 40, "metadata.csv": sheet},
    )
    (folder / "secret.csv").write_text("word,frequency\nhunter2,1\n")
    with phrasebase.build(folder / "odd.duckdb", folder / "texts", format="lines", max_n=2) as corpus:
        yield corpus


def test_corpus_text_is_never_markup_and_its_links_find_just_it(sites):
    site = sites("odd")
    listed = ask(site, "/query/ngrams?n=1&punctuation=keep")[1]
    found = re.findall(r'href="(/query/kwic[^"]+)" title="lines"><bdi>(.*?)</bdi>', listed)
    assert {html.unescape(word) for _, word in found} == {*ODD, "the", "ab", "end"}
    pages = [listed]
    for target, word in found:
        pages.append(ask(site, target)[1])
        assert set(re.findall(r'title="text"><bdi>(.*?)</bdi>', pages[-1])) == {word}
    picked = address("/query/ngrams", {"n": 1, "within.kind": f'it\'s "{MARKUP}"'})
    others = ["/", "/text?position=2&node=x", "/compare", "/schema/documents", "/query/profile?by=kind", picked]
    others += [address("/search", {"q": MARKUP}), address("/sql", {"q": f"</textarea>{MARKUP}"}), f"/{MARKUP}"]
    pages += [ask(site, url)[1] for url in others]
    assert ">ab<" not in ask(site, picked)[1] and not any(MARKUP in page for page in pages)
    assert "'=1+1" in ask(site, "/query/ngrams.csv?n=1")[1]


def test_pages_and_sorting_cover_every_row_once(sites, sotu):
    def column(url):
        return [
            html.unescape(text)
            for text in re.findall(r'title="(?:lines|text)"><bdi>(.*?)</bdi>', ask(sites("sotu"), url)[1])
        ]

    url = "/query/ngrams?n=1&min_frequency=2000"
    expected = sotu.ngrams(n=1, min_frequency=2000, top=0)["ngram"]
    assert [word for page in (1, 2, 3) for word in column(f"{url}&page={page}")] == expected and len(expected) > 50
    assert column(f"{url}&order=-ngram") == sorted(expected, reverse=True)[:50]
    hits = sotu.kwic("internet")["hits"][0]
    assert [len(column(f"/query/kwic?search=internet&page={page}")) for page in (1, 2)] == [
        min(hits, 50),
        max(hits - 50, 0),
    ]


def test_a_result_may_lack_its_querys_footnote(sites):
    status, page = ask(sites("sotu"), "/query/profile?spectrum=1")
    ((hapaxes,),) = sites("sotu").corpus.sql("SELECT count(*) FROM words WHERE frequency = 1")
    assert status == 200 and f"{hapaxes:,}" in first_row(page)


def test_a_mistake_appears_in_the_form_in_plain_words(sites):
    for url, message in {
        "/query/ngrams?n=two": "Length must be a whole number",
        "/query/ngrams?within=knd%3D1": "No column &#34;knd&#34; in the subcorpus",
        "/query/fillers?frame=the": "exactly one * for the slot",
        "/query/ngrams?order=x": "Cannot order by",
        "/compare?n=1": "Pick at least one",
        "/search?q=%5Bword%3D": "CQL",
        "/query/ngrams?within.img_src_x_onerror_alert_1.from=abc": "is not a number",
        "/sql?q=SELEC": "syntax error",
        "/query/kwic?search=file:README.md": "cannot be read from a file here",
    }.items():
        status, page = ask(sites("odd"), url)
        assert status == 400 and re.search(
            rf'(?s)<form[^>]*class="ask".*class="error[^<]*{re.escape(message)}.*</form>', page
        ), url


def test_sql_reaches_no_file_and_changes_nothing(sites, odd):
    site, folder = sites("odd"), odd.path.parent
    secret, made = folder / "secret.csv", folder / "made.csv"
    before = {path: path.read_bytes() for path in folder.glob("*.*")}
    reading = [
        f"FROM '{secret}'",
        f"FROM read_text('{secret}')",
        f"FROM glob('{folder}/*')",
        f"FROM read_blob('{odd.path}')",
    ]
    changing = [
        f"COPY (SELECT 1) TO '{made}'", f"EXPLAIN ANALYZE COPY (SELECT 1) TO '{made}'", f"ATTACH '{folder}/new.duckdb'",
        f"EXPLAIN ANALYZE ATTACH '{folder}/new.duckdb'", f"EXPORT DATABASE '{folder}/out'", f"LOAD '{secret}'",
        "SET enable_external_access = true", "EXPLAIN ANALYZE LOAD json", "/* */ EXPLAIN ANALYZE SET VARIABLE a = 1", "EXPLAIN ANALYZE SET memory_limit = '99GB'", "DELETE FROM documents",
        "CREATE TABLE mine AS SELECT 1", f"SELECT 1; COPY words TO '{odd.path}'", "CREATE PERSISTENT SECRET s (TYPE http)",
    ]  # fmt: skip
    urls = [address(path, {"q": sql}) for sql in reading + changing for path in ("/sql", "/sql.csv")]
    urls += [address("/query/ngrams", {"within": f"EXISTS ({sql})"}) for sql in reading]
    urls += [address("/query/keywords", {"against": secret}), address("/query/resembles", {"text": secret})]
    urls += [
        address("/query/ngrams", {"order": f'x"; {changing[0]}; --'}),
        address("/query/kwic", {"search": f"table:{secret}"}),
    ]
    urls += [address("/learn/01-select", {"exercise": 1, "answer": reading[0]})]
    for url in urls:
        page = ask(site, url)[1]
        assert 'class="error' in page and "fault in Phrasebase" not in page and "hunter2" not in page, url
    assert {path: path.read_bytes() for path in folder.glob("*.*")} == before


def test_one_visitors_tables_are_not_anothers(sites):
    assert ">7<" in ask(sites("odd"), address("/sql", {"q": "CREATE TEMP TABLE words AS SELECT 7; FROM words"}))[1]
    assert ">ab<" in ask(sites("odd"), "/sql?q=FROM+words")[1]


def test_rows_are_limited(odd):
    site = Site(Options(odd.path, Limits(rows=5)))
    for url in ("/query/ngrams.csv?n=1", "/sql.csv?q=FROM+range(6)"):
        assert "over 5 rows" in ask(site, url)[1]
    assert ask(site, "/sql.csv?q=FROM+range(5)")[1].split() == ["\ufeffrange", *"01234"]


@pytest.fixture(scope="module")
def server(processes, odd):
    with served(odd.path, "--time-limit", 2, "--memory-limit", "400MB") as url:
        yield url


def get(url, **headers):
    try:
        response = LOCAL.open(urllib.request.Request(url, headers={k.replace("_", "-"): v for k, v in headers.items()}))
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode(), response.headers


def test_it_listens_on_loopback_and_answers_only_to_its_own_name(server):
    port = urlsplit(server).port
    own = [link for child in psutil.Process().children() for link in child.net_connections() if link.status == "LISTEN"]
    assert [link.laddr.ip for link in own if link.laddr.port == port] == ["127.0.0.1"]
    for host, status in {
        f"localhost:{port}": 200,
        f"other.example:{port}": 400,
        "127.0.0.1.other.example": 400,
    }.items():
        assert get(server, Host=host)[0] == status
    assert get(server, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="image")[0] == 403
    status, _, headers = get(server, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")
    assert status == 200 and "default-src 'self'" in headers["Content-Security-Policy"]
    assert get(server + "/static/../server.py")[0] == 404
    assert is_our_name(f"{socket.gethostname()}:80", "0.0.0.0") and not is_our_name("other.example", "0.0.0.0")


def test_greedy_queries_are_stopped_and_others_go_on_meanwhile(server):
    greedy = {
        "SELECT count(*) FROM range(10000000000000) AS t(i) WHERE hash(i) = 0": "was stopped",
        "SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))": "was stopped",
        "SELECT len(list(i::VARCHAR)) FROM range(1000000000) AS t(i)": "more memory",
        "SELECT length(repeat('x', 1500000000 + i)) FROM range(2) AS t(i)": "more memory",
    }
    with ThreadPoolExecutor(4) as visitors:
        slow = [visitors.submit(get, server + address("/sql", {"q": sql})) for sql in list(greedy)[:2]]
        time.sleep(0.3)
        assert get(server + "/query/ngrams")[0] == 200 and not slow[1].done()
        pages = [visit.result()[1] for visit in slow]
    pages += [get(server + address("/sql", {"q": sql}))[1] for sql in list(greedy)[2:]]
    for page, (sql, message) in zip(pages, greedy.items(), strict=True):
        assert message in page and sql in html.unescape(page)


def test_a_class_of_thirty_gets_no_errors(processes, sotu):
    paths = ["/query/ngrams?n=3", "/query/kwic?search=liberty", "/sql?q=SELECT+count(*)+FROM+tokens"]
    with served(sotu.path) as url, ThreadPoolExecutor(30) as users:
        assert {status for status, _, _ in users.map(get, [url + path for path in paths] * 10)} == {200}
