"""The window. Importing this package alone does not load Qt."""
