"""Numbers and points from text, exactly and in bulk."""

import math
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from ..model import ModelError
from ..model.arrays import Floats
from ..model.diagram import Point
from ..model.validation import LineOfRow
from ..model.wording import counted, quoted

# Text is split a piece at a time, since a list of words is many times the size of its numbers.
_PIECE = 2**20
_SAMPLE = 200
_FEW_LETTERS = 600
_SPACE = re.compile(r"\s")
_WORD = re.compile(r"\S+")
_PAIR = re.compile(r"\s*+\(?\s*+([^\s,()]++)[\s,]++([^\s,()]++)\s*+\)?\s*+")


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while space := _SPACE.search(text, start + _PIECE):
        line_end = text.find("\n", space.start(), space.start() + _PIECE)
        yield text[start : (start := max(line_end, space.start()))]
    yield text[start:]


class _Values(dict[str, float]):
    def __missing__(self, word: str) -> float:
        value = self[word] = float(word)
        return value


def _converted(words: list[str]) -> Floats:
    # Large tables mostly repeat a few numbers, and a look-up is faster than a conversion.
    if len(words) > _SAMPLE / 4 and len(set(sample := words[:_SAMPLE])) < len(sample) / 3:
        return np.fromiter(map(_Values().__getitem__, words), np.float64, len(words))
    return np.array(words, dtype=np.float64)


def _converted_by_line(text: str) -> Floats:
    """Tables are mostly written a row to a line, and large ones repeat whole rows."""
    if len(text) > _FEW_LETTERS:
        lines = text.strip().split("\n")
        places = {line: place for place, line in enumerate(dict.fromkeys(lines))}
        if len(places) < len(lines) * 0.8:
            rows = [line.split() for line in places]
            if len(set(map(len, rows))) == 1:
                once = _converted(list(chain.from_iterable(rows))).reshape(len(rows), -1)
                return once.take(list(map(places.__getitem__, lines)), axis=0).ravel()
    return _converted(text.split())


def floats(text: str, most: int) -> Floats:
    """Numbers between white space, stopping soon after `most`. Raises ValueError."""
    if "_" in text:  # Python would read 1_0 as 10
        raise ValueError(text[:20])
    if len(text) <= _PIECE:
        return _converted_by_line(text)
    parts = []
    for piece in _pieces(text):
        parts.append(_converted_by_line(piece))
        if (most := most - parts[-1].size) < 0:
            break
    return np.concatenate(parts)


def number(word: str) -> float | None:
    try:
        return None if "_" in word else float(word)
    except ValueError:
        return None


def lines_of_rows(text: str, size: int, first_line: int | None) -> LineOfRow:
    def line_of(row: int) -> int | None:
        word = next(islice(_WORD.finditer(text), row * size, None), None)
        return first_line and first_line + text.count("\n", 0, word.start() if word else 0)

    return line_of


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


def without_brackets(text: str) -> str:
    return text.replace("(", " ").replace(")", " ").replace(",", " ")


def point(text: str) -> Point | None:
    """`(x, y)` or `(x y)`; None for anything else."""
    pair = _PAIR.fullmatch(text)
    x, y = (number(pair[1]), number(pair[2])) if pair else (None, None)
    return None if x is None or y is None or not math.isfinite(x + y) else (x, y)


def pixels(position: Point) -> tuple[int, int]:
    """For formats whose coordinates are 32-bit integers."""
    x, y = (round(max(-1e9, min(1e9, value))) for value in position)
    return x, y
