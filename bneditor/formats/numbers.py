"""Numbers to and from text, exactly and in bulk."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

import numpy as np

from ..model import Deterministic, ModelError
from ..model.arrays import Floats
from ..model.diagram import Point
from ..model.validation import LineOfRow
from ..model.wording import counted, quoted
from .sheet import Entry, Fill

# Text is split a piece at a time, since a list of words is many times the size of its numbers.
_PIECE = 2**20
# Likewise, this many numbers are spelled at a time, and about as many remembered.
_BATCH = 2**18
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
    # Large tables mostly repeat a few numbers, and a look-up is twice as fast as a conversion.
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


def child_fastest(text: str, line: int | None) -> Fill:
    """A flat table in our own order: the first parent slowest, and the child fastest."""

    def fill(entry: Entry, shape: tuple[int, ...]) -> Floats:
        entry.line_of_row = lines_of_rows(text, shape[-1], line)
        return exactly(text, (math.prod(shape),), f"the table of {entry.name}", line).reshape(shape)

    return fill


def child_slowest(text: str, line: int | None) -> Fill:
    def fill(entry: Entry, shape: tuple[int, ...]) -> Floats:
        values = exactly(text, (math.prod(shape),), f"the table of {entry.name}", line)
        return values.reshape(shape[-1], -1).T.reshape(shape)

    return fill


def first_parent_fastest(text: str, line: int | None) -> Fill:
    """The child fastest, as usual, but the parents the other way round."""

    def fill(entry: Entry, shape: tuple[int, ...]) -> Floats:
        values = exactly(text, (math.prod(shape),), f"the table of {entry.name}", line)
        return parents_reversed(values, shape)

    return fill


def parents_reversed(values: Floats, shape: tuple[int, ...]) -> Floats:
    *parents, child = range(len(shape))
    axes = (*reversed(parents), child)
    return values.reshape([shape[axis] for axis in axes]).transpose(axes)


def without_brackets(text: str) -> str:
    return text.replace("(", " ").replace(")", " ").replace(",", " ")


def deterministic(
    results: Sequence[str], index_of: Callable[[str], int | None], line: int | None
) -> Fill:
    """A table that is given as the resulting state of each row."""

    def fill(entry: Entry, shape: tuple[int, ...]) -> Floats:
        rows = math.prod(shape[:-1])
        if len(results) != rows:
            given = counted(len(results), "resulting state")
            raise ModelError(f"{entry.name} has {given}, but needs {rows:,}", line=line)
        indices = {word: index_of(word) for word in dict.fromkeys(results)}
        for word, index in indices.items():
            if index is None:
                raise ModelError(
                    f"{entry.name} has no state {quoted(word)} to result in", line=line
                )
        table = np.zeros((rows, shape[-1]))
        table[np.arange(rows), np.array([indices[word] for word in results])] = 1
        entry.definition = Deterministic()
        return table.reshape(shape)

    return fill


def resulting_states(entry: Entry) -> list[str]:
    return [entry.states[index] for index in entry.table.argmax(axis=-1).ravel().tolist()]


def edges_of(bounds: Sequence[tuple[float, float]] | None) -> list[float] | None:
    """The n + 1 edges of n intervals, if each begins where the one before it ends."""
    if not bounds or all(low == high for low, high in bounds):
        return None
    joined = all(before[1] == after[0] for before, after in pairwise(bounds))
    return [bounds[0][0], *(high for _, high in bounds)] if joined else None


def intervals(edges: Sequence[float]) -> tuple[tuple[float, float], ...]:
    return tuple((min(pair), max(pair)) for pair in pairwise(edges))


def point(text: str) -> Point | None:
    """`(x, y)` or `(x y)`; None for anything else."""
    pair = _PAIR.fullmatch(text)
    x, y = (number(pair[1]), number(pair[2])) if pair else (None, None)
    return None if x is None or y is None or not math.isfinite(x + y) else (x, y)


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
        if table.size < _SAMPLE:
            return self._each_row(table, separator)
        rows = table.reshape(-1, table.shape[-1])
        step = max(1, _BATCH // rows.shape[1])
        batches = (rows[start : start + step] for start in range(0, len(rows), step))
        return chain.from_iterable(self._many_rows(batch, separator) for batch in batches)

    def _many_rows(self, table: Floats, separator: str) -> Iterator[str]:
        if len(self) > _BATCH:
            self.clear()
        # Large tables repeat whole rows too, which are told apart by their bytes.
        rows = table.ravel().view(f"V{table.itemsize * table.shape[-1]}").tolist()
        distinct = dict.fromkeys(rows)
        once = np.frombuffer(b"".join(distinct)).reshape(len(distinct), -1)
        texts = dict(zip(distinct, self._each_row(once, separator), strict=True))
        return map(texts.__getitem__, rows)

    def _each_row(self, table: Floats, separator: str) -> Iterator[str]:
        words = map(self.__getitem__, table.ravel().tolist())
        return map(separator.join, zip(*[words] * table.shape[-1], strict=False))


def nested(rows: Iterable[str], sizes: Sequence[int]) -> Iterator[str]:
    """Rows in parentheses, and in a further pair for each of the axes that they run through."""
    blocks = [math.prod(sizes[axis:]) for axis in range(len(sizes) + 1)]
    opened = len(blocks)
    for done, row in enumerate(rows, 1):
        closed = sum(done % block == 0 for block in blocks)
        yield ("(" * opened).rjust(len(blocks)) + row + ")" * closed
        opened = closed
