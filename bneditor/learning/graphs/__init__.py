"""Searches for a graph, on coded cases.

Variables are numbered, and a graph is a square array of flags: `arcs[parent, child]`.
"""
