"""The Python scanner. Code is parsed with libcst, and its values are worked out on demand, never by running it."""
