"""Cases drawn from networks, and brute-force answers about them."""

import numpy as np

from bneditor.cases import Cases
from bneditor.learning.counting import families
from bneditor.model import topological_order


def drawn(network, size, seed=0):
    """Codes, variables by cases."""
    rng, codes = np.random.default_rng(seed), np.zeros((len(network), size), np.int8)
    family_of = dict(zip(network.names, families(network), strict=True))
    for name in topological_order(network):
        *parents, child = family_of[name]
        below = network[name].table.cumsum(axis=-1)[..., :-1][tuple(codes[parents])]
        codes[child] = (below < rng.random((size, 1))).sum(axis=-1)
    return codes


def with_gaps(codes, share, seed=1):
    gaps = np.random.default_rng(seed).random(codes.shape) < share
    return np.where(gaps, np.int8(-1), codes)


def cases_of(network, codes, *, weights=None, without=()):
    kept = [index for index, name in enumerate(network) if name not in without]
    nodes = [network.nodes[index] for index in kept]
    names, states = [node.name for node in nodes], [node.states for node in nodes]
    return Cases.from_codes(names, states, codes[kept], weights=weights)
