"""The canvas: items paint, gestures edit, and the view passes events between them."""
