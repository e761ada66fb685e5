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
from .sequences import learn_sequences, sequence_template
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
    "learn_sequences",
    "learn_structure",
    "predict",
    "score",
    "sequence_template",
    "write_evaluation_plots",
    "write_predictions",
]
