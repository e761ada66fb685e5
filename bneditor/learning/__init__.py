"""Learning tables and arcs from cases, and checking the result."""

from .evaluation import cross_validate, evaluate
from .metrics import Calibration, Evaluation, Roc
from .options import Estimation, Search
from .parameters import learn_parameters
from .plots import write_evaluation_plots
from .prediction import Predictions, predict, write_predictions
from .priors import BDeuPrior, TablePrior, UniformPrior
from .results import ArcSupport, Learned, TableReport
from .scoring import Scores, score
from .sequences import learn_sequences, sequence_template
from .simulation import sample_cases
from .structure import learn_structure

__all__ = [
    "ArcSupport",
    "BDeuPrior",
    "Calibration",
    "Estimation",
    "Evaluation",
    "Learned",
    "Predictions",
    "Roc",
    "Scores",
    "Search",
    "TablePrior",
    "TableReport",
    "UniformPrior",
    "cross_validate",
    "evaluate",
    "learn_parameters",
    "learn_sequences",
    "learn_structure",
    "predict",
    "sample_cases",
    "score",
    "sequence_template",
    "write_evaluation_plots",
    "write_predictions",
]
