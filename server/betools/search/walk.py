"""The files under a folder that git would not ignore, in the order of their paths."""

from collections.abc import Callable, Iterator, Mapping
from time import monotonic
from typing import NamedTuple

from betools.errors import TooLargeError
from betools.fs.base import FileSystem, Kind
from betools.limits import WALK_ENTRIES, WALK_SECONDS
from betools.messages import say
from betools.search.globs import Glob
from betools.search.ignoring import IgnoreRules, join, rules_above


class _Entry(NamedTuple):
    path: str
    relative: str
    """From where the ignore rules begin. A folder's ends in a slash, so that it sorts as its files do."""
    rules: IgnoreRules


def walk(
    fs: FileSystem, folder: str, base: str, glob: Glob | None, on_error: Callable[[str, OSError], None]
) -> Iterator[str]:
    """Yields paths, and raises `TooLargeError` at a limit. The folder itself is entered even if ignored."""
    rules, start = rules_above(fs, folder, base)
    deadline, seen = monotonic() + WALK_SECONDS, 0
    pending = _children(fs, _Entry(folder, start, rules), fs.list_folder(folder))
    while pending:
        entry = pending.pop()
        relative = entry.relative.removesuffix("/")
        is_folder = relative != entry.relative
        if entry.rules.ignores(relative, is_folder):
            continue
        seen += 1
        if seen > WALK_ENTRIES or monotonic() > deadline:
            raise TooLargeError(say("search.walk_limit", entries=WALK_ENTRIES, seconds=WALK_SECONDS))
        if glob and not glob.admits(relative[len(start) :], is_folder):
            continue
        if not is_folder:
            yield entry.path
            continue
        try:
            pending += _children(fs, entry, fs.list_folder(entry.path))
        except OSError as error:
            on_error(entry.path, error)


def _children(fs: FileSystem, folder: _Entry, entries: Mapping[str, Kind]) -> list[_Entry]:
    """The last first, for a stack."""
    rules = folder.rules.entering(fs, folder.path, folder.relative, entries)
    names = [
        name + "/" if kind == "folder" else name
        for name, kind in entries.items()
        if kind in ("file", "folder") and name != ".git"
    ]
    prefix = join(folder.path, "")
    return [
        _Entry(prefix + name.removesuffix("/"), folder.relative + name, rules)
        for name in sorted(names, reverse=True)
    ]
