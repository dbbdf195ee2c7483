"""Parses the three patch formats, and places their hunks on a document. Nothing here touches a file."""
