"""Questions about several variables at once: their joint posterior and most probable states."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from ..model import TooLargeError
from ..model.arrays import Floats
from ..model.limits import MAX_PARENTS, check_cells
from ..model.wording import counted
from .arithmetic import LOGARITHMS, MAXIMA, PLAIN, TRUSTED, Arithmetic
from .exact import Solver, ZeroProbability, check_budget, log_evidence
from .factors import Findings, Part, log_scale
from .plan import Plan


def joint_posterior(
    solver: Solver, findings: Findings, targets: Sequence[int]
) -> tuple[Floats, float]:
    """A table with an axis for each target, and the logarithm of the evidence's probability."""
    factors = solver.factors
    shape = [factors.structure.sizes[variable] for variable in targets]
    _check_joint_size(shape)
    part = factors.part(findings, targets, uncut=targets)
    plan = factors.structure.plan(part.scopes, targets)

    def totals(arithmetic: Arithmetic) -> Floats:
        numbers = (factors.cut(v, findings, part.fixed, arithmetic) for v in part.members)
        return solver.contraction(plan, numbers, arithmetic).total()

    table, scale = totals(PLAIN), 0.0
    if table.sum() <= TRUSTED:
        logarithms = totals(LOGARITHMS)
        if (scale := float(logarithms.max())) == -math.inf:
            raise ZeroProbability
        table = np.exp(logarithms - scale)
    total = float(table.sum())
    return (table / total).reshape(shape), log_evidence(math.log(total) + scale, findings)


def _check_joint_size(shape: Sequence[int]) -> None:
    subject = f"the joint table of {counted(len(shape), 'variable')}"
    check_cells(subject, shape)
    if len(shape) > MAX_PARENTS:
        raise TooLargeError(f"{subject} has too many axes; the limit is {MAX_PARENTS}")


def most_probable_states(
    solver: Solver, findings: Findings, targets: Sequence[int]
) -> tuple[dict[int, int], float]:
    """The targets' best states, and the logarithm of their probability with the evidence.

    Sums and maxima cannot change places. So each connected group of the other variables is
    summed out first, into a factor over only the targets that it touches.
    """
    factors, structure = solver.factors, solver.factors.structure
    part = factors.part(findings, targets)
    numbers = [factors.cut(v, findings, part.fixed, LOGARITHMS) for v in part.members]
    groups = _groups(part, set(targets))
    inner = [
        Plan(structure.sizes, [part.scopes[f] for f in group], border) for group, border in groups
    ]
    grouped = {factor for group, _ in groups for factor in group}
    loose = [factor for factor in range(len(numbers)) if factor not in grouped]
    outer = structure.plan([*(part.scopes[f] for f in loose), *(plan.keep for plan in inner)])
    check_budget(outer.bytes + max((plan.bytes for plan in inner), default=0), solver.budget)

    summed = [
        solver.contraction(plan, [numbers[factor] for factor in group], LOGARITHMS).total()
        for plan, (group, _) in zip(inner, groups, strict=True)
    ]
    contraction = solver.contraction(outer, [*(numbers[f] for f in loose), *summed], MAXIMA)
    if (best := float(contraction.total()[0])) == -math.inf:
        raise ZeroProbability
    traced = contraction.trace(1, lambda terms: terms.argmax(axis=1))
    states = {v: int(traced[v][0]) if v in traced else part.fixed.get(v, 0) for v in targets}
    return states, best + log_scale(findings)


def _groups(part: Part, targets: Collection[int]) -> list[tuple[list[int], list[int]]]:
    """The sets of factors that variables other than targets connect, each with its targets."""
    holders: dict[int, list[int]] = {}
    for factor, scope in enumerate(part.scopes):
        for variable in scope:
            if variable not in targets:
                holders.setdefault(variable, []).append(factor)
    groups = []
    while holders:
        _, pending = holders.popitem()
        group = set()
        while pending:
            group.add(factor := pending.pop())
            for variable in part.scopes[factor]:
                pending += holders.pop(variable, ())
        border = {v for factor in group for v in part.scopes[factor] if v in targets}
        groups.append((sorted(group), sorted(border)))
    return groups
