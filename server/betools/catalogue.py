"""The tools that the front ends offer, in the order in which they list them.

A server imports every tool's module to list it. So those modules import the edit path and the history
inside their functions, which saves a third of the launch.
"""

from importlib import import_module

from betools.calls.declaration import DECLARED, Tool

TOOL_NAMES = (
    "read",
    "find",
    "edit",
    "replace",
    "insert",
    "delete",
    "write",
    "batch",
    "replace-all",
    "patch",
    "refactor",
    "outline",
    "func-range",
    "tag-range",
    "balance",
    "insert-chip",
    "trx",
)


def tool_named(name: str) -> Tool:
    """Import that tool's module and no other, since start-up is most of a CLI call."""
    if name not in DECLARED:
        import_module(f"betools.tools.{name.replace('-', '_')}")
    return DECLARED[name]


def load_edit_path() -> None:
    """Import now what the first edit would have to."""
    import_module("betools.editing")
