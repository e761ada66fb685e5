"""PC-stable (Colombo and Maathuis 2014), with G-tests of conditional independence."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.special import chdtrc

from ...model.arrays import Flags, Floats
from ...model.progress import Progress, Step, silent
from ..counting import Sample, count
from .constraints import Constraints, pairs
from .equivalence import extension, orient, propagate
from .scorer import MAX_SEARCH_CELLS
from .trees import dependence

# The number of tests grows as the number of neighbours to this power.
MOST_CONDITIONS = 4


def g_test(counts: Floats) -> float:
    """The p-value of the last two axes being independent, given the first.

    Empty rows and columns of each stratum add no degrees of freedom.
    """
    rows, columns = counts.any(axis=2).sum(axis=1), counts.any(axis=1).sum(axis=1)
    freedom = (np.maximum(rows - 1, 0) * np.maximum(columns - 1, 0)).sum()
    return float(chdtrc(freedom, max(0.0, 2 * dependence(counts)))) if freedom else 1.0


class _Tests:
    """Each test uses the cases that have all of its variables."""

    def __init__(self, sample: Sample, sizes: Sequence[int]) -> None:
        self._sample, self._sizes, self._complete = sample, sizes, sample.complete
        # A test with more cells than cases has no power, and would cut any edge.
        self._most_cells = min(sample.total, MAX_SEARCH_CELLS)
        self._known: dict[tuple[int, ...], float] = {}
        self.strength = np.zeros((len(sizes), len(sizes)))

    def p_value(self, one: int, other: int, given: Sequence[int]) -> float:
        family = (*sorted(given), *sorted((one, other)))
        if family not in self._known:
            shape = [self._sizes[variable] for variable in family]
            if math.prod(shape) > (self._most_cells if given else MAX_SEARCH_CELLS):
                return 0.0 if given else 1.0
            counts = count(self._sample, family, shape, complete=self._complete)
            counts = counts.reshape(-1, *shape[-2:])
            self._known[family] = g_test(counts)
            if not given:
                self.strength[one, other] = self.strength[other, one] = dependence(counts)
        return self._known[family]

    def conditions(self, edges: Flags, a: int, b: int, size: int) -> Iterator[tuple[int, ...]]:
        """Sets of neighbours of either variable, those most tied to both first."""
        closeness = np.minimum(self.strength[a], self.strength[b])
        for side in (a, b):
            others = [v for v in np.flatnonzero(edges[side]).tolist() if v not in (a, b)]
            yield from combinations(sorted(others, key=lambda v: -closeness[v]), size)


def pc_stable(
    sample: Sample, constraints: Constraints, significance: float, progress: Progress = silent
) -> tuple[Flags, Flags]:
    """A DAG, and those of its arcs that the tests left undirected."""
    tests = _Tests(sample, constraints.sizes)
    edges, separators = _skeleton(tests, constraints, significance, progress)
    graph = edges & constraints.allowed & ~constraints.required.T
    _break_cycles(graph, constraints, tests.strength)
    for one, middle, other in _colliders(tests, edges, separators, significance):
        if graph[one, middle] and graph[other, middle]:
            orient(graph, one, middle)
            orient(graph, other, middle)
    propagate(graph)
    strongest_first = sorted(pairs(extension(graph)), key=lambda arc: -tests.strength[arc])
    arcs = constraints.graph_with(strongest_first)
    return arcs, arcs & graph.T


def _skeleton(
    tests: _Tests, constraints: Constraints, significance: float, progress: Progress
) -> tuple[Flags, dict[tuple[int, int], int]]:
    """The edges that no test cut, and the size of the set that cut each of the others."""
    edges = constraints.allowed | constraints.allowed.T
    required = constraints.required | constraints.required.T
    separators = {}
    for size in range(MOST_CONDITIONS + 1):
        # Neighbours are frozen for each size, so the order of the variables does not matter.
        frozen = edges.copy()
        candidates = pairs(np.triu(frozen & ~required))
        for done, (a, b) in enumerate(candidates):
            progress(Step(f"Testing independence given {size}", done, len(candidates)))
            conditions = tests.conditions(frozen, a, b, size) if size else [()]
            if any(tests.p_value(a, b, given) > significance for given in conditions):
                edges[a, b] = edges[b, a] = False
                separators[a, b] = size
    return edges, separators


def _colliders(
    tests: _Tests, edges: Flags, separators: dict[tuple[int, int], int], significance: float
) -> list[tuple[int, int, int]]:
    """Unshielded triples whose middle is not in the set that best separates their ends.

    The surest come first. Taking the highest p-value (Ramsey 2016), not the first set that was
    found, keeps the directions from depending on the order of the variables.
    """
    found = []
    for (a, b), size in separators.items():
        middles = np.flatnonzero(edges[a] & edges[b]).tolist()
        if not middles:
            continue
        sizes = range(min(max(size, 1) + 1, MOST_CONDITIONS) + 1)
        sets = (given for k in sizes for given in tests.conditions(edges, a, b, k))
        p_value, best = max(((tests.p_value(a, b, s), s) for s in sets), key=lambda t: t[0])
        if p_value > significance:
            found += [(-p_value, a, middle, b) for middle in middles if middle not in best]
    return [(a, middle, b) for _, a, middle, b in sorted(found)]


def _break_cycles(graph: Flags, constraints: Constraints, strength: Floats) -> None:
    """Forbidden directions can force a cycle; its weakest arc gives way."""
    forced = graph & ~graph.T
    kept = constraints.graph_with(sorted(pairs(forced), key=lambda arc: -strength[arc]))
    graph &= ~forced | kept
