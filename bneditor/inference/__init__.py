"""Exact and approximate inference, sampling, and the analyses that explain an answer."""

from .answers import Answer, Explanation, JointPosterior
from .engine import Engine
from .explanation import FindingImpact, arc_strengths, finding_impacts, rank_observations
from .independence import (
    Dependence,
    Separation,
    d_separation,
    measure_dependence,
    relevant_variables,
)
from .scenarios import ScenarioComparison, compare_scenarios
from .sensitivity import EntrySensitivity, Sensitivity, table_sensitivity
from .structure import ModelCost, MoralGraph, factorisation, model_cost, moral_graph

__all__ = [
    "Answer",
    "Dependence",
    "Engine",
    "EntrySensitivity",
    "Explanation",
    "FindingImpact",
    "JointPosterior",
    "ModelCost",
    "MoralGraph",
    "ScenarioComparison",
    "Sensitivity",
    "Separation",
    "arc_strengths",
    "compare_scenarios",
    "d_separation",
    "factorisation",
    "finding_impacts",
    "measure_dependence",
    "model_cost",
    "moral_graph",
    "rank_observations",
    "relevant_variables",
    "table_sensitivity",
]
