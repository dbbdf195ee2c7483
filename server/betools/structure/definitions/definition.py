"""A named part of a file, in byte offsets."""

import re
from typing import NamedTuple

FUNCTION_KINDS = frozenset(["function", "method", "property"])
TYPE_KINDS = frozenset(
    ["class", "struct", "union", "enum", "interface", "trait", "impl", "protocol", "extension", "actor"]
)
VARIABLE = "variable"
_ADDITIONS = ("impl", "extension")
_SEPARATOR = re.compile(r"::|->|\\|:|(?<=\w)#|\.prototype\.")


class Definition(NamedTuple):
    name: str
    kind: str
    start: int
    end: int
    is_shared: bool = False
    """Its text defines other names too, as `a, b = pair` does."""

    def moved(self, distance: int) -> "Definition":
        return self._replace(start=self.start + distance, end=self.end + distance)


def dotted(name: str) -> str:
    """Respell `A::f`, `A:f`, `A#f` and `A.prototype.f` as `A.f`."""
    return _SEPARATOR.sub(".", name)


def whole_spellings(name: str) -> set[str]:
    """List the qualified names that `name` spells in full. PHP's `$` may be left out."""
    return {name, dotted(name), dotted(name).removeprefix("."), f"${name}"}


def functions_first(found: list[Definition], name: str) -> list[Definition]:
    """Choose what a `function` target means: functions, or else the rest, and variables last of all."""
    whole = whole_spellings(name)
    functions = [each for each in found if each.kind in FUNCTION_KINDS]
    chosen = functions or [each for each in found if each.kind != VARIABLE] or found
    return sorted(chosen, key=lambda each: each.name not in whole)


def whole_names_first(found: list[Definition], name: str, *, with_longer_names: bool) -> list[Definition]:
    """Choose what the name in `path::name` means: whatever has just that name, or else a longer one."""
    whole = whole_spellings(name)
    exact = [each for each in found if each.name in whole]
    longer = [each for each in found if each.name not in whole]
    if with_longer_names:
        # A field that merely shares the name would be noise in the results from a whole project.
        longer = [each for each in longer if each.kind != VARIABLE] or ([] if exact else longer)
    found = exact + longer if with_longer_names else exact or longer
    # A constructor and an `impl` block are named after their type, and the type is what is meant.
    types = {each.name for each in found if each.kind in TYPE_KINDS and each.kind not in _ADDITIONS}
    return [
        each
        for each in found
        if each.name.rpartition(".")[0] not in types and not (each.kind in _ADDITIONS and each.name in types)
    ]
