"""Exact and approximate answers."""
