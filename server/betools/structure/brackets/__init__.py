"""Finds brackets, tags and quotes, and pairs them."""
