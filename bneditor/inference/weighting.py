"""Likelihood weighting: cases drawn from parents to children, weighted by the findings."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..model import EvidenceError
from ..model.arrays import Floats
from ..model.progress import Progress, Step
from .arithmetic import LOGARITHMS, logarithm
from .exact import log_evidence
from .factors import Factors, Findings

CODES_AT_ONCE = 2**24
# Below this effective sample size, an estimate is shown with a warning not to trust it.
FEW_SAMPLES = 100


def thresholds(rows: Floats) -> Floats:
    """For each state but the last, and each row of weights: the share up to and with that state.

    A uniform number below 1 reaches as many of a row's thresholds as the state that it draws,
    which is never one of weight 0.
    """
    running = rows.cumsum(axis=1)
    totals = running[:, -1:]
    shares: Floats = running[:, :-1] / np.where(totals > 0, totals, 1)
    return shares.T


def scaled_rows(logarithms: Floats) -> tuple[Floats, Floats]:
    """Rows whose largest entry is 1 or that are all 0, and the logarithm of what was taken out."""
    tops = logarithms.max(axis=1, initial=-1e300)
    return np.exp(logarithms - tops[:, None]), tops


class ForwardSampler:
    """Draws some variables given their parents. `most` bounds the logarithm of a case's weight."""

    def __init__(self, factors: Factors, findings: Findings, variables: Iterable[int]) -> None:
        self._structure = factors.structure
        self._draws: list[tuple[int, Sequence[int], Floats, Floats | None]] = []
        self.most = 0.0
        chosen = set(variables)
        for variable in (v for v in self._structure.parents_first if v in chosen):
            parents, size = self._structure.families[variable][:-1], self._structure.sizes[variable]
            weights = findings.get(variable)
            rows, log_weights = factors.tables[variable].reshape(-1, size), None
            if weights is not None and weights.imposed:
                rows, parents = np.array([weights.values]), ()
            elif weights is not None:
                weighted = factors.weighted(variable, weights, LOGARITHMS)
                rows, tops = scaled_rows(weighted.reshape(-1, size))
                log_weights = logarithm(rows.sum(axis=1)) + tops
                self.most += float(log_weights.max())
            self._draws.append((variable, parents, thresholds(rows).copy(), log_weights))

    def blank_codes(self, count: int) -> NDArray[np.signedinteger]:
        """Room for the cases: (variables, count), in the smallest type that also holds -1."""
        sizes = self._structure.sizes
        return np.zeros((len(sizes), count), np.min_scalar_type(-max(sizes, default=1) - 1))

    def fill(self, codes: NDArray[np.signedinteger], rng: np.random.Generator) -> Floats:
        """Write the drawn states into `codes`, and give the logarithm of each case's weight."""
        count = codes.shape[1]
        total = np.zeros(count)
        for variable, parents, limits, log_weights in self._draws:
            row = np.zeros(count if parents else 1, np.intp)
            for parent in parents:
                row *= self._structure.sizes[parent]
                row += codes[parent]
            uniform, states = rng.random(count), codes[variable]
            states[:] = 0
            for limit in limits:
                states += uniform >= limit.take(row)
            if log_weights is not None:
                total += log_weights.take(row)
        return total


@dataclass(frozen=True)
class Estimate:
    marginals: dict[int, Floats]
    standard_errors: dict[int, Floats]
    log_evidence: float
    effective_sample_size: float


def estimate(
    factors: Factors,
    findings: Findings,
    targets: Sequence[int],
    samples: int,
    seed: int,
    progress: Progress,
) -> Estimate:
    sizes = factors.structure.sizes
    sampler = ForwardSampler(factors, findings, factors.ancestry([*findings, *targets], findings))
    rng = np.random.default_rng(seed)
    at_once = max(1000, CODES_AT_ONCE // max(len(sizes), 512))
    # Sums of the weights and of their squares, over all cases and by state, as multiples of `top`.
    top = -math.inf
    overall = np.zeros((2, 1))
    sums = {variable: np.zeros((2, sizes[variable])) for variable in targets}
    for done in range(0, samples, at_once):
        progress(Step("Sampling", done, samples))
        codes = sampler.blank_codes(min(at_once, samples - done))
        log_weights = sampler.fill(codes, rng)
        if (highest := max(top, float(log_weights.max()))) == -math.inf:
            continue
        shrink, top = math.exp(top - highest) ** np.array([[1], [2]]), highest
        weights = np.exp(log_weights - top)
        powers = weights, weights**2
        overall = overall * shrink + np.sum(powers, axis=1, keepdims=True)
        for variable, so_far in sums.items():
            states = codes[variable].astype(np.intp)
            so_far *= shrink
            so_far += [np.bincount(states, power, sizes[variable]) for power in powers]
    if top == -math.inf:
        raise EvidenceError(
            f"the network is too large for an exact answer, and none of {samples:,} samples agreed "
            "with the evidence: it is impossible, or too rare to sample"
        )
    total, squares = overall.ravel().tolist()
    marginals = {variable: first / first.sum() for variable, (first, _) in sums.items()}
    # The variance of a ratio of sums, to first order: Σ w² (indicator − p)² / (Σ w)².
    errors = {
        v: np.sqrt(sums[v][1] * (1 - p) ** 2 + (sums[v][1].sum() - sums[v][1]) * p**2) / total
        for v, p in marginals.items()
    }
    log_mean = top + math.log(total / samples)
    return Estimate(marginals, errors, log_evidence(log_mean, findings), total**2 / squares)
