"""JavaScript's values, methods and regular expressions, imitated in Python."""
