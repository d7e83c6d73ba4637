"""Data sets, recipes, evaluation and reports."""
