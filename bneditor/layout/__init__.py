"""Placing nodes: in layers, clear of each other, or in line."""

from .alignment import align, distribute, snap
from .arrangement import arrange
from .legibility import make_legible

__all__ = ["align", "arrange", "distribute", "make_legible", "snap"]
