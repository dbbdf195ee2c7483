"""A named part of a file, in byte offsets."""

import re
from typing import NamedTuple

FUNCTION_KINDS = frozenset(["function", "method", "property"])
TYPE_KINDS = frozenset(
    ["class", "struct", "union", "enum", "interface", "trait", "impl", "protocol", "extension", "actor"]
)
_SEPARATOR = re.compile(r"::|->|\\|:|(?<=\w)#|\.prototype\.")


class Definition(NamedTuple):
    name: str
    kind: str
    start: int
    end: int

    def moved(self, distance: int) -> "Definition":
        return Definition(self.name, self.kind, self.start + distance, self.end + distance)


def dotted(name: str) -> str:
    """`A::f`, `A:f`, `A#f` and `A.prototype.f` all become `A.f`."""
    return _SEPARATOR.sub(".", name)
