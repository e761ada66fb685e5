"""Comparing networks, and explaining their answers."""

from .difference import Difference, compare

__all__ = ["Difference", "compare"]
