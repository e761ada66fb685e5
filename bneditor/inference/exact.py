"""Exact answers about numbered variables: chooses the plan and the arithmetic, and reuses steps."""

import math
from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from ..model import TooLargeError
from ..model.arrays import Floats
from .arithmetic import LOGARITHMS, PLAIN, POSSIBILITIES, TRUSTED, Arithmetic
from .contraction import Contraction, MarginalReader
from .factors import Factors, Findings, Part, log_scale
from .plan import Plan

DEFAULT_MEMORY_BUDGET = 2_000_000_000
# The whole network's plan serves every question if it is this quick, since it is made only once.
QUICK_SECONDS = 0.05
SLOW_SECONDS = 0.5
# Contractions besides the one in use are kept up to this number and total size.
SPARE_COUNT = 3
SPARE_BYTES = 200_000_000


class ZeroProbability(Exception):
    """The findings cannot all hold. Callers find out which conflict."""


def byte_size(count: float) -> str:
    if count >= 1e300:
        return "10^300 bytes or more"
    for unit in ("bytes", "kB", "MB", "GB", "TB", "PB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"10^{math.log10(count) + 18:.0f} bytes"


def check_budget(needed: int, budget: int) -> None:
    if needed > budget:
        raise TooLargeError(
            f"an exact answer needs about {byte_size(needed)} of memory; "
            f"the budget is {byte_size(budget)}"
        )


class _Loaded:
    """A contraction of the whole network or of a part, and what its factors were made from."""

    def __init__(self, plan: Plan, part: Part | None, arithmetic: Arithmetic) -> None:
        self.part = part
        self.contraction = Contraction(plan, arithmetic)
        self._factors: Factors | None = None
        self._findings: Findings = {}
        self._reader: tuple[Sequence[int], MarginalReader] | None = None

    def copy(self) -> "_Loaded":
        twin = copy(self)
        twin.contraction = self.contraction.copy()
        return twin

    def total(self, factors: Factors, findings: Findings) -> float:
        contraction, arithmetic = self.contraction, self.contraction.arithmetic
        stale = self._stale(factors, findings)
        self._factors = None  # until it is true again, in case of an interruption
        if self.part is None:
            for variable in stale:
                numbers = factors.weighted(variable, findings.get(variable), arithmetic)
                contraction.set_factor(variable, numbers)
        else:
            for factor, variable in enumerate(self.part.members):
                if variable in stale:
                    numbers = factors.cut(variable, findings, self.part.fixed, arithmetic)
                    contraction.set_factor(factor, numbers)
        self._factors, self._findings = factors, dict(findings)
        return float(contraction.total()[0])

    def _stale(self, factors: Factors, findings: Findings) -> set[int]:
        if self._factors is None:
            return set(range(len(factors.tables)))
        stale = {variable for variable, _ in findings.items() ^ self._findings.items()}
        if factors is not self._factors:
            pairs = enumerate(zip(factors.tables, self._factors.tables, strict=True))
            stale.update(variable for variable, (new, old) in pairs if new is not old)
        return stale

    def seed(self) -> Floats:
        """One over the total, which turns shares of it into posteriors."""
        arithmetic = self.contraction.arithmetic
        return arithmetic.over(arithmetic.lift(np.ones(1)), self.contraction.total())

    def marginals(self, targets: Sequence[int]) -> dict[int, Floats]:
        plan = self.contraction.plan
        if self._reader is None or self._reader[0] != targets:
            free = [variable for variable in targets if variable in plan.smallest_holder]
            self._reader = targets, MarginalReader(self.contraction, free)
        found = self._reader[1].read(self.contraction, self.seed())
        if len(found) < len(targets):
            fixed = self.part.fixed if self.part else {}
            for variable in set(targets) - found.keys():
                found[variable] = np.zeros(plan.sizes[variable])
                found[variable][fixed.get(variable, 0)] = 1
                found[variable].flags.writeable = False
        return found


class Solver:
    """Each question raises TooLargeError, before allocating, if it would pass the budget."""

    def __init__(self, factors: Factors, budget: int) -> None:
        self.factors = factors
        self.budget = budget
        self._held: list[_Loaded] = []

    @property
    def is_slow(self) -> bool:
        """Whether a pass over the whole network is out of reach, or long enough to be avoided."""
        whole = self.factors.structure.whole
        return whole.bytes > self.budget or whole.seconds > SLOW_SECONDS

    def updated(self, factors: Factors) -> "Solver":
        solver = Solver(factors, self.budget)
        if factors.structure is self.factors.structure:
            solver._held = [loaded.copy() for loaded in self._held]
        return solver

    def marginals(
        self, findings: Findings, targets: Sequence[int]
    ) -> tuple[dict[int, Floats], float]:
        """The posteriors, and the logarithm of the evidence's probability."""
        loaded, log_evidence = self._solved(*self._choose(findings, targets), findings)
        return loaded.marginals(targets), log_evidence

    def families(self, findings: Findings, variables: Sequence[int]) -> dict[int, Floats]:
        """The posterior of each variable with its parents, in the shape of its table."""
        plan, part = self._choose(findings, variables)
        loaded, _ = self._solved(plan, part, findings)
        members = part.members if part else range(len(self.factors.tables))
        fixed = part.fixed if part else {}
        found = {variable: np.zeros(self.factors.tables[variable].shape) for variable in variables}
        wanted = {factor for factor, variable in enumerate(members) if variable in found}
        for factor, share in loaded.contraction.shares(loaded.seed(), wanted):
            family = self.factors.structure.families[members[factor]]
            cells = found[members[factor]][*[fixed.get(v, slice(None)) for v in family], ...]
            cells[...] = share.reshape(cells.shape)
        return found

    def possible(self, findings: Findings) -> bool:
        loaded = self._loaded(*self._choose(findings, ()), POSSIBILITIES)
        return loaded.total(self.factors, findings) > 0

    def contraction(
        self, plan: Plan, numbers: Iterable[Floats], arithmetic: Arithmetic
    ) -> Contraction:
        """One for a single use, within the budget."""
        check_budget(plan.bytes, self.budget)
        self._make_room(plan)
        contraction = Contraction(plan, arithmetic)
        for factor, each in enumerate(numbers):
            contraction.set_factor(factor, each)
        return contraction

    def _choose(self, findings: Findings, targets: Sequence[int]) -> tuple[Plan, Part | None]:
        structure = self.factors.structure
        whole = structure.whole
        fits = whole.bytes <= self.budget
        if fits and (whole.seconds < QUICK_SECONDS or len(targets) == len(structure.sizes)):
            return whole, None
        part = self.factors.part(findings, targets)
        plan = whole if part.scopes == structure.families else structure.plan(part.scopes)
        if fits and (plan.seconds >= whole.seconds or plan.bytes > self.budget):
            return whole, None
        check_budget(min(plan.bytes, whole.bytes), self.budget)
        return plan, part

    def _solved(self, plan: Plan, part: Part | None, findings: Findings) -> tuple[_Loaded, float]:
        loaded = self._loaded(plan, part, PLAIN)
        total = loaded.total(self.factors, findings)
        if total > TRUSTED:
            return loaded, log_evidence(math.log(total), findings)
        del loaded
        if total == 0 and not self.possible(findings):
            raise ZeroProbability
        loaded = self._loaded(plan, part, LOGARITHMS)
        return loaded, log_evidence(loaded.total(self.factors, findings), findings)

    def _loaded(self, plan: Plan, part: Part | None, arithmetic: Arithmetic) -> _Loaded:
        for loaded in self._held:
            held = loaded.contraction
            if held.plan is plan and held.arithmetic is arithmetic and loaded.part == part:
                return loaded
        self._make_room(plan)
        self._held.append(_Loaded(plan, part, arithmetic))
        return self._held[-1]

    def _make_room(self, plan: Plan) -> None:
        held, room = self._held, min(SPARE_BYTES, self.budget - plan.bytes)
        while len(held) > SPARE_COUNT or sum(h.contraction.plan.bytes for h in held) > room:
            del held[0]


def log_evidence(log_total: float, findings: Findings) -> float:
    """From a contraction's total, without the rounding that would make certainty less or more."""
    if all(weights.imposed for weights in findings.values()):
        return 0.0
    return min(log_total, 0.0) + log_scale(findings)
