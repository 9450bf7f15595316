"""The kinds of input that a run checks: documents, code, earlier versions and recordings."""
