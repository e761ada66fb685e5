"""The grid that edits a node's table."""
