"""Comparing networks, following them through time, and how sure their numbers are."""

from .difference import Difference, MarginalShift, compare
from .dirichlet import RowPosterior, row_posterior
from .intervals import Intervals, posterior_intervals
from .sequences import SequencePosterior, sequence_evidence, sequence_posterior
from .table_difference import RowChange, TableDifference

__all__ = [
    "Difference",
    "Intervals",
    "MarginalShift",
    "RowChange",
    "RowPosterior",
    "SequencePosterior",
    "TableDifference",
    "compare",
    "posterior_intervals",
    "row_posterior",
    "sequence_evidence",
    "sequence_posterior",
]
