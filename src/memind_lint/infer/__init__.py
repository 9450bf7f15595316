"""Sets a project up: finds what there is to check, and drafts a profile from what an API already does."""
