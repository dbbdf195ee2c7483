"""The other names, and the filler, that clients and models send."""

from collections.abc import Container
from typing import Any

from betools.calls.parameters import Shape
from betools.requests import Role, Target

IGNORED = ("wait_for_previous",)
"""Gemini CLI adds this to every tool."""

_SYNONYMS = (
    ("file", "path", "file_path"),
    ("old", "old_text", "old_string", "old_str", "oldText"),
    ("content", "new_string", "new_str", "newText"),
    ("view", "viewed_code_id"),
)
NEW_TEXT = (Role.CONTENT, Role.WHOLE, Role.REPLACEMENT, Role.PATCH)
_MAY_BE_EMPTY = (Role.CONTENT, Role.WHOLE, Role.REPLACEMENT, Role.OLD)


def own_name(sent: str, names: Container[str]) -> str:
    """Give the one of `names` that a sent name stands for, or else the sent name."""
    if sent in names:
        return sent
    synonyms = next((group for group in _SYNONYMS if sent in group), ())
    return next((name for name in synonyms if name in names), sent)


def is_filler(shape: Shape, value: Any) -> bool:
    """Tell whether a value means nothing, and was sent only because the model must send every argument."""
    if value == "":
        return shape.role not in _MAY_BE_EMPTY
    if shape.role is Role.COUNT:
        return value in (0, "0")
    if shape.annotation is Target and isinstance(value, dict):
        return value.keys() <= {"kind", "value"} and value.get("value") in ("", None)
    if shape.items and isinstance(value, list | tuple):
        return all(map(_is_blank_entry, value))
    return isinstance(value, list | tuple | dict) and not value


def _is_blank_entry(entry: object) -> bool:
    """Tell whether a list's entry is all filler. Its `op` does not count, since that has no empty value."""
    if not isinstance(entry, dict):
        return False
    return ("file" in entry or not entry) and not any(
        value.get("value") if isinstance(value, dict) else value
        for name, value in entry.items()
        if name != "op"
    )
