"""Tables of cases, as coded columns."""
