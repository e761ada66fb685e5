"""Templates, plates, sequences, priors and error bars in the window."""
