"""Random evidence, networks that are hard in one way each, and answers from the full joint."""

import numpy as np
from hypothesis import strategies as st

from bneditor.model import Excluded, Intervention, Likelihood
from tests.networks import build, networks


@st.composite
def questions(draw, **options):
    """A network, evidence of every kind, and at least one target."""
    network = draw(networks(**{"max_size": 7, **options}))
    names = st.sampled_from(network.names)
    evidence = {}
    for name in draw(st.lists(names, unique=True, max_size=4)):
        states = network[name].states
        state = st.sampled_from(states)
        weights = st.tuples(*[st.sampled_from([0.3, 0, 1, 2.5])] * len(states)).filter(any)
        kinds = [state, state.map(Intervention), weights.map(Likelihood)]
        evidence[name] = draw(st.one_of(kinds + [state.map(Excluded)] * (len(states) > 1)))
    return network, evidence, draw(st.lists(names, unique=True, min_size=1, max_size=3))


def weighted_joint(network, evidence, tables=None):
    """P(every variable, evidence), with an axis for each variable; `tables` replaces some."""
    axis = {name: index for index, name in enumerate(network)}
    operands = []
    for name in network:
        finding, states = evidence.get(name), network[name].states
        if not isinstance(finding, Intervention):
            table = (tables or {}).get(name, network[name].table)
            operands += [table, [axis[v] for v in (*network.parents(name), name)]]
        match finding:
            case str(state) | Intervention(state):
                operands += [np.array([float(s == state) for s in states]), [axis[name]]]
            case Excluded(excluded):
                operands += [np.array([float(s not in excluded) for s in states]), [axis[name]]]
            case Likelihood(weights):
                operands += [np.array(weights), [axis[name]]]
    return np.einsum(*operands, list(axis.values()))


def summed_to(network, joint, names):
    return np.einsum(joint, range(len(network)), [network.names.index(name) for name in names])


def posterior(network, evidence, names, tables=None):
    table = summed_to(network, weighted_joint(network, evidence, tables), names)
    return table / table.sum()


def star(rows):
    """A parent H with a child C0, C1, ... for each table."""
    children = {f"C{i}": (["on", "off"], ["H"], table) for i, table in enumerate(rows)}
    return build({"H": (["h0", "h1"], [], [0.3, 0.7]), **children})


def hidden_chain(length, stay=0.7, seen=(0.9, 0.2)):
    variables = {}
    for t in range(length):
        step = ([f"Z{t - 1}"], [[stay, 1 - stay], [1 - stay, stay]]) if t else ([], [0.5, 0.5])
        variables[f"Z{t}"] = (["rain", "dry"], *step)
        variables[f"X{t}"] = (["yes", "no"], [f"Z{t}"], [[p, 1 - p] for p in seen])
    return build(variables)


def grid(side, states=2, extra=None):
    """Each variable depends on the one above it and the one to its left."""
    rng = np.random.default_rng(side)
    variables = {}
    for row in range(side):
        for column in range(side):
            near = ((row - 1, column), (row, column - 1))
            parents = [f"G{r}_{c}" for r, c in near if min(r, c) >= 0]
            table = rng.dirichlet([1] * states, [states] * len(parents))
            variables[f"G{row}_{column}"] = ([f"s{s}" for s in range(states)], parents, table)
    return build(variables | (extra or {}))
