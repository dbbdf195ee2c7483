"""Syntax patterns: code with variables such as `$X`, matched as a tree.

`parsing` and `matching` run a grammar, and so belong in the worker. `rewriting` needs only their results.
"""
