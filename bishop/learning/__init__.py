"""Prepositions learned from examples, as decision trees over spatial primitives (Fox's method)."""
