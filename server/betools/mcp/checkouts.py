"""Which git repository a folder belongs to. Worktrees are checkouts that share one."""

import os
from typing import NamedTuple

_POINTER_BYTES = 8192


class Checkout(NamedTuple):
    top: str
    repository: str


def checkout_of(folder: str) -> Checkout | None:
    while not os.path.exists(git := os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    own = _follow(git, b"gitdir: ") or git
    return Checkout(folder, os.path.realpath(_follow(os.path.join(own, "commondir")) or own))


def _follow(pointer: str, label: bytes = b"") -> str | None:
    """The path that one of git's one-line files holds."""
    if not os.path.isfile(pointer):
        return None
    try:
        with open(pointer, "rb") as file:
            target = os.fsdecode(file.readline(_POINTER_BYTES).removeprefix(label).rstrip(b"\r\n"))
    except (OSError, UnicodeError):
        return None
    return None if "\0" in target else os.path.join(os.path.dirname(pointer), target)
