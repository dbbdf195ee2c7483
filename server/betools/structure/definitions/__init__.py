"""Finds and names functions, classes and the like."""
