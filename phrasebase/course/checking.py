"""Judging an answer by its rows, and saying how they differ from the solution's."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from phrasebase.course.lessons import NEEDS_DEMO, Exercise
from phrasebase.errors import PhrasebaseError
from phrasebase.output.table import displayed
from phrasebase.result import Result
from phrasebase.sandbox import Limits, Sandbox, explained, some_rows
from phrasebase.stream import Row

MOST_ROWS = 100_000
SHOWN = 10
JOIN = re.compile(r"(?i)\bjoin\b|\bfrom\s+\w+(\s+(as\s+)?\w+)?\s*,")  # It only chooses the wording.


@dataclass(frozen=True)
class Verdict:
    is_right: bool
    message: str
    rows: Result | None = None  # The first of the answer's.


def check(corpus: Path, exercise: Exercise, answer: str, limits: Limits | None = None) -> Verdict:
    if not answer.strip():
        return Verdict(False, "Type an answer first.")
    try:
        expected = _outcome(corpus, exercise, exercise.solution, limits)
    except PhrasebaseError as error:
        advice = f" {NEEDS_DEMO}" * exercise.is_built_in
        return Verdict(False, f"This exercise's own solution fails on {corpus.name}.{advice}\n{error}")
    if len(expected) > MOST_ROWS:
        return Verdict(False, f"This exercise cannot be checked: its solution gives over {MOST_ROWS:,} rows.")
    try:
        given = _outcome(corpus, exercise, answer, limits)
    except PhrasebaseError as error:
        return Verdict(False, explained(error))
    fault = difference(given, expected, is_ordered=exercise.is_ordered, has_join=bool(JOIN.search(answer)))
    cut = f" The first {SHOWN} of its {len(given):,} rows are shown." * (len(given) > SHOWN)
    return Verdict(not fault, fault or f"Right.{cut}", replace(given, rows=given.rows[:SHOWN]))


def _outcome(corpus: Path, exercise: Exercise, sql: str, limits: Limits | None) -> Result:
    """Each runs on a connection of its own, so that neither sees the other's tables."""
    with Sandbox(corpus, limits) as sandbox:
        stream = sandbox.run(sql)
        stream = sandbox.run(exercise.then) if exercise.then else stream
        if not stream:
            raise PhrasebaseError("That gives no result. End it with a SELECT.")
        result = some_rows(stream, 0, MOST_ROWS + 1)
        for statement in sandbox.statements(exercise.refuse):
            try:
                sandbox.run(statement)
            except PhrasebaseError as error:
                if "Constraint Error" not in str(error):
                    raise
            else:
                raise PhrasebaseError(f"Your table should refuse this, but accepts it: {statement.strip()}")
        plan = sandbox.run(f"EXPLAIN (FORMAT json) {sandbox.statements(sql)[-1]}") if exercise.avoids else None
        if plan and f'"{exercise.avoids}"'.lower() in str(list(plan.batches)).lower():
            raise PhrasebaseError(f"Its plan still has the step {exercise.avoids}. Put EXPLAIN before it to see.")
        return result


def _comparable(value: object) -> object:
    """Formulas that are equal in algebra differ in their last digits, and 2 is 2.0."""
    if isinstance(value, list | dict):
        return tuple(map(_comparable, value.values() if isinstance(value, dict) else value))
    if not isinstance(value, float | Decimal):
        return value
    if not math.isfinite(value):
        return str(value)
    whole = round(value)
    return whole if math.isclose(value, whole, rel_tol=1e-12, abs_tol=1e-12) else float(f"{value:.7g}")


def difference(given: Result, expected: Result, *, is_ordered: bool, has_join: bool = True) -> str:
    """Nothing if they agree. Columns may have any names; if they have the solution's, they may be in any order."""
    if len(given.columns) != len(expected.columns):
        wanted = ", ".join(expected.columns)
        return f"Yours has {_count(len(given.columns), 'column')}, and should have {len(expected.columns)}: {wanted}."
    names = [name.lower() for name in given.columns]
    is_named = sorted(names) == sorted(name.lower() for name in expected.columns)
    places = [names.index(name.lower()) for name in expected.columns] if is_named else range(len(names))
    ours = [tuple(_comparable(row[place]) for place in places) for row in given]
    theirs = [tuple(map(_comparable, row)) for row in expected]
    extra, missing = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
    if not extra and not missing:
        place = next((place for place, pair in enumerate(zip(ours, theirs, strict=True)) if pair[0] != pair[1]), None)
        if place is None or not is_ordered:
            return ""
        return f"The rows are right, but not their order: row {place + 1} should be {_row(theirs[place])}."
    if len(ours) > MOST_ROWS:
        return f"Yours has over {MOST_ROWS:,} rows, and should have {len(theirs):,}. Is a condition missing?"
    if is_ordered and theirs and ours[: len(theirs)] == theirs:
        return f"Yours begins right, but has {len(ours):,} rows, and should have {len(theirs):,}. Is a LIMIT missing?"
    if set(ours) == set(theirs) and not missing:
        row, times = extra.most_common(1)[0]
        return (
            f"The right rows are there, but repeated: {_row(row)} comes {_count(times, 'time')} too often."
            " You may need DISTINCT." + " A join gives a row once for each partner." * has_join
        )
    if Counter(map(_in_any_order, ours)) == Counter(map(_in_any_order, theirs)):
        return f"The values are right, but the columns should come in this order: {', '.join(expected.columns)}."
    if fault := _wrong_values(ours, theirs, expected.columns, has_join):
        return fault
    parts = [f"It has {_count(missing.total(), 'row')} missing, such as {_some(missing)}."] if missing else []
    parts += [f"It has {_count(extra.total(), 'row')} too many, such as {_some(extra)}."] if extra else []
    return " ".join([f"Yours has {_count(len(ours), 'row')}, and should have {len(theirs):,}.", *parts])


def _wrong_values(ours: Sequence[Row], theirs: Sequence[Row], columns: Sequence[str], has_join: bool) -> str:
    """Where the rows are about the right things, and one column differs."""
    for place in reversed(range(len(columns))):
        found, wanted = (
            {row[:place] + row[place + 1 :] if len(theirs) > 1 else (): row[place] for row in rows}
            for rows in (ours, theirs)
        )
        wrong = [key for key in wanted if key in found and found[key] != wanted[key]]
        if len(found) < len(ours) or len(wanted) < len(theirs) or not wanted.keys() <= found.keys() or not wrong:
            continue
        given, right = found[wrong[0]], wanted[wrong[0]]
        message = f"Column {place + 1} ({columns[place]}) is wrong"
        message += f" for {_row(wrong[0])}" * bool(wrong[0]) + f": {displayed(given)}, not {displayed(right)}."
        pairs = [(found[key], wanted[key]) for key in wrong]
        if has_join and all(isinstance(a, int) and isinstance(b, int) and a >= 2 * b > 0 for a, b in pairs):
            message += " It is too large many times over, as when a join multiplies rows before they are counted."
        elif isinstance(right, float) and given in [round(right, digits) for digits in range(6)]:
            message += " Do not round it."
        return message + f" There are also {_count(len(ours) - len(theirs), 'row')} too many." * (
            len(ours) > len(theirs)
        )
    return ""


def _in_any_order(row: Row) -> tuple[str, ...]:
    return tuple(sorted(map(repr, row)))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _row(row: Row) -> str:
    return "(" + ", ".join("NULL" if value is None else displayed(value)[:60] for value in row) + ")"


def _some(rows: Iterable[Row]) -> str:
    return " and ".join(_row(row) for row, _ in zip(rows, range(2), strict=False))
