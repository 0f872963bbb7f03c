"""The grammar of CQL, as CQP and Sketch Engine users write it."""

import functools
import re
from dataclasses import dataclass, field
from typing import NoReturn

import duckdb
from sqlglot import exp

from phrasebase.errors import PhrasebaseError, suggest
from phrasebase.search import STRING

MOST_REPEATS = 100
DEEPEST = 50
MOST_NESTED_REPEATS = 1000
# Each attribute's column in the lexicon.
ATTRIBUTES = {
    "word": "form",
    "lc": "word",
    "lemma": "lemma",
    "lemma_lc": "lemma",
    "tag": "tag",
    "pos": "tag",
    "upos": "upos",
    "feats": "features",
}


@dataclass(frozen=True)
class Pattern:
    regex: str  # A format string, in which {k} is a token that passes test k.
    first: frozenset[int]  # A match begins with one of these tests.
    needed: frozenset[int]  # Every match passes all of these.
    optional: bool = False  # It can match no token at all.
    sequence: tuple[int, ...] = ()  # The tests in order, if that is all there is to it.
    repeats: int = 1  # The largest product of nested counts.

    def then(self, other: "Pattern") -> "Pattern":
        return Pattern(
            self.regex + other.regex,
            self.first | other.first if self.optional else self.first,
            self.needed | other.needed,
            self.optional and other.optional,
            self.sequence and other.sequence and self.sequence + other.sequence,
            max(self.repeats, other.repeats),
        )

    def either(self, other: "Pattern") -> "Pattern":
        return Pattern(
            f"(?:{self.regex}|{other.regex})",
            self.first | other.first,
            self.needed & other.needed,
            self.optional or other.optional,
            repeats=max(self.repeats, other.repeats),
        )

    def repeated(self, least: int, most: int | None) -> "Pattern":
        return Pattern(
            f"(?:{self.regex}){{{{{least},{'' if most is None else most}}}}}?",
            self.first,
            self.needed if least else frozenset(),
            self.optional or not least,
            self.sequence * least if least == most and len(self.sequence) * least <= MOST_REPEATS else (),
            self.repeats * (most or least or 1),
        )


