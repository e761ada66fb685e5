"""Placing nodes in layers."""
