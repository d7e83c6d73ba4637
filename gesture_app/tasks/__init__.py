"""Frames in, findings out, with their state over time."""
