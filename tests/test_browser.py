"""The workbench as its users meet it, in headless Chromium."""

import csv
import shutil

import pytest
from conftest import require
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import served

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(processes):
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    require(program, "Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def site(browser, sotu):
    with served(sotu.path) as url:
        yield url


@pytest.fixture
def page(browser, site):
    """Any script error, or request to another site, fails the test."""
    faults = []
    with browser.new_context(base_url=site) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(site) or faults.append(request.url))
        page.goto("/")
        yield page
    assert not faults


def test_from_a_search_to_a_frame_a_filler_its_concordance_and_the_text(page, sotu):
    page.get_by_role("searchbox").fill("interest")
    page.keyboard.press("Enter")
    page.get_by_role("region", name="Frames").get_by_role("link").first.click()
    frame = page.get_by_label("Frame", exact=True).input_value()
    filler, frequency, *_ = sotu.fillers(frame).rows[0]
    page.get_by_role("link", name=filler, exact=True).click()
    expect(page.get_by_text(f"Hits: {frequency:,}.")).to_be_visible()
    page.locator("td.node a").first.click()
    assert "interest" in frame and page.locator("mark").inner_text().lower() == frame.replace("*", filler)


def test_two_subcorpora_are_picked_and_compared(page, sotu):
    page.get_by_role("link", name="Two subcorpora").click()
    for side, party in {"within": "Democratic", "against": "Republican"}.items():
        page.locator(f"#{side}").get_by_label(party, exact=True).check()
        page.locator(f"#{side}").get_by_label("year from").fill("1945")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".card")).to_have_count(2)
    sides = [f"party = '{party}' AND year >= 1945" for party in ("Democratic", "Republican")]
    page.goto(page.url)  # The address alone brings the view back.
    for place, (own, other) in enumerate([sides, sides[::-1]]):
        shown = page.locator(".card").nth(place).locator("td.text").all_inner_texts()
        assert shown == sotu.keywords(within=own, against=other, top=25)["item"]


def test_the_sql_is_edited_and_its_result_downloaded(page):
    page.goto("/query/ngrams?n=1")
    page.get_by_text("SQL", exact=True).click()
    page.get_by_role("link", name="Edit in the console").click()
    editor = page.get_by_label("SQL", exact=True)
    editor.fill(f"SELECT upper(ngram) AS loud FROM ({editor.input_value()}) LIMIT 2")
    editor.press("Control+Enter")
    expect(page.locator("td.text")).to_have_text(["THE", "OF"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [["loud"], ["THE"], ["OF"]]


def test_a_picture_is_drawn_or_its_absence_explained(page):
    page.goto("/query/ngrams?n=1")
    page.get_by_role("link", name="Picture").click()
    page.wait_for_load_state()
    assert page.locator("img.picture").evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
    page.goto("/sql?q=SELECT+'a'&view=picture")
    expect(page.get_by_role("alert")).to_contain_text("a column of numbers")


def test_an_exercise_is_got_wrong_and_then_right(page):
    page.get_by_role("link", name="Course").click()
    page.get_by_role("link", name="Keys and joins").click()
    exercise = page.locator("#exercise-2")
    for start, verdict in [("SELECT", "A join gives a row once for each partner"), ("SELECT DISTINCT", "Right.")]:
        exercise.get_by_role("textbox").fill(
            f"{start} year, president FROM documents JOIN tokens USING (document_id) WHERE word = 'internet'"
        )
        exercise.get_by_role("button", name="Check").click()
        expect(exercise.get_by_role("alert")).to_contain_text(verdict)


def test_a_narrow_screen_never_scrolls_sideways(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("/", "/query/kwic?search=peace", "/compare", "/schema", "/learn/06-windows"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    page.get_by_role("button", name="Menu").click()
    expect(page.get_by_role("link", name="Schema")).to_be_visible()
