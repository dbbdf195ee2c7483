"""Reads the files of a release from a folder or a host. Judges none of them."""
