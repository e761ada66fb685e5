"""Tables and graphs from cases."""
