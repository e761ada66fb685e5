"""Networks whose numbers do not matter."""

import random

from tests.networks import build


def from_arcs(text):
    """From words such as `a>b` for an arc, or `a` for a variable alone."""
    parents = {}
    for word in text.split():
        *before, child = word.split(">")
        for name in (*before, child):
            parents.setdefault(name, [])
        parents[child] += before
    return build({n: (["yes", "no"], p, [0.5] * 2 ** (len(p) + 1)) for n, p in parents.items()})


def random_graph(size, seed):
    chance, words = random.Random(seed), []
    for child in range(size):
        parents = chance.sample(range(child), min(child, chance.randint(0, 3)))
        words += [f"n{child}", *(f"n{parent}>n{child}" for parent in parents)]
    chance.shuffle(words)
    return from_arcs(" ".join(words))


ASIA = from_arcs(
    "asia>tub smoke>lung smoke>bronc lung>either tub>either either>xray bronc>dysp either>dysp"
)
