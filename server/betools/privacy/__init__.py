"""Keeps a server away from the files that its user has declared private."""
