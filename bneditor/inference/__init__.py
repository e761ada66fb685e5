"""Exact and approximate inference, sampling, and the analyses that explain an answer."""

from .answers import Answer, Explanation, JointPosterior
from .engine import Engine

__all__ = ["Answer", "Engine", "Explanation", "JointPosterior"]
