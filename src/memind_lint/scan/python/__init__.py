"""The Python scanner. Code is parsed with `ast`, and its values are worked out on demand, never by running it."""
