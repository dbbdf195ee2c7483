"""Parsing in a second process, because a grammar's C code can loop or crash where no timeout reaches.

The caller's side: parser → questions, checks, errands → supervisor → channel → launch.
The worker's side: entry → service.
"""
