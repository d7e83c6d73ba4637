"""Findings to phrases, the priority queue and the voice."""
