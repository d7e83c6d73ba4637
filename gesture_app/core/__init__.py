"""Types, errors, settings and folders that every other package shares."""
