"""The tools that the front ends offer: those that the messages describe, in that order."""

from importlib import import_module

from betools.calls.declaration import DECLARED, Tool
from betools.messages import en

TOOL_NAMES = tuple(key.removeprefix("tool.") for key in en.MESSAGES if key.startswith("tool."))


def tool_named(name: str) -> Tool:
    """Imports only that tool's module, since start-up is most of a CLI call."""
    if name not in DECLARED:
        import_module(f"betools.tools.{name.replace('-', '_')}")
    return DECLARED[name]
