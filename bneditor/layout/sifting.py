"""Counts what straight arcs run into, and moves nodes one at a time to where they run into less.

A node's box is stood for by its two diagonals, so that an arc through a node and an arc across
another are both crossings of segments, with different weights.
"""

import bisect
from collections.abc import Iterable

import numpy as np

from ..model.arrays import Flags, Floats
from .rows import Rows

# The costs of an arc through a node and of one pixel sideways, where a crossing costs 1.
THROUGH_NODE = 1.0
SIDEWAYS = 1 / 2000
MARGIN = 8.0
MOST_PLACES = 1000
EPSILON = 1e-3


class Sifter:
    """Segments are `x = x[anchor] + offset + slope * (y - top)` from `top` to `bottom`."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.y = y = rows.levels()
        nodes = np.arange(len(y))
        self._half_width = wide = np.array(rows.width) / 2 + MARGIN
        self._half_height = high = np.array(rows.height) / 2
        parents, children = rows.arcs.T
        self._arcs = len(parents)
        self._upper = np.concatenate([parents, nodes, nodes])
        self._lower = np.concatenate([children, nodes, nodes])
        self._offset = np.concatenate([np.zeros(self._arcs), wide, -wide])
        self._top = np.concatenate([y[parents], y - high, y - high])
        self._bottom = np.concatenate([y[children], y + high, y + high])
        self._weight = np.where(self._offset == 0, 1.0, THROUGH_NODE / 2)
        self._bands: dict[tuple[float, float], _Band] = {}
        self._x = np.array(rows.x)

    def _band(self, start: float, end: float) -> "_Band":
        if (start, end) not in self._bands:
            self._bands[start, end] = _Band(self, start, end)
        return self._bands[start, end]

    def faults(self) -> float:
        """Crossings and arcs through nodes, weighted."""
        x, total = np.array(self.rows.x), 0.0
        parents, children = self.rows.arcs.T
        spans: dict[tuple[float, float], list[int]] = {}
        for arc, span in enumerate(zip(self.y[parents], self.y[children], strict=True)):
            spans.setdefault(span, []).append(arc)
        for span, arcs in spans.items():
            band = self._band(*span)
            start, end = parents[arcs, None], children[arcs, None]
            low, high = band.shadows(x, x[start])
            hit = (low < x[end]) & (x[end] < high) & band.apart(start) & band.apart(end)
            # A crossing is met from both of its arcs.
            total += float((hit * np.where(band.is_arc, 0.5, band.weight)).sum())
        return total

    def sift(self, nodes: Iterable[int], *, push: bool) -> None:
        """Move each node to its best place in its row: anywhere, or only where there is room."""
        self._x = np.array(self.rows.x)
        for node in nodes:
            places = self._places(node, push)
            cost = self._cost(node, places)
            best, here = int(np.argmin(cost)), int(np.searchsorted(places, self._x[node]))
            if cost[best] < cost[here] - EPSILON:
                self._move(node, float(places[best]))

    def _places(self, node: int, push: bool) -> Floats:
        rows, x = self.rows, self._x
        others = np.array([o for o in rows.rows[rows.layer[node]] if o != node], dtype=np.intp)
        near = x[[node, *rows.neighbours[node]]]
        reach = 4 * rows.width[node]
        low, high = near.min() - reach, near.max() + reach
        places = np.arange(low, high, max(10.0, (high - low) / MOST_PLACES))
        if not push and len(others):
            room = self._half_width[others] - MARGIN + rows.separation(node, node)
            room -= rows.width[node] / 2
            after = np.searchsorted(x[others], places)
            free = places >= np.append(-np.inf, x[others] + room)[after]
            places = places[free & (places <= np.append(x[others] - room, np.inf)[after])]
        return np.sort(np.append(places, x[node]))

    def _cost(self, node: int, places: Floats) -> Floats:
        x, level = self._x, self.y[node]
        neighbours = self.rows.neighbours[node]
        lows, highs, weights = [], [], []
        for other in neighbours:
            band = self._band(self.y[other], level)
            low, high = band.shadows(x, x[other])
            lows.append(low)
            highs.append(high)
            weights.append(band.weight * (band.apart(node) & band.apart(other) & ~band.at_end))
        half = self._half_height[node]
        band = self._band(level - half, level + half)
        first, last = band.ends(x)
        lows.append(np.minimum(first, last) - self._half_width[node])
        highs.append(np.maximum(first, last) + self._half_width[node])
        weights.append(THROUGH_NODE * (band.apart(node) & band.is_through))
        weight, size = np.concatenate(weights), len(places) + 1
        steps = np.bincount(np.searchsorted(places, np.concatenate(lows)), weight, size)
        steps -= np.bincount(np.searchsorted(places, np.concatenate(highs)), weight, size)
        away = np.abs(places - x[neighbours].sum() / len(neighbours))
        cost: Floats = np.cumsum(steps[:-1]) + SIDEWAYS * len(neighbours) * away
        return cost

    def _move(self, node: int, place: float) -> None:
        """Put a node down, pushing others in its row aside."""
        rows, x = self.rows, self.rows.x
        row = rows.rows[rows.layer[node]]
        row.remove(node)
        index = bisect.bisect(row, place, key=x.__getitem__)
        row.insert(index, node)
        x[node] = place
        for way, others in ((1, row[index + 1 :]), (-1, row[:index][::-1])):
            last = node
            for other in others:
                least = x[last] + way * rows.separation(last, other)
                if way * (x[other] - least) >= 0:
                    break
                self._x[other] = x[other] = least
                last = other
        self._x[node] = place


class _Band:
    """The parts of the segments that lie between two heights, looking from `start` to `end`."""

    def __init__(self, sifter: Sifter, start: float, end: float) -> None:
        low, high = min(start, end), max(start, end)
        chosen = np.flatnonzero((sifter._top < high) & (sifter._bottom > low))
        top, bottom = sifter._top[chosen], sifter._bottom[chosen]
        self._upper, self._lower = sifter._upper[chosen], sifter._lower[chosen]
        self.weight = sifter._weight[chosen]
        self.is_arc = chosen < sifter._arcs
        self.is_through = self.is_arc & (top <= low) & (bottom >= high)
        self.at_end = ~self.is_arc & (sifter.y[self._upper] == end)
        heights = np.clip([top, bottom], low + EPSILON, high - EPSILON)
        self._along = (heights - top) / (bottom - top)
        self._offset = sifter._offset[chosen] * (1 - 2 * self._along)
        self._stretch = (end - start) / (heights - start)

    def apart(self, node: object) -> Flags:
        apart: Flags = (self._upper != node) & (self._lower != node)
        return apart

    def ends(self, x: Floats) -> Floats:
        upper = x[self._upper]
        ends: Floats = upper + (x[self._lower] - upper) * self._along + self._offset
        return ends

    def shadows(self, x: Floats, source: Floats | float) -> tuple[Floats, Floats]:
        """Where, at the far height, each segment hides a light at `source` on the near one."""
        first, last = self.ends(x)
        first = source + (first - source) * self._stretch[0]
        last = source + (last - source) * self._stretch[1]
        return np.minimum(first, last), np.maximum(first, last)
