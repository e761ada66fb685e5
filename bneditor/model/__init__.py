"""The network as a value, with its diagram, evidence and errors."""

from . import edits
from .builder import NetworkBuilder
from .definitions import Deterministic, NoisyMax
from .diagram import ArcNote, Caption, Diagram, NodeStyle
from .errors import (
    ArgumentError,
    BNError,
    BNWarning,
    CycleError,
    DataError,
    EvidenceError,
    FileError,
    ImpossibleEvidenceError,
    LossWarning,
    ModelError,
    RepairWarning,
    RowSumError,
    TooLargeError,
    UnknownNameError,
)
from .evidence import Evidence, Excluded, Finding, Intervention, Likelihood
from .graph import ancestors, descendants, markov_blanket, to_networkx, topological_order
from .network import Network
from .node import Counts, Node, PlateCopy, Property
from .plates import Plate, plates_of
from .progress import Step

__all__ = [
    "ArcNote",
    "ArgumentError",
    "BNError",
    "BNWarning",
    "Caption",
    "Counts",
    "CycleError",
    "DataError",
    "Deterministic",
    "Diagram",
    "Evidence",
    "EvidenceError",
    "Excluded",
    "FileError",
    "Finding",
    "ImpossibleEvidenceError",
    "Intervention",
    "Likelihood",
    "LossWarning",
    "ModelError",
    "Network",
    "NetworkBuilder",
    "Node",
    "NodeStyle",
    "NoisyMax",
    "Plate",
    "PlateCopy",
    "Property",
    "RepairWarning",
    "RowSumError",
    "Step",
    "TooLargeError",
    "UnknownNameError",
    "ancestors",
    "descendants",
    "edits",
    "markov_blanket",
    "plates_of",
    "to_networkx",
    "topological_order",
]
