"""What a picture is drawn from, and the look that all pictures share."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from matplotlib import font_manager

from phrasebase.output.table import is_number
from phrasebase.result import Result

# From Okabe and Ito's palette, whose colours stay apart with any colour blindness.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#999999"
OTHER_SCRIPTS = re.compile(
    "Noto Sans( CJK SC| JP| SC| KR| Devanagari| Arabic| Thai| Bengali| Tamil)|Arial Unicode MS|Microsoft YaHei"
    "|Yu Gothic|Malgun Gothic|Nirmala UI|Hiragino Sans"
)


@dataclass(frozen=True)
class Subject:
    result: Result
    title: str
    value: str | None = None  # The column to draw, where the query says.
    options: Mapping[str, Any] = field(default_factory=dict)
    # Runs this query, or another, with the same options and some changes.
    ask: Callable[..., Result] = field(default=lambda *_, **__: Result((), [], ""))

    def numeric_columns(self) -> list[str]:
        return [name for name in self.result.columns if any(map(is_number, self.result[name]))]

    def labels(self, columns: Sequence[str]) -> list[str]:
        return [label(*values) for values in zip(*(self.result[name] for name in columns), strict=True)]


def label(*values: object) -> str:
    text = " · ".join("(none)" if value is None else " ".join(str(value).split()) for value in values)
    return text if len(text) <= 50 else text[:49] + "…"


def title(name: str, options: Mapping[str, object]) -> str:
    given = [
        key.replace("_", " ") + f": {value}" * (value is not True) for key, value in options.items() if key != "top"
    ]
    return textwrap.fill(name.capitalize() + f" ({'; '.join(given)})" * bool(given), 95, max_lines=3)


def style() -> dict[Any, Any]:
    installed = sorted(filter(OTHER_SCRIPTS.fullmatch, font_manager.get_font_names()))
    return {
        "figure.figsize": (7.5, 4.5),
        "font.family": ["DejaVu Sans", *installed],
        "font.size": 9,
        "text.parse_math": False,  # Dollar signs in a corpus are no formulas.
        "text.usetex": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "axes.formatter.limits": (-7, 10),
        "legend.frameon": False,
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
    }


def logarithmic(axis: Any) -> None:
    """Plain numbers at the ticks, where the default would be powers written as formulas."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    low, high = axis.get_data_interval()
    axis.set_minor_formatter(lambda value, _: f"{value:,.10g}" if high < 30 * low and f"{value:e}"[0] in "25" else "")
