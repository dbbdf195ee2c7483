"""Visits the files and links under a folder that git tracks or would not ignore, in path order."""

import os
from bisect import bisect
from collections.abc import Callable, Collection, Iterator, Mapping
from time import monotonic
from typing import Literal, NamedTuple

from betools.errors import TooLargeError
from betools.fs.base import FileSystem, Kind
from betools.fs.repositories import Checkout, checkout_at, checkout_of, join
from betools.limits import WALK_ENTRIES, WALK_SECONDS
from betools.messages import say
from betools.search.globs import Exclusion, Glob
from betools.search.ignoring import FolderRules, OnError, names_between, rules_above

Reason = Literal["ignored", "worktree", "excluded", "internal", "private"]
Run = tuple[list[str], Kind]
"""Some paths that follow each other, and the kind of them all."""

_RUN_FILES = 64
"""The clock is read between two runs, so a longer one is cut."""
_VERSION_CONTROL = frozenset([".git", ".hg", ".svn", ".jj"])
_PLACEHOLDERS = frozenset([".gitignore", ".gitkeep", ".keep"])
"""Files that only keep an otherwise ignored folder in a repository."""


class Walk(NamedTuple):
    """What to visit. Every path here is one that the file system has resolved."""

    fs: FileSystem
    folder: str
    base: str
    """Where the caller's relative names start. Any other folder is one that the caller has named."""
    glob: Glob | None = None
    exclusion: Exclusion | None = None
    state_folder: str = ""
    hides: Callable[..., bool] = lambda path, is_folder=False: False
    """Tell whether a path is private. Such a path is passed over, and no reply may name it."""
    may_hide: Callable[[str, Collection[str]], Collection[str]] = lambda folder, names: names
    """Give the names in a listed folder about which `hides` must be asked."""
    on_left_out: Callable[[Reason, str], None] = lambda reason, path: None
    """Hears of each entry that is passed over for a reason. The path of a folder ends in a separator."""
    on_error: OnError = lambda path, error: None

    def entries(self) -> Iterator[tuple[str, Kind]]:
        """Yield the path and kind of each file and link. Raises `TooLargeError` at a limit."""
        return ((path, kind) for paths, kind in self.runs() for path in paths)

    def runs(self) -> Iterator[Run]:
        """Yield the same as `entries`, at less cost for each file."""
        checkout = checkout_of(self.fs, self.folder)
        names = names_between(checkout.top if checkout else self.base, self.folder)
        # The user may have put the state beside the project's own files, which are then still searched.
        is_state = self._is_in_state(self.folder) and not self._is_in_state(self.base)
        if is_state or _VERSION_CONTROL.intersection(names):
            self.on_left_out("internal", join(self.folder, ""))
            return iter(())
        rules = self._first_rules(checkout)
        return self._visit(_Folder(self.folder, "", rules, (checkout,) if checkout else ()))

    def _is_in_state(self, folder: str) -> bool:
        return bool(self.state_folder) and join(folder, "").startswith(join(self.state_folder, ""))

    def _first_rules(self, checkout: Checkout | None) -> FolderRules | None:
        """Return None for a named folder whose files would be ignored, since that is searched whole."""
        rules = rules_above(self.fs, self.folder, self.base, self.on_error)
        if self.folder == self.base:
            # A project may lie in an ignored folder of another. Its own rules still hold.
            return FolderRules() if rules.is_ignored else rules
        if rules.is_ignored:
            return None
        if checkout and checkout.top == self.folder:
            return rules
        plain = Walk(self.fs, self.folder, self.base, state_folder=self.state_folder, hides=self.hides)
        kept = plain._visit(_Folder(self.folder, "", rules, (checkout,) if checkout else ()))
        names = (os.path.basename(path) for paths, _ in kept for path in paths)
        return None if all(name in _PLACEHOLDERS for name in names) else rules

    def _visit(self, top: "_Folder") -> Iterator[Run]:
        deadline, room = monotonic() + WALK_SECONDS, WALK_ENTRIES
        open_folders = [self._children(top, self.fs.list_folder(top.path))]
        while open_folders:
            for child in open_folders[-1]:
                if room <= 0 or monotonic() > deadline:
                    raise limit_of_walk()
                if isinstance(child, _Folder):
                    room -= 1
                    open_folders.append(self._enter(child))
                    break
                if len(child[0]) > (most := min(room, _RUN_FILES)):
                    open_folders.append(_cut(child, most))
                    break
                room -= len(child[0])
                yield child
            else:
                open_folders.pop()

    def _enter(self, folder: "_Folder") -> Iterator["_Child"]:
        try:
            entries = self.fs.list_folder(folder.path)
        except OSError as error:
            self.on_error(folder.path, error)
            return iter(())
        if ".git" in entries:
            checkout = checkout_at(self.fs, folder.path)
            if any(self._is_other_worktree(checkout, outer) for outer in folder.checkouts):
                self.on_left_out("worktree", join(folder.path, ""))
                return iter(())
            folder = folder._replace(checkouts=(*folder.checkouts, checkout))
        return self._children(folder, entries)

    def _is_other_worktree(self, inner: Checkout, outer: Checkout) -> bool:
        # A worktree's pointer leads nowhere once the repository has been moved or mounted elsewhere.
        is_worktree = os.path.basename(os.path.dirname(inner.git_folder)) == "worktrees"
        is_lost = is_worktree and not self.fs.exists(join(inner.git_folder, "HEAD"))
        return is_lost or outer.is_other_worktree(inner)

    def _children(self, folder: "_Folder", entries: Mapping[str, Kind]) -> Iterator["_Child"]:
        rules = folder.rules and folder.rules.with_own(self.fs, folder.path, entries, self.on_error)
        matched = rules.matched(entries) if rules else ()
        prefix = join(folder.path, "")
        glob, exclusion, hides = self.glob, self.exclusion, self.hides
        doubted = {name for name, kind in entries.items() if kind != "file" or glob or exclusion}
        doubted.update(matched, self.may_hide(folder.path, entries), entries.keys() & _VERSION_CONTROL)
        # Most entries are files that nothing keeps out, and these need no look of their own.
        plain, start = sorted(entries.keys() - doubted), 0
        # With a slash after its name, a folder sorts as the paths of its files do.
        for label in sorted([name + "/" if entries[name] == "folder" else name for name in doubted]):
            if (end := bisect(plain, label, start)) > start:
                yield [prefix + name for name in plain[start:end]], "file"
                start = end
            is_folder = label[-1] == "/"
            name = label[:-1] if is_folder else label
            path, kind = prefix + name, entries[name]
            if kind == "other" or name in _VERSION_CONTROL:
                continue
            if hides(path, is_folder=is_folder):
                if name not in matched:
                    self.on_left_out("private", join(path, "") if is_folder else path)
                continue
            if glob and not glob.admits(folder.relative + name, is_folder):
                continue
            if is_folder and self._is_internal(path, folder):
                continue
            if exclusion and exclusion.matches(folder.relative + name, is_folder):
                self.on_left_out("excluded", join(path, "") if is_folder else path)
            elif rules and name in matched and not rules.tracks(name, is_folder):
                self.on_left_out("ignored", join(path, "") if is_folder else path)
            elif is_folder:
                inherited = rules and rules.inherited_by(name, is_ignored=name in matched)
                yield _Folder(path, folder.relative + label, inherited, folder.checkouts)
            else:
                yield [path], kind
        if plain[start:]:
            yield [prefix + name for name in plain[start:]], "file"

    def _is_internal(self, path: str, parent: "_Folder") -> bool:
        """Tell whether a folder is our state, or a git folder under another name, such as `.bare`."""
        return path == self.state_folder or any(path == each.common_folder for each in parent.checkouts)


class _Folder(NamedTuple):
    path: str
    relative: str
    """From where the walk began, with a slash after each name."""
    rules: FolderRules | None
    """Those that it inherits. None where nothing is ignored."""
    checkouts: tuple[Checkout, ...]
    """Those that hold it, the outermost first."""


_Child = _Folder | Run


def limit_of_walk() -> TooLargeError:
    return TooLargeError(say("search.walk_limit", entries=WALK_ENTRIES, seconds=WALK_SECONDS))


def _cut(run: Run, most: int) -> Iterator[Run]:
    paths, kind = run
    return ((paths[start : start + most], kind) for start in range(0, len(paths), most))
