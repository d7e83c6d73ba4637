"""Fetching, caching and running networks."""
