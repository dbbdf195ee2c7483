"""What a search did not look at, and the warnings that say so."""

from typing import Literal

from betools.messages import say

Reason = Literal[
    "ignored", "worktree", "excluded", "internal", "private", "binary", "link", "secret", "language"
]
"""The first five are a walk's own. What is private has no label, since it is never named."""

NAMES_SHOWN = 10
_NAMES_PER_REASON = 4
_LABELS: dict[Reason, str] = {
    "ignored": "search.left.ignored",
    "worktree": "search.left.worktree",
    "secret": "search.left.secret",
    "excluded": "search.left.excluded",
    "language": "search.left.language",
    "binary": "search.left.binary",
    "link": "search.left.link",
    "internal": "search.left.internal",
}
_SEARCHED_WHEN_NAMED = ("ignored", "worktree", "secret", "link")


class LeftOut:
    def __init__(self) -> None:
        self.names: dict[Reason, list[str]] = {}
        """The entries that were passed over on purpose. The name of a folder ends in a slash."""
        self.failures: dict[str, str] = {}
        """The files that should have been searched and could not be, each with the cause."""

    def add(self, reason: Reason, name: str) -> None:
        self.names.setdefault(reason, []).append(name)

    def summary(self) -> str:
        """Say in one line what was passed over on purpose. It is empty if nothing was."""
        parts = [self._part(reason) for reason in _LABELS if reason in self.names]
        if not parts:
            return ""
        sentence = say("search.left_out", parts="; ".join(parts))
        can_be_named = any(reason in self.names for reason in _SEARCHED_WHEN_NAMED)
        return f"{sentence} {say('search.name_it')}" if can_be_named else sentence

    def failure_summary(self) -> str:
        names = [f"{name} ({cause})" for name, cause in self.failures.items()]
        return say("search.unsearched", count=len(names), files=listed(names)) if names else ""

    def _part(self, reason: Reason) -> str:
        names = self.names[reason]
        # Caches lie in every folder. One of each name, from the top down, shows more of what is missing.
        by_last_name: dict[str, str] = {}
        for name in sorted(names, key=lambda name: name.rstrip("/").count("/")):
            by_last_name.setdefault(name.rstrip("/").rpartition("/")[2], name)
        examples = names if len(names) <= _NAMES_PER_REASON else [*by_last_name.values()][:_NAMES_PER_REASON]
        others = len(names) - len(examples)
        rest = say("search.left.others", count=others) if others else ""
        return f"{say(_LABELS[reason])} ({', '.join(examples)}{rest})"


def listed(names: list[str]) -> str:
    """Join the first few names."""
    return ", ".join([*names[:NAMES_SHOWN], "…"] if len(names) > NAMES_SHOWN else names)
