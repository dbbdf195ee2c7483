"""Notes the definitions and modules that an edit may have removed, without parsing anything.

Every edit comes here, so this only looks at the lines that changed. `refactoring/broken_imports.py` is
loaded, and finds out for sure, only if something is noted.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from betools.plan.changes import Planned
from betools.session.files import FileName
from betools.text.change import Change

_SUFFIXES = (".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_PYTHON_HEAD = rb"(?m)^(?:\xef\xbb\xbf)?(?:(?:async +)?(?:def|class|type) +([^\s(:\[=]+)|(\w+) *[:=,])"
_SCRIPT_HEAD = (
    rb"(?m)^(?:\xef\xbb\xbf)?(?:export +(?:(default)\b|(?:(?:declare|abstract|async|const) +)*"
    rb"(?:function[ *]+|(?:class|const|let|var|type|interface|enum|namespace) +)([\w$]+))"
    rb"|(?:module\.)?exports\.([\w$]+) *=)"
)
_LISTING_LINE = (
    rb"(?m)^(?:(?:from .* import|export +(?:type +)?\{|module\.exports *=)(.*)|[ \t]+([\w$ ]+),\s*$)"
)
_KEYWORDS = {b"else", b"try", b"except", b"finally"}


class Removal(NamedTuple):
    file: FileName
    """As it was called before the edit."""
    planned: Planned
    names: frozenset[str] | None
    """None if the file or folder itself is gone."""


class Removals(NamedTuple):
    gone: Sequence[Removal]
    files: Sequence[Planned]
    """All that the edit changes, since it may mend an import too."""


def removals_in(files: Sequence[Planned]) -> Removals | None:
    """Note what other files may have imported from these, and can no longer."""
    gone = [removal for each in files for removal in _removals(each)]
    return Removals(gone, files) if gone else None


def _removals(planned: Planned) -> Iterator[Removal]:
    file, change = planned.origin or planned.file, planned.change
    if planned.held is None and not (file.path.endswith(_SUFFIXES) and change.before.exists):
        return
    if planned.origin or not change.after.exists:
        yield Removal(file, planned, None)
    elif names := _names_gone(file.path, change):
        yield Removal(file, planned, frozenset(name.decode(errors="replace") for name in names))


def _names_gone(path: str, change: Change) -> set[bytes]:
    old = b"".join(change.before.slice(hunk.old) for hunk in change.hunks)
    if not old:
        return set()
    new = b"".join(change.after.slice(hunk.new) for hunk in change.hunks)
    is_python = path.endswith((".py", ".pyi"))
    head = _PYTHON_HEAD if is_python else _SCRIPT_HEAD
    gone = _captured(head, old) - _captured(head, new) - _KEYWORDS
    # A package passes on what it imports, and a script what its export lists hold.
    if path.endswith("__init__.py") or (not is_python and _may_list_exports(change)):
        listed = b" ".join(_captured(_LISTING_LINE, old))
        gone |= set(re.findall(rb"[\w$]+", listed)) - set(re.findall(rb"[\w$]+", new)) - {b"as", b"from"}
    return gone


def _may_list_exports(change: Change) -> bool:
    return any(start in change.before.data for start in (b"export {", b"export type {", b"module.exports"))


def _captured(pattern: bytes, text: bytes) -> set[bytes]:
    return {b"".join(groups) for groups in re.findall(pattern, text)}
