"""Numbers as people write them: with a decimal point or comma, and perhaps in groups of three."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..model.arrays import Floats

_SPACERS = " '’\u00a0\u202f\u2009"


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group}{_SPACERS}]\d{{3}})+|\d+"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+\-−]?(?:{digits})(?:[eE][+-]?\d+)?", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    ".": str.maketrans("−", "-", "," + _SPACERS),
    ",": str.maketrans("−,", "-.", "." + _SPACERS),
}
# So many values with a mark are enough to tell which it is.
TELLING = 2000
_CODE = re.compile(r"0\d")


@dataclass(frozen=True)
class NumberStyle:
    """What a file says about a value such as 1,234, where its own column leaves that open.

    `decimal` is the mark that was given or that other columns show. Failing that a point is a
    decimal point, unless `doubt_point`: files with semicolons come from where it groups digits.
    """

    decimal: str | None = None
    doubt_point: bool = False


def shown_mark(values: Iterable[str]) -> str | None:
    """The decimal mark under which more of the values are numbers, if there is one."""
    marked = list(islice((value for value in values if "." in value or "," in value), TELLING))
    point, comma = (sum(1 for _ in filter(_PATTERNS[m].fullmatch, marked)) for m in ".,")
    return None if point == comma else "." if point > comma else ","


def parse_numbers(values: Sequence[str], style: NumberStyle) -> tuple[Floats, int | None]:
    """Each value as a number or NaN, and the index of one that could be read in two ways."""
    mark = shown_mark(values) or style.decimal
    numbers = np.array([parse_number(value, mark or ".") for value in values], dtype=np.float64)
    if mark is not None:
        return numbers, None
    doubted = (
        index
        for index, value in enumerate(values)
        if ("," in value or (style.doubt_point and "." in value))
        and all(pattern.fullmatch(value) for pattern in _PATTERNS.values())
    )
    return numbers, next(doubted, None)


def parse_number(text: str, mark: str = ".") -> float:
    if mark == "." and text.isascii() and text.replace(".", "", 1).isdigit():  # the usual kind
        number = float(text)
    elif _PATTERNS[mark].fullmatch(text):
        number = float(text.translate(_PLAIN[mark]))
    else:
        return math.nan
    return number if math.isfinite(number) else math.nan


def is_code(text: str, number: float) -> bool:
    """Whether digits are a label, whose leading zeros or length a number would not keep."""
    return _CODE.match(text) is not None or (abs(number) >= 2**53 and text.isdigit())
