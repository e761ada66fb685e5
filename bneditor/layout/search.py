"""Finds a layered drawing of a connected graph in which straight arcs run into little."""

import random
from collections.abc import Sequence

from ..model.diagram import Point
from .layers import Graph
from .rows import Rows
from .sifting import Sifter
from .sizes import Size

# Counting crossings takes quadratic time, so graphs with more arcs are only swept.
MOST_ARCS_COUNTED = 4000


def layered_drawing(graph: Graph, sizes: Sequence[Size], effort: float) -> list[Point]:
    """Centres for the nodes. `effort` is about the number of passes over the graph to spend."""
    if len(graph) == 1:
        return [(0.0, 0.0)]
    rows, chance = Rows(graph, sizes), random.Random(0)
    _start(rows, None)
    if len(rows.arcs) > MOST_ARCS_COUNTED:
        return list(zip(rows.x, rows.levels().tolist(), strict=True))
    tried = [(Sifter(rows).faults(), list(rows.x))]
    for _ in range(int(effort / 2)):
        if tried[-1][0] == 0:
            break
        _start(rows, chance)
        tried.append((Sifter(rows).faults(), list(rows.x)))
    tried.sort(key=lambda t: t[0])
    results = []
    k = max(1, int(effort / 12))
    for faults, x in tried[:k]:
        rows.move_to(x)
        s = Sifter(rows)
        if faults:
            for _ in range(min(5, int(effort / 2))):
                s.sift(range(len(graph)), push=True)
                rows.relax(2)
            s = Sifter(rows)
            s.sift(range(len(graph)), push=False)
        results.append((s.faults(), list(zip(rows.x, s.y.tolist(), strict=True))))
        if not faults:
            break
    return min(results, key=lambda t: t[0])[1]


def _start(rows: Rows, chance: random.Random | None) -> None:
    rows.start_from(_depth_first(rows, chance))
    rows.untangle(2)
    rows.relax(4, reorder=True)


def _depth_first(rows: Rows, chance: random.Random | None) -> list[int]:
    """When a walk along arcs in either direction reaches each node; a tree has no crossings so."""
    reached: dict[int, int] = {}
    stack = [int(chance.random() * len(rows.x)) if chance else 0]
    while stack:
        node = stack.pop()
        if node not in reached:
            reached[node] = len(reached)
            others = rows.neighbours[node][::-1]
            stack += sorted(others, key=lambda _: chance.random()) if chance else others
    return [reached[node] for node in range(len(reached))]
