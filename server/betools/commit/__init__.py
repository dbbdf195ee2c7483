"""Writes a change to all its files or to none, and settles one that was cut short."""
