"""The findings that a team has accepted for now, so that only new ones fail."""
