"""The content of a replace-all, as what each match of a `Pattern` becomes."""

import re

from betools.errors import InvalidError
from betools.messages import say
from betools.search.engine import Match
from betools.search.pattern import Pattern

_ESCAPE = re.compile(r"\\(?:([0-9]{1,2})|g<(\w+)>|([\\nt]))")
_ESCAPED = {"\\": "\\", "n": "\n", "t": "\t"}
_DOLLAR_GROUP = re.compile(r"\$(?:([1-9]|0(?!\.?[0-9]))|&|\{(\w+)\}|<(\w+)>|([^\W\d]\w*))")


class Template:
    """With a regular expression, the content may hold `\\1`, `\\g<name>`, `\\n`, `\\t` and `\\\\`."""

    def __init__(self, pattern: Pattern, content: str) -> None:
        self._parts: list[str | int] = [content]
        """Literal text, and the numbers of groups."""
        self.doubt = ""
        """Why the content may be a slip."""
        if pattern.is_regex:
            self._parts = _parts_of(content, pattern.groups)
            self.doubt = _doubt_about(content, pattern.groups)

    def filled(self, text: bytes, match: Match, errors: str) -> str:
        """`errors` is the handler that keeps the text's stray bytes."""
        return "".join(
            part if isinstance(part, str) else text[slice(*match[part])].decode(errors=errors)
            for part in self._parts
        )

    def size_for(self, match: Match) -> int:
        """Return about how long the new text is, without making it."""
        return sum(
            len(each) if isinstance(each, str) else match[each][1] - match[each][0] for each in self._parts
        )


def _parts_of(content: str, groups: dict[str, int]) -> list[str | int]:
    parts: list[str | int] = []
    position = 0
    for found in _ESCAPE.finditer(content):
        group = found[1] or found[2]
        if group and group not in groups:
            raise InvalidError(say("search.no_group", group=found[0]))
        parts += content[position : found.start()], groups[group] if group else _ESCAPED[found[3]]
        position = found.end()
    return [*parts, content[position:]]


def _doubt_about(content: str, groups: dict[str, int]) -> str:
    """Look for a group that is named as other tools name it, such as `$1`, which is plain text here."""
    for found in _DOLLAR_GROUP.finditer(content):
        # `$&` is JavaScript's name for the whole match.
        group = next(filter(None, found.groups()), "0")
        if group in groups:
            return say("search.dollar", text=found[0], group=group)
    return ""
