"""JSONPath as Spectral reads it."""
