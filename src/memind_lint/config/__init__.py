"""Settings and profiles: finding them, reading them, and merging a profile with its overrides."""
