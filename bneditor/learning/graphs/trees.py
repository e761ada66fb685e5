"""The tree of highest likelihood (Chow and Liu 1968), alone or given a class (TAN)."""

from itertools import combinations

import numpy as np

from ...model.arrays import Flags, Floats
from ...model.limits import MAX_TABLE_CELLS
from ...model.progress import Progress, Step, silent
from ..counting import Sample, count
from ..criteria import n_log_n
from .constraints import Constraints


def dependence(counts: Floats) -> float:
    """Cases × the mutual information of the last two axes, given the first."""
    whole = n_log_n(counts).sum() + n_log_n(counts.sum(axis=(1, 2))).sum()
    return float(whole - n_log_n(counts.sum(axis=1)).sum() - n_log_n(counts.sum(axis=2)).sum())


def tree(
    sample: Sample,
    constraints: Constraints,
    *,
    given: int | None = None,
    root: int | None = None,
    progress: Progress = silent,
) -> Flags:
    """The required arcs and a tree over all variables but `given`.

    Each pair is judged on the cases that have both.
    """
    sizes, condition = constraints.sizes, [] if given is None else [given]
    members = [variable for variable in range(len(sizes)) if variable != given]
    weights = np.full((len(sizes), len(sizes)), -np.inf)
    complete, strata = sample.complete, 1 if given is None else sizes[given]
    for one, other in combinations(members, 2):
        if other == one + 1:
            progress(Step("Comparing variables", one, len(sizes)))
        if strata * sizes[one] * sizes[other] <= MAX_TABLE_CELLS:
            family = [*condition, one, other]
            counts = count(sample, family, [sizes[v] for v in family], complete=complete)
            found = dependence(counts.reshape(strata, sizes[one], sizes[other]))
            # Rounded, so that ties are broken by order and not by the last digits.
            weights[one, other] = weights[other, one] = round(found / sample.total, 10)
    weights[~constraints.allowed] = -np.inf

    required = constraints.required.copy()
    required[condition] = False
    if required[:, members].any() or (weights != weights.T).any():
        return constraints.graph_with(_arborescence(weights, required, members))
    return constraints.graph_with(_spanning_forest(weights, members, root))


def _spanning_forest(
    weights: Floats, members: list[int], root: int | None
) -> list[tuple[int, int]]:
    """Prim's algorithm, with the arcs leading away from the root."""
    waiting = sorted(members, key=lambda member: member != root)
    best, source = np.full(len(weights), -np.inf), np.zeros(len(weights), int)
    arcs = []
    while waiting:
        chosen = waiting.pop(int(best[waiting].argmax()))
        if best[chosen] > -np.inf:
            arcs.append((int(source[chosen]), chosen))
        source[weights[chosen] > best] = chosen
        best = np.maximum(best, weights[chosen])
    return arcs


def _arborescence(weights: Floats, required: Flags, members: list[int]) -> list[tuple[int, int]]:
    """Edmonds' algorithm, for when the direction of an arc matters."""
    import networkx as nx

    # Weights are at most log(states), so the bonus outweighs all the others together.
    bonus = 100.0 * len(members)
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_weighted_edges_from(
        (parent, child, 1e-9 + weights[parent, child] + bonus * required[parent, child])
        for parent in members
        for child in members
        if weights[parent, child] > -np.inf
    )
    return sorted(nx.maximum_branching(graph).edges)
