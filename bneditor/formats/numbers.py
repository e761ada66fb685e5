"""Numbers to and from text, exactly and in bulk."""

import math
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..model import ModelError
from ..model.arrays import Floats
from ..model.diagram import Point
from ..model.wording import counted, quoted
from .sheet import Entry, Fill

# Text is split a piece at a time, since a list of words is many times the size of its numbers.
_PIECE = 2**20
_SPACE = re.compile(r"\s")
_WORD = re.compile(r"\S+")
_PAIR = re.compile(r"\s*+\(?\s*+([^\s,()]++)[\s,]++([^\s,()]++)\s*+\)?\s*+")


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while space := _SPACE.search(text, start + _PIECE):
        yield text[start : space.start()]
        start = space.start()
    yield text[start:]


def floats(text: str, most: int) -> Floats:
    """Numbers between white space, stopping soon after `most`. Raises ValueError."""
    if "_" in text:  # Python would read 1_0 as 10
        raise ValueError(text[:20])
    if len(text) <= _PIECE:
        return np.array(text.split(), dtype=np.float64)
    parts = []
    for piece in _pieces(text):
        parts.append(np.array(piece.split(), dtype=np.float64))
        if (most := most - parts[-1].size) < 0:
            break
    return np.concatenate(parts)


def number(word: str) -> float | None:
    try:
        return None if "_" in word else float(word)
    except ValueError:
        return None


def _line_of_word(text: str, index: int, first_line: int | None) -> int | None:
    word = next(islice(_WORD.finditer(text), index, None), None)
    return first_line and first_line + text.count("\n", 0, word.start() if word else 0)


def exactly(text: str, counts: tuple[int, ...], place: str, line: int | None) -> Floats:
    """The numbers of `place`, which begins on `line` and may have any one of `counts` of them."""
    try:
        values = floats(text, counts[0])
    except ValueError:
        wrong = next(word for word in _WORD.finditer(text) if number(word[0]) is None)
        hint = "; write decimals with a point" if re.fullmatch(r"\d+,\d+", wrong[0]) else ""
        raise ModelError(
            f"{place} holds {quoted(wrong[0])}, which is not a number{hint}",
            line=line and line + text.count("\n", 0, wrong.start()),
        ) from None
    if values.size not in counts:
        partly = "at least " if values.size > counts[0] and len(text) > _PIECE else ""
        raise ModelError(
            f"{place} has {partly}{counted(values.size, 'number')}, but needs {counts[0]:,}",
            line=line,
        )
    return values


def child_fastest(text: str, line: int | None) -> Fill:
    """A flat table in our own order: the first parent slowest, and the child fastest."""

    def fill(entry: Entry, shape: tuple[int, ...]) -> Floats:
        entry.line_of_row = lambda row: _line_of_word(text, row * shape[-1], line)
        return exactly(text, (math.prod(shape),), f"the table of {entry.name}", line).reshape(shape)

    return fill


def child_slowest(text: str, line: int | None) -> Fill:
    def fill(entry: Entry, shape: tuple[int, ...]) -> Floats:
        values = exactly(text, (math.prod(shape),), f"the table of {entry.name}", line)
        return values.reshape(shape[-1], -1).T.reshape(shape)

    return fill


def without_brackets(text: str) -> str:
    return text.replace("(", " ").replace(")", " ").replace(",", " ")


def choosing(indices: list[int], shape: tuple[int, ...]) -> Floats:
    """The table whose rows each put everything on one state."""
    table = np.zeros((len(indices), shape[-1]))
    table[np.arange(len(indices)), indices] = 1
    return table.reshape(shape)


def point(text: str) -> Point | None:
    """`(x, y)` or `(x y)`; None for anything else."""
    pair = _PAIR.fullmatch(text)
    x, y = (number(pair[1]), number(pair[2])) if pair else (None, None)
    return None if x is None or y is None or not math.isfinite(x + y) else (x, y)


def short(value: float) -> str:
    """The shortest text that reads back as the same number, without a needless `.0`."""
    return repr(float(value) + 0.0).removesuffix(".0")


def pixels(position: Point) -> tuple[int, int]:
    """For formats whose coordinates are 32-bit integers."""
    x, y = (round(max(-1e9, min(1e9, value))) for value in position)
    return x, y


class Speller(dict[float, str]):
    """Writes the tables of one file, formatting each distinct number once."""

    def __missing__(self, value: float) -> str:
        text = self[value] = repr(value + 0.0)
        return text

    def rows(self, table: Floats, separator: str = " ") -> Iterator[str]:
        words = map(self.__getitem__, table.ravel().tolist())
        return map(separator.join, zip(*[words] * table.shape[-1], strict=False))

    def nested(self, table: Floats, separator: str) -> Iterator[str]:
        """A row a line, in one pair of parentheses for each axis."""
        blocks = [math.prod(table.shape[axis:-1]) for axis in range(table.ndim)]
        opened = table.ndim
        for done, row in enumerate(self.rows(table, separator), 1):
            closed = sum(done % block == 0 for block in blocks)
            yield ("(" * opened).rjust(table.ndim) + row + ")" * closed
            opened = closed
