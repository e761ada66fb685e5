"""Model files in seven formats: one module for each, and what they share."""

from .reading import read
from .saving import write

__all__ = ["read", "write"]