@dataclass
class Parser:
    text: str
    connection: duckdb.DuckDBPyConnection
    at: int = 0
    depth: int = 0
    tests: list[exp.Expr] = field(default_factory=list)  # Conditions on the lexicon, numbered from 1.
    columns: set[str] = field(default_factory=set)  # Those of the lexicon that the tests read.

    def query(self) -> tuple[Pattern, bool, bool]:
        """The pattern, and whether it is tied to the start and to the end of a sentence."""
        at_start = bool(self._take("<s>"))
        branches = self._branches()
        at_end = bool(self._take("</s>"))
        if len(branches) > 1 and (at_start or at_end):
            self._fail("with <s> or </s>, put the alternatives in parentheses", 0)
        self._take(r"within\s+(?:s\b|<s\s*/>)")
        self._take(";")
        if self._take(r"(?=within\b)"):
            self._fail("matches always stay in a sentence; for a subcorpus, use --within")
        self._expect(r"\Z", 'another token, such as [word="x"]')
        pattern = functools.reduce(Pattern.either, branches)
        if pattern.optional:
            self._fail("everything here is optional, so it would match nothing at all", 0)
        return pattern, at_start, at_end

    def _branches(self) -> list[Pattern]:
        branches = [self._sequence()]
        while self._take(r"\|"):
            branches.append(self._sequence())
        return branches

    def _sequence(self) -> Pattern:
        pattern = self._repeated()
        while self._take(r"""(?=[\[("'@]|\w+:)"""):
            pattern = pattern.then(self._repeated())
        return pattern

    def _repeated(self) -> Pattern:
        pattern = self._element()
        if mark := self._take("[?*+]"):
            return pattern.repeated(*{"?": (0, 1), "*": (0, None), "+": (1, None)}[mark[0]])
        if not self._take(r"\{"):
            return pattern
        counts = self._expect(r"(?=[\d,])(\d{0,9})\s*(?:(,)\s*(\d{0,9})\s*)?\}", "a count, such as {2} or {0,3}")
        least = int(counts[1] or 0)
        most = int(counts[3]) if counts[3] else None if counts[2] else least
        if not least <= (least if most is None else most) <= MOST_REPEATS:
            self._fail(f"a count runs from the smaller number to the larger, up to {MOST_REPEATS}", counts.start())
        if pattern.repeats * (most or least) > MOST_NESTED_REPEATS:
            self._fail(f"counts inside counts may multiply to {MOST_NESTED_REPEATS}", counts.start())
        return pattern.repeated(least, most)

    def _element(self) -> Pattern:
        self._take(r"@|\w+:")  # Targets and labels mark a token, but do not change what matches.
        if self._open():
            group = functools.reduce(Pattern.either, self._branches())
            self._close()
            return group
        if self._take(r"\["):
            test = exp.true() if self._take(r"(?=\])") else self._any_of()
            self._expect(r"\]", "], & or |")
        else:
            test = self._value("word", 'a token, such as [word="x"] or "x"')
        if test not in self.tests:
            self.tests.append(test)
        number = self.tests.index(test) + 1
        return Pattern(f"{{{number}}}", frozenset([number]), frozenset([number]), sequence=(number,))

    def _any_of(self) -> exp.Expr:
        conditions = [self._all_of()]
        while self._take(r"\|"):
            conditions.append(self._all_of())
        return exp.or_(*conditions)

    def _all_of(self) -> exp.Expr:
        conditions = [self._condition()]
        while self._take("&"):
            conditions.append(self._condition())
        return exp.and_(*conditions)

    def _condition(self) -> exp.Expr:
        negations = self._take(r"(?:!\s*)*")
        if self._open():
            condition: exp.Expr = exp.paren(self._any_of())
            self._close()
        else:
            name = self._expect(r"\w+", "an attribute, such as word, lemma or tag")
            if name[0] not in ATTRIBUTES:
                hint = suggest(name[0], ATTRIBUTES)
                self._fail(f"there is no such attribute.{hint} There are: {', '.join(ATTRIBUTES)}", name.start())
            operator = self._expect(r"!?==?|contains\b" if name[0] == "feats" else "!?==?", "= or !=")[0]
            condition = self._value(name[0], "a value in quotes", literally=operator.endswith("=="))
            condition = exp.not_(condition) if operator.startswith("!") else condition
        return exp.not_(condition) if negations and negations[0].count("!") % 2 else condition

    def _value(self, attribute: str, expected: str, *, literally: bool = False) -> exp.Expr:
        quoted = self._expect(STRING, expected + ", with its closing quote")
        flags = (self._take(r"%[cdl]+\b") or [""])[0]
        value = quoted[0][1:-1].replace(quoted[0][0] * 2, quoted[0][0])
        if literally or "l" in flags:
            regex = re.sub(r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", value.replace("\\" + quoted[0][0], quoted[0][0]))
        else:
            regex = _in_unicode(value)
        try:
            self.connection.execute("SELECT regexp_full_match('', ?)", [regex])
        except duckdb.Error as error:
            self._fail(f"this is no regular expression ({str(error).split(': ', 1)[-1]})", quoted.start())
        column = ATTRIBUTES[attribute]
        self.columns.add(column)
        if column == "features":  # They are a set, written with bars between its members.
            regex = rf"(?:.*\|)?(?:{regex})(?:\|.*)?"
        subject = exp.func("coalesce", exp.column(column), exp.column("form") if column == "lemma" else exp.convert(""))
        sides: list[exp.Expr] = [subject, exp.convert(("(?i)" if "c" in flags or "lc" in attribute else "") + regex)]
        # Which apostrophe a text has, and how its accents are encoded, is invisible to whoever searches it.
        functions = ["one_spelling", "nfc_normalize"] * (column in ("form", "word", "lemma"))
        for function in functions + ["strip_accents"] * ("d" in flags):
            sides = [exp.Anonymous(this=function, expressions=[side]) for side in sides]
        return exp.Anonymous(this="regexp_full_match", expressions=sides)

    def _open(self) -> bool:
        opened = bool(self._take(r"\("))
        self.depth += opened
        if self.depth > DEEPEST:
            self._fail(f"parentheses can be nested {DEEPEST} deep")
        return opened

    def _close(self) -> None:
        self._expect(r"\)", "a closing )")
        self.depth -= 1

    def _take(self, pattern: str) -> re.Match[str] | None:
        self.at = len(self.text) - len(self.text[self.at :].lstrip())
        if found := re.compile(pattern, re.DOTALL).match(self.text, self.at):
            self.at = found.end()
        return found

    def _expect(self, pattern: str, expected: str) -> re.Match[str]:
        return self._take(pattern) or self._fail(f"expected {expected}")

    def _fail(self, problem: str, at: int | None = None) -> NoReturn:
        from phrasebase.output.table import width

        shown = re.sub(r"\s", " ", self.text)
        pointer = " " * width(shown[: self.at if at is None else at]) + "^"
        raise PhrasebaseError(f"The CQL is faulty: {problem}.\n  {shown}\n  {pointer}")


def _in_unicode(regex: str) -> str:
    """In CQP \\w is any letter or digit; in DuckDB it would be ASCII only."""
    members = r"\pL\pM\pN_"

    def widen(piece: re.Match[str]) -> str:
        if piece[0].startswith("["):
            return re.sub(r"\\.", lambda escape: members if escape[0] == r"\w" else escape[0], piece[0])
        return {r"\w": f"[{members}]", r"\W": f"[^{members}]"}.get(piece[0], piece[0])

    return re.sub(r"\\.|\[(?:\\.|\[:\w+:\]|[^\]\\])++\]", widen, regex)
