"""SRT and WebVTT: what is said, running on from cue to cue, and who says it."""

import html
import re
from collections.abc import Iterator

from phrasebase.loaders.document import Document, Malformed, Passages, Syntax
from phrasebase.loaders.markup import Paragraph
from phrasebase.loaders.source import Source

TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:]\d{1,3})?"
TIMING = re.compile(rf"(?m)^[ \t]*{TIME}[ \t]*-->[ \t]*{TIME}.*")
# A voice tag, a name in capitals, or the dash or chevrons that begin a new turn.
TURN = re.compile(
    r"(?m)<v(?:\.[^\s<>]*)?[ \t]+([^<>\n]*)>"
    r"|^(?:[-–] ?|>> ?)?([A-Z][A-Z.'\d]{1,19}(?: [A-Z.'\d]{1,20})?): (?![a-z])|^(?:[-–](?![-\d])|>>)"
)
STYLE = re.compile(r"</?(?!v[ .])[a-zA-Z\d][^<>\n]*>|\{\\[^{}]*\}")
SOUND = re.compile(r"(?m)\[[^\[\]]*\]|^(?:- ?)?\([^()]*\)$|[♪♫]")
LONG_SILENCE = 5  # Seconds, after which no sentence goes on.


def looks_like_subtitles(source: Source) -> bool:
    return source.head.lstrip().startswith("WEBVTT") or any(map(TIMING.match, source.head_lines(2)))


def read_subtitles(source: Source) -> Iterator[Document]:
    text = source.text()
    timings = list(TIMING.finditer(text))
    if not timings and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise Malformed("there are no cues, which begin like 00:00:01,000 --> 00:00:03,000. Try --format text.")
    document, turn = Passages(Syntax.RAW), Paragraph(source.choices.language)
    about: dict[str, str] = {}
    # Automatic captions time each word, and roll: a cue begins by repeating the last line of the one before.
    rolls, last_line, silent_since = bool(re.search(rf"<{TIME}><c>", text)), "", 0
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        cue = text[timing.end() : following.start() if following else None]
        if "-->" in (cue := re.sub(r"\n\nNOTE\b.*(?:\n.+)*", "\n", cue)):
            raise Malformed("a cue's times cannot be read, here or below.", text.count("\n", 0, timing.end()) + 2)
        # What stands right above the next cue's times, after an empty line or as a bare number, only names that cue.
        cue = re.sub(r"\n(?:[ \t]*\n.+|\d+[ \t]*)\n\Z", "", cue) if following else cue
        lines = [line.strip() for line in STYLE.sub("", cue).split("\n") if line.strip()]
        fresh = lines[1:] if rolls and lines[:1] == [last_line] else lines
        last_line = lines[-1] if lines else last_line
        start, end = (3600 * int(timing[k] or 0) + 60 * int(timing[k + 1]) + int(timing[k + 2]) for k in (1, 4))
        if start - silent_since >= LONG_SILENCE:
            turn.end(document, about)
        silent_since = end
        said, *turns = TURN.split(SOUND.sub(" ", "\n".join(fresh)).replace("&gt;&gt;", ">>"))
        turn.pieces.append(f" {html.unescape(said)}")
        for voice, name, said in zip(turns[::3], turns[1::3], turns[2::3], strict=True):
            speaker = {"speaker": html.unescape(voice or name).strip()} if voice or name else {}
            if speaker != about or not speaker:
                turn.end(document, about)
            about = speaker
            turn.pieces.append(f" {html.unescape(said)}")
    turn.end(document, about)
    yield document.take()
