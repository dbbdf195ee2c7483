"""The files under a folder that git would not ignore, in the order of their paths."""

from collections.abc import Callable, Iterator
from time import monotonic
from typing import NamedTuple

from betools.errors import TooLargeError
from betools.fs.base import FileSystem
from betools.fs.repositories import join
from betools.limits import WALK_ENTRIES, WALK_SECONDS
from betools.messages import say
from betools.search.globs import Glob
from betools.search.ignoring import IgnoreRules, rules_above


def walk(
    fs: FileSystem, folder: str, base: str, glob: Glob | None, on_error: Callable[[str, OSError], None]
) -> Iterator[str]:
    """Yields paths, and raises `TooLargeError` at a limit. The folder itself is entered even if ignored."""
    rules, start = rules_above(fs, folder, base)
    deadline, seen = monotonic() + WALK_SECONDS, 0
    open_folders = [_opened(fs, folder, start, rules)]
    while open_folders:
        prefix, relative, rules, names = open_folders[-1]
        for name in names:
            seen += 1
            if seen > WALK_ENTRIES or monotonic() > deadline:
                raise TooLargeError(say("search.walk_limit", entries=WALK_ENTRIES, seconds=WALK_SECONDS))
            is_folder = name[-1] == "/"
            if glob and not glob.admits((relative + name)[len(start) :].removesuffix("/"), is_folder):
                continue
            if not is_folder:
                yield prefix + name
                continue
            try:
                open_folders.append(_opened(fs, prefix + name[:-1], relative + name, rules))
                break
            except OSError as error:
                on_error(prefix + name[:-1], error)
        else:
            open_folders.pop()


class _Folder(NamedTuple):
    prefix: str
    relative: str
    """From where the ignore rules begin."""
    rules: IgnoreRules
    names: Iterator[str]
    """Those still to visit. A folder's ends in a slash, so that it sorts as its files do."""


def _opened(fs: FileSystem, folder: str, relative: str, above: IgnoreRules) -> _Folder:
    entries = fs.list_folder(folder)
    rules = above.entering(fs, folder, relative, entries)
    names = [name for name, kind in entries.items() if kind in ("file", "folder") and name != ".git"]
    suspects = rules.suspects(relative, names)
    kept = [
        name + "/" if entries[name] == "folder" else name
        for name in names
        if name not in suspects or not rules.ignores(relative + name, entries[name] == "folder")
    ]
    return _Folder(join(folder, ""), relative, rules, iter(sorted(kept)))
