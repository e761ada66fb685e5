"""The questions that `query` answers. Each is a function from a `Request` to a `Report`."""
