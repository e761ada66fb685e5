"""Evidence, questions and their answers."""
