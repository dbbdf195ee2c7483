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


def ending_in(definitions: list[Definition], name: str) -> list[Definition]:
    endings = tuple(f".{prefix}{each}" for each in {name, dotted(name)} for prefix in ("", "$"))
    whole = whole_spellings(name)
    return [each for each in definitions if each.name in whole or each.name.endswith(endings)]


def members_of_values(definitions: list[Definition], name: str) -> list[Definition]:
    """Find `api.get` in `api = {get() {…}}`. Such a function's own name does not tell its variable."""
    owner, _, member = dotted(name).rpartition(".")
    owners = [each for each in ending_in(definitions, owner) if each.kind == VARIABLE] if owner else []
    return [
        each._replace(name=name)
        for each in ending_in(definitions, member)
        if any(outer.start < each.start and each.end <= outer.end for outer in owners)
    ]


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
    # A field that merely shares the name would be noise.
    longer = [each for each in longer if each.kind != VARIABLE] or ([] if exact else longer)
    found = exact + longer if with_longer_names else exact or longer
    # A constructor and an `impl` block are named after their type, and the type is what is meant.
    types = {each.name for each in found if each.kind in TYPE_KINDS and each.kind not in _ADDITIONS}
    return [
        each
        for each in found
        if each.name.rpartition(".")[0] not in types and not (each.kind in _ADDITIONS and each.name in types)
    ]
