"""Comparing networks, and explaining their answers."""
