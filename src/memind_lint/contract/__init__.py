"""The contract that an API is held to: a profile's data, and the judgements that documents and code share."""
