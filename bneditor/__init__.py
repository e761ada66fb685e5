"""Edit, convert, learn and query discrete Bayesian networks."""

__version__ = "0.1.0"
