"""Describes results and errors, as fields and as text."""
