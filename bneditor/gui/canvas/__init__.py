"""The canvas: a picture holds the items, painters draw it, and gestures edit the document."""
