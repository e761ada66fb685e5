"""Tables of cases: reading them, and matching their columns and values with a network."""

from .binning import Binning
from .preview import ColumnMatch, ValueMatch, add_unmatched_states, preview_cases
from .reading import read_cases
from .table import Cases
from .variables import variables_from
from .writing import write_cases

__all__ = [
    "Binning",
    "Cases",
    "ColumnMatch",
    "ValueMatch",
    "add_unmatched_states",
    "preview_cases",
    "read_cases",
    "variables_from",
    "write_cases",
]
