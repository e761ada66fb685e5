"""Measures of a drawing with straight arcs, worked out pair by pair and apart from the layout."""

from collections.abc import Mapping, Sequence

import numpy as np

from bneditor.layout.sizes import node_sizes
from bneditor.model import Network

Arcs = Sequence[tuple[str, str]]
# Centres or sizes, by name.
Pairs = Mapping[str, tuple[float, float]]


def centres_of(network: Network) -> Pairs:
    return {name: network.style(name).position for name in network}


def _segments(arcs: Arcs, centres: Pairs) -> np.ndarray:
    ends = np.array([[centres[parent], centres[child]] for parent, child in arcs], dtype=float)
    return ends.reshape(-1, 2, 2).transpose(1, 0, 2)


def crossings(arcs: Arcs, centres: Pairs) -> int:
    """Pairs of arcs that each have their ends on opposite sides of the other."""
    start, end = _segments(arcs, centres)

    def side(points: np.ndarray) -> np.ndarray:
        along, to = (end - start)[:, None], points[None] - start[:, None]
        return along[..., 0] * to[..., 1] - along[..., 1] * to[..., 0]

    straddles = side(start) * side(end) < 0
    return int((straddles & straddles.T).sum()) // 2


def overlaps(centres: Pairs, sizes: Pairs) -> int:
    at, size = np.array(list(centres.values())), np.array([sizes[name] for name in centres])
    near = (2 * np.abs(at[:, None] - at) < size[:, None] + size).all(axis=2)
    return int(np.triu(near, 1).sum())


def arcs_through_nodes(arcs: Arcs, centres: Pairs, sizes: Pairs) -> int:
    """Pairs of an arc and a node, other than its ends, whose box it enters."""
    start, end = _segments(arcs, centres)
    at, half = np.array(list(centres.values())), np.array([sizes[name] for name in centres]) / 2
    step = np.where(np.abs(end - start) < 1e-9, 1e-9, end - start)[:, None]
    times = np.stack([(at + side * half - start[:, None]) / step for side in (-1, 1)])
    enters, leaves = times.min(axis=0).max(axis=2), times.max(axis=0).min(axis=2)
    return int((np.maximum(enters, 0) < np.minimum(leaves, 1)).sum()) - 2 * len(arcs)


def faults(network: Network) -> tuple[int, int, int]:
    """Overlaps, crossings and arcs through nodes."""
    arcs, centres, sizes = network.arcs, centres_of(network), node_sizes(network)
    return (
        overlaps(centres, sizes),
        crossings(arcs, centres),
        arcs_through_nodes(arcs, centres, sizes),
    )
