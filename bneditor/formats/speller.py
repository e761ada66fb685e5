"""Tables as text, exactly and in bulk."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from ..model.arrays import Floats

# This many numbers are spelled at a time, and about as many remembered, to bound the memory.
_BATCH = 2**18
# In a table of fewer cells, looking for repeated rows costs more than it saves.
_FEW_CELLS = 200


class Speller(dict[float, str]):
    """Writes the tables of one file, formatting each distinct number once."""

    def __missing__(self, value: float) -> str:
        text = self[value] = repr(value + 0.0)
        return text

    def rows(self, table: Floats, separator: str = " ") -> Iterator[str]:
        if table.size < _FEW_CELLS:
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
