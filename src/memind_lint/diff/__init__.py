"""Compares two versions of a document by what travels on the wire."""
