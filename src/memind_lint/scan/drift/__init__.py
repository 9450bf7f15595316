"""Relates code to the documents that describe it."""
