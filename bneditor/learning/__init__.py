"""Learning tables and arcs from cases, and checking the result."""

from .evaluation import cross_validate, evaluate
from .metrics import Evaluation
from .options import Estimation, Search
from .parameters import learn_parameters
from .plots import write_evaluation_plots
from .prediction import Predictions, predict, write_predictions
from .priors import BDeuPrior, TablePrior, UniformPrior
from .results import Learned
from .scoring import Scores, score
from .structure import learn_structure

__all__ = [
    "BDeuPrior",
    "Estimation",
    "Evaluation",
    "Learned",
    "Predictions",
    "Scores",
    "Search",
    "TablePrior",
    "UniformPrior",
    "cross_validate",
    "evaluate",
    "learn_parameters",
    "learn_structure",
    "predict",
    "score",
    "write_evaluation_plots",
    "write_predictions",
]
