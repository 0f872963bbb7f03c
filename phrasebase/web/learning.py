"""The course in the browser."""

from markdown_it import MarkdownIt
from markupsafe import Markup

from phrasebase.course.checking import Verdict, check
from phrasebase.course.lessons import NEEDS_DEMO, read_lessons
from phrasebase.web.exchange import Reply, Request
from phrasebase.web.panels import panel_of
from phrasebase.web.site import Site

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def _notice(site: Site) -> str:
    return "" if {"president", "party", "year"} <= {facet.name for facet in site.facets} else NEEDS_DEMO


def contents(site: Site, request: Request) -> Reply:
    return site.page("course", request, lessons=read_lessons(site.options.lessons), notice=_notice(site))


def lesson(site: Site, request: Request, name: str) -> Reply | None:
    lessons = read_lessons(site.options.lessons)
    place = next((place for place, lesson in enumerate(lessons) if lesson.name == name), None)
    if place is None:
        return None
    exercises, number = lessons[place].exercises, request.number("exercise", 0)
    verdict = None
    if 0 < number <= len(exercises):
        limits, answer = site.options.limits, request.get("answer")
        verdict = (
            Verdict(False, request.failure)
            if request.failure
            else check(site.options.corpus, exercises[number - 1], answer, limits)
        )
    return site.page(
        "lesson",
        request,
        lesson=lessons[place],
        number=place + 1,
        earlier=lessons[place - 1] if place else None,
        later=lessons[place + 1] if place + 1 < len(lessons) else None,
        asked=number,
        verdict=verdict,
        panel=panel_of(verdict.rows) if verdict and verdict.rows else None,
        prose=lambda text: Markup(MARKDOWN.render(text)),
        notice=_notice(site) * lessons[place].is_built_in,
    )
