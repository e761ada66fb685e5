"""Greedy climbing by adding, dropping and reversing arcs, and perturb-and-climb on top of it."""

import copy
from collections.abc import Iterator

import numpy as np

from ...model.arrays import Flags
from ...model.progress import Progress, Step, silent
from .constraints import Constraints, pairs
from .scorer import Parents, Scorer, parents_in

# Gains that differ by less than this share of the score are equal but for rounding.
ROUNDING = 1e-12


class Climber:
    """A graph, with the gain of every change to it."""

    def __init__(
        self, scorer: Scorer, constraints: Constraints, arcs: Flags, progress: Progress = silent
    ) -> None:
        self._scorer, self._rules = scorer, constraints
        self._free = constraints.allowed & ~constraints.required
        size = len(arcs)
        self.arcs = np.zeros_like(arcs)
        self.parents: list[Parents] = [()] * size
        self._scores = np.zeros(size)
        # [parent, child]: the gain of adding that arc if it is absent, or of dropping it.
        self._gains = np.zeros((size, size))
        for child in range(size):
            progress(Step("Scoring arcs", child, size))
            self._set(child, parents_in(arcs, child))
        self.margin = ROUNDING * max(1.0, abs(self.score))

    @property
    def score(self) -> float:
        return float(self._scores.sum())

    def copy(self) -> "Climber":
        twin = copy.copy(self)
        twin.arcs, twin.parents = self.arcs.copy(), self.parents.copy()
        twin._scores, twin._gains = self._scores.copy(), self._gains.copy()
        return twin

    def climb(self, progress: Progress = silent) -> None:
        """Make the best change until none helps."""
        steps = 0
        while move := self._best_move():
            reverse, parent, child = move
            self._toggle(parent, child)
            if reverse:
                self._toggle(child, parent)
            steps += 1
            progress(Step("Climbing", steps))

    def perturb(self, rng: np.random.Generator) -> None:
        """Move to an equivalent graph, then damage the neighbourhood of one variable."""
        arcs = pairs(self.arcs & self._free)
        if not arcs:
            return
        for index in rng.integers(len(arcs), size=len(arcs)).tolist():
            parent, child = arcs[index]
            covered = {*self.parents[parent], parent} == set(self.parents[child])
            if covered and self._may_reverse(parent, child):
                self._toggle(parent, child)
                self._toggle(child, parent)
                arcs[index] = child, parent
        centre = arcs[rng.integers(len(arcs))][rng.integers(2)]
        kind = rng.integers(3)
        near = {centre}
        if kind == 0:
            near.update(v for arc in arcs if centre in arc for v in arc)
        damaged = [arc for arc in arcs if not near.isdisjoint(arc)]
        if kind:
            # Put the variable before all its neighbours, or after them.
            damaged = [arc for arc in damaged if arc[kind - 1] == centre] or damaged
        for child in {child for _, child in damaged}:
            self._set(child, tuple(p for p in self.parents[child] if (p, child) not in damaged))
        for parent, child in damaged if kind else ():
            if self._gains[child, parent] > 0 and not self._ancestors()[child] >> parent & 1:
                self._toggle(child, parent)

    def _may_reverse(self, parent: int, child: int) -> bool:
        return bool(self._gains[parent, child] + self._gains[child, parent] > -np.inf)

    def _toggle(self, parent: int, child: int) -> None:
        self._set(child, tuple(sorted({parent}.symmetric_difference(self.parents[child]))))

    def _set(self, child: int, parents: Parents) -> None:
        self.parents[child] = parents
        self.arcs[:, child] = False
        self.arcs[list(parents), child] = True
        self._scores[child], gains = self._scorer.family(child, parents)
        free = self._free[:, child]
        if len(parents) >= self._rules.max_parents:
            free = free & self.arcs[:, child]
        self._gains[:, child] = np.where(free, gains, -np.inf)

    def _best_move(self) -> tuple[bool, int, int] | None:
        """(whether to reverse, parent, child). Of equal moves, the first in that order is taken."""
        ancestors = self._ancestors()
        equal: list[tuple[bool, int, int]] = []
        best = -np.inf
        for gain, reverse, parent, child in self._improvements():
            if gain < best - self.margin:
                break
            if reverse:
                cycle = any(ancestors[other] >> parent & 1 for other in self.parents[child])
            else:
                cycle = bool(ancestors[parent] >> child & 1)
            if not cycle:
                best = max(best, gain)
                equal.append((reverse, parent, child))
        return min(equal, default=None)

    def _improvements(self) -> Iterator[tuple[float, bool, int, int]]:
        """The moves that gain something, best first, whether or not they close a cycle."""
        size = len(self.arcs)
        reversals = np.where(self.arcs, self._gains + self._gains.T, -np.inf)
        gains = np.concatenate([self._gains, reversals]).ravel()
        helpful = (gains > self.margin).nonzero()[0]
        for move in helpful[np.argsort(-gains[helpful])]:
            row, child = divmod(int(move), size)
            yield gains[move], row >= size, row % size, child

    def _ancestors(self) -> list[int]:
        """For each variable, a bit for each of its ancestors."""
        found = [-1] * len(self.parents)
        stack = list(range(len(found)))
        while stack:
            child, bits = stack[-1], 0
            for parent in self.parents[child]:
                if found[parent] < 0:
                    stack.append(parent)
                    break
                bits |= found[parent] | 1 << parent
            else:
                found[stack.pop()] = bits
        return found


def climb(
    scorer: Scorer,
    constraints: Constraints,
    start: Flags,
    rounds: int,
    rng: np.random.Generator,
    progress: Progress = silent,
) -> Flags:
    """One greedy climb, then `rounds` of perturbing the best graph and climbing again."""
    best = Climber(scorer, constraints, start, progress)
    best.climb(progress)
    for done in range(rounds):
        progress(Step("Searching", done, rounds))
        rival = best.copy()
        rival.perturb(rng)
        rival.climb()
        if rival.score >= best.score - best.margin:
            best = rival
    return best.arcs
