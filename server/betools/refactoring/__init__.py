"""Renames and moves that follow a project's imports. `unit.py` says how to add a language."""
