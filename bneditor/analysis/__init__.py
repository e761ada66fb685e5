"""Comparing networks, following them through time, and how sure their numbers are."""

from .difference import Difference, compare
from .dirichlet import RowPosterior, row_posterior
from .intervals import Intervals, posterior_intervals
from .sequences import SequencePosterior, sequence_evidence, sequence_posterior

__all__ = [
    "Difference",
    "Intervals",
    "RowPosterior",
    "SequencePosterior",
    "compare",
    "posterior_intervals",
    "row_posterior",
    "sequence_evidence",
    "sequence_posterior",
]
