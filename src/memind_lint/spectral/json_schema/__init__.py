"""JSON Schema as Spectral runs and reports it."""
