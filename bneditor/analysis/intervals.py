"""Error bars on posteriors: the same question, asked of tables drawn from their counts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..inference.arithmetic import LOGARITHMS, PLAIN, TRUSTED, Arithmetic
from ..inference.contraction import Contraction
from ..inference.engine import Engine, solver_of
from ..inference.exact import check_budget
from ..model import BNError, Evidence, Network, Node
from ..model.arguments import check_whole, checked
from ..model.arrays import Flags, Floats
from ..model.progress import Progress, Step, silent
from ..model.wording import listed
from .dirichlet import check_level, draw_rows

DEFAULT_DRAWS = 1000
# Draws are solved together, in chunks of about this size.
CHUNK_BYTES = 2**26
SECONDS_PER_CELL = 2e-8
SECONDS_PER_DRAWN_CELL = 4e-8


@dataclass(frozen=True, eq=False)
class Intervals:
    """`low` and `high` bound each target's posterior, state by state, in `level` of the `draws`.

    Of the tables that bear on the answer, those of `exact` have no counts, and those of
    `partly_exact` lack them in some rows; such rows are the same in every draw. In those of
    `no_prior`, a state has a count of 0, so no draw gives it any probability.
    """

    low: Mapping[str, Floats]
    high: Mapping[str, Floats]
    level: float
    draws: int
    exact: tuple[str, ...]
    partly_exact: tuple[str, ...]
    no_prior: tuple[str, ...]

    @property
    def notes(self) -> list[str]:
        """What the intervals leave out, in sentences."""
        return [
            f"{text}: {listed(names)}"
            for text, names in (
                ("Tables with no counts, taken as exact", self.exact),
                ("Tables with some rows that have no counts, taken as exact", self.partly_exact),
                ("Tables with a count of 0 and no prior, taken as impossible", self.no_prior),
            )
            if names
        ]


@checked
def posterior_intervals(
    engine: Engine,
    evidence: Evidence | None = None,
    targets: Iterable[str] | None = None,
    *,
    level: float = 0.95,
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
    progress: Progress = silent,
) -> Intervals:
    """How far each posterior could be off for want of cases, as a central credible interval.

    Each row with counts is drawn from its Dirichlet posterior, a tied table once for all who
    share it, and each drawn network is solved exactly. Counts from EM are taken as if observed.
    """
    check_level(level)
    check_whole(draws, 2, "the number of draws")
    check_whole(seed, 0, "the seed")
    question = _Question(engine, evidence, targets)
    check_budget(question.plan.bytes + 8 * draws * question.width, engine.memory_budget)
    engine.query(evidence, (), approximate=False)  # names the findings that conflict, if any do
    rng, found = np.random.default_rng(seed), np.empty((question.width, draws))
    at_once = max(1, min(CHUNK_BYTES, engine.memory_budget // 2) // question.plan.bytes)
    for start in range(0, draws, at_once):
        progress(Step("Drawing tables", start, draws))
        found[:, start : start + at_once] = question.answers(min(at_once, draws - start), rng)
    possible = ~np.isnan(found).any(axis=0)
    if possible.sum() < 2:
        raise BNError("the counts make this evidence impossible, so there are no intervals")
    found = found if possible.all() else found[:, possible]
    ends = np.quantile(found, [(1 - level) / 2, (1 + level) / 2], axis=1, overwrite_input=True)
    low, high = (question.by_name(end) for end in ends)
    counted = {node.name: _counted_rows(node) for node in question.used}
    return Intervals(
        low,
        high,
        level,
        int(possible.sum()),
        exact=tuple(name for name, rows in counted.items() if not rows.any()),
        partly_exact=tuple(name for name, rows in counted.items() if rows.any() and not rows.all()),
        no_prior=tuple(n.name for n in question.used if not _totals(n)[counted[n.name]].all()),
    )


def has_counts(network: Network) -> bool:
    return any(node.counts is not None for node in network.nodes)


def seconds_per_draw(
    engine: Engine, evidence: Evidence | None = None, targets: Iterable[str] | None = None
) -> float:
    """A prediction, for deciding whether to give intervals that nobody has asked for."""
    question = _Question(engine, evidence, targets)
    drawn = {node.tie or node.id: node.table.size for node in question.used if node.counts}
    cells = sum(question.plan.tree.cells)
    return SECONDS_PER_CELL * cells + SECONDS_PER_DRAWN_CELL * sum(drawn.values())


class _Question:
    """The part of a network that the targets and the evidence descend from."""

    def __init__(
        self, engine: Engine, evidence: Evidence | None, targets: Iterable[str] | None
    ) -> None:
        self.factors = factors = solver_of(engine).factors
        self.nodes, structure = engine.network.nodes, factors.structure
        self.findings = factors.findings(evidence)
        self.targets = factors.numbers(engine.network if targets is None else targets)
        if not self.targets:
            raise BNError("intervals need a variable to answer for")
        part = factors.part(self.findings, self.targets, uncut=self.findings)
        self.members: Sequence[int] = part.members
        whole = list(part.scopes) == list(structure.families)
        self.plan = structure.whole if whole else structure.plan(part.scopes)
        self.width = sum(structure.sizes[target] for target in self.targets)
        imposed = {variable for variable, weights in self.findings.items() if weights.imposed}
        self.used = [self.nodes[member] for member in self.members if member not in imposed]

    def by_name(self, flat: Floats) -> dict[str, Floats]:
        nodes = [self.nodes[target] for target in self.targets]
        parts = np.split(flat, np.cumsum([len(node.states) for node in nodes])[:-1])
        return {node.name: part for node, part in zip(nodes, parts, strict=True)}

    def answers(self, draws: int, rng: np.random.Generator) -> Floats:
        """The targets' states end to end, by draws. NaN where the evidence is impossible."""
        tables: dict[str | int, Floats] = {}
        for node in self.used:
            if (key := node.tie or node.id) not in tables:
                tables[key] = _drawn(node, draws, rng)
        arithmetic, contraction = PLAIN, self._loaded(tables, PLAIN)
        if contraction.total().min() <= TRUSTED:
            arithmetic, contraction = LOGARITHMS, self._loaded(tables, LOGARITHMS)
        factor_of = {member: factor for factor, member in enumerate(self.members)}
        wanted = {factor_of[target]: len(self.nodes[target].states) for target in self.targets}
        found = {}
        with np.errstate(all="ignore"):
            seed = arithmetic.over(arithmetic.lift(np.ones(1)), contraction.total())
            for factor, share in contraction.shares(seed, wanted):
                by_state = share.reshape(-1, wanted[factor], share.shape[-1]).sum(axis=0)
                found[factor] = by_state / by_state.sum(axis=0)
        return np.vstack([np.broadcast_to(found[f], (size, draws)) for f, size in wanted.items()])

    def _loaded(self, tables: Mapping[str | int, Floats], arithmetic: Arithmetic) -> Contraction:
        contraction = Contraction(self.plan, arithmetic, cases=True)
        lifted = {key: arithmetic.lift(table) for key, table in tables.items()}
        for factor, member in enumerate(self.members):
            node, weights = self.nodes[member], self.findings.get(member)
            if weights is None:
                numbers = lifted[node.tie or node.id]
            else:
                numbers = arithmetic.lift(np.array(weights.values)[:, None] / max(weights.values))
                if not weights.imposed:
                    numbers = arithmetic.times(lifted[node.tie or node.id], numbers)
            contraction.set_factor(factor, numbers)
        return contraction


def _totals(node: Node) -> Floats:
    if node.counts is None:
        return np.zeros(node.rows.shape)
    return (node.counts.cases + node.counts.prior).reshape(node.rows.shape)


def _counted_rows(node: Node) -> Flags:
    return np.asarray(_totals(node).any(axis=1))


def _drawn(node: Node, draws: int, rng: np.random.Generator) -> Floats:
    """Rows by states by draws, where a table without counts has one draw for all."""
    counted = _counted_rows(node)
    rows: Floats = (node.rows / node.rows.sum(axis=1, keepdims=True))[..., None]
    if counted.any():
        rows = np.repeat(rows, draws, axis=-1)
        rows[counted] = np.moveaxis(draw_rows(_totals(node)[counted], draws, rng), 0, -1)
    return rows
