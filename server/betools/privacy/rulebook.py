"""Which rules hold in which folder, as the disk has them during one call."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from betools.fs.real import RealFileSystem
from betools.fs.repositories import Checkout, join
from betools.privacy.claude_settings import LOCAL_SETTINGS, SETTINGS_FOLDER, SHARED_SETTINGS, ClaudeSettings
from betools.privacy.ignore_files import IGNORE_FILES, ignore_rules
from betools.privacy.rule_files import RuleFiles
from betools.privacy.rules import RuleSet, sieve_for
from betools.privacy.symlinks import Symlinks

_SOURCES = (*IGNORE_FILES, SETTINGS_FOLDER)


class Project(NamedTuple):
    """Where a server works."""

    base: str
    folders: tuple[str, ...]
    """The base, and every root that is a folder."""
    checkout: Checkout | None
    """That of the base."""


class Verdict(NamedTuple):
    """A set of rules, and the file or folder that it matches."""

    rules: RuleSet
    path: str
    is_folder: bool


class _Folder(NamedTuple):
    sets: tuple[RuleSet, ...]
    """Those that hold for its entries."""
    verdicts: tuple[Verdict, ...]
    """Those on the folder itself or on one above it. They cover all that it holds."""
    sieves: tuple[RuleSet, ...]
    """Fewer sets, which together match at least what `sets` do."""


class Rulebook:
    """A call makes a new one, and so sees every change to a rule file. Parsed rules are cached by content."""

    def __init__(
        self, disk: RealFileSystem, project: Project, denied: RuleSet | None, symlinks: Symlinks
    ) -> None:
        self._symlinks = symlinks
        self.files = RuleFiles(disk)
        self.links: set[str] = set()
        """The symlinks through which some rule reaches its files."""
        self._clear: dict[str, set[str]] = {}
        """The names that a listing has shown to be under no rule, by their folder."""
        self._claude = ClaudeSettings(self.files)
        self._top = project.checkout.top if project.checkout else None
        self._folders: dict[str, _Folder] = {}

        # These hold everywhere, since a rule can reach out of its folder by a symlink or an absolute path.
        self._loaded = dict.fromkeys(above for folder in project.folders for above in _upwards(folder))
        sets = [denied] if denied else []
        for folder in self._loaded:
            sets += self._sets_in(folder, None)
        sets += self._local_settings(project) + self._claude.of_user_and_machine(project.folders)
        followed = self._followed(sets)
        self._everywhere = _Folder(followed, (), (sieve_for(followed),) if len(followed) > 1 else followed)

    def verdict(self, path: str, *, is_folder: bool, changes: bool) -> Verdict | None:
        """Find what forbids reading the path or, with `changes`, changing it."""
        if path == self._top:
            verdicts = self._folder(path).verdicts
        else:
            verdicts = self._verdicts(self._folder(os.path.dirname(path)), path, is_folder)
        return next((each for each in verdicts if changes or each.rules.hides), None)

    def note_listing(self, path: str, names: Collection[str]) -> None:
        """Learn from a listing which rule files a folder has, and judge all its entries at once."""
        if path in self._clear:
            return
        parent = self._folders.get(path.rpartition(os.sep)[0])
        if parent and self.is_clear(path) and not _sources_among(names):
            # Most folders add nothing to the rules of their parent.
            folder = self._folders.setdefault(path, parent)
        else:
            folder = self._folder(path, names)
        clear = set() if folder.verdicts else set(names)
        for each in folder.sieves:
            clear.difference_update(each.suspects(join(path, ""), list(clear)))
        self._clear[path] = clear

    def is_clear(self, path: str) -> bool:
        """Tell whether a listing has shown the path to be under no rule."""
        folder, _, name = path.rpartition(os.sep)
        return name in self._clear.get(folder, ())

    def suspects(self, folder: str, names: Collection[str]) -> set[str]:
        """Give those of a folder's entries that no listing has shown to be under no rule."""
        return set(names).difference(self._clear.get(folder, ()))

    def _folder(self, path: str, names: Collection[str] | None = None) -> _Folder:
        """Give the rules in a folder, after working out those of the folders above it."""
        folder, unknown = self._everywhere, []
        for above in _upwards(path):
            if above in self._folders:
                folder = self._folders[above]
                break
            unknown.append(above)
        for each in reversed(unknown):
            folder = self._folders[each] = self._enter(folder, each, names if each == path else None)
        return folder

    def _enter(self, parent: _Folder, path: str, names: Collection[str] | None) -> _Folder:
        sets, verdicts = parent.sets, self._verdicts(parent, path, is_folder=True)
        if path == self._top:
            # The user chose to work in this checkout, even if an outer project hides its folder.
            void = [each.rules for each in verdicts if each.rules.is_local]
            sets = tuple(each for each in sets if each not in void)
            verdicts = tuple(each for each in verdicts if each.rules not in void)
        own = () if path in self._loaded else self._followed(self._sets_in(path, names))
        return _Folder(sets + own, verdicts, parent.sieves + own)

    def _verdicts(self, parent: _Folder, path: str, is_folder: bool) -> tuple[Verdict, ...]:
        """Give the verdicts on an entry: those that it inherits, and its own."""
        if self.is_clear(path) or not any(each.matches(path, is_folder) for each in parent.sieves):
            return parent.verdicts
        own = [Verdict(each, path, is_folder) for each in parent.sets if each.matches(path, is_folder)]
        return (*parent.verdicts, *own)

    def _sets_in(self, folder: str, names: Collection[str] | None) -> list[RuleSet]:
        """Read a folder's own rule files. Its `names`, if they are known, spare asking the disk for each."""
        sets, prefix = [], folder.removesuffix(os.sep) + os.sep
        for name in _SOURCES if names is None else _sources_among(names):
            if not os.access(prefix + name, os.F_OK):
                continue
            if name == SETTINGS_FOLDER:
                sets += self._claude.of_project(folder, SHARED_SETTINGS, folder)
                sets += self._claude.of_project(folder, LOCAL_SETTINGS, folder)
            else:
                sets += ignore_rules(self.files, folder, name)
        return sets

    def _local_settings(self, project: Project) -> list[RuleSet]:
        """Read the main checkout's local settings, which Claude Code applies in subfolders and worktrees."""
        if project.checkout is None:
            return []
        main, name = os.path.split(project.checkout.common_folder)
        if name != ".git":
            main = project.checkout.top
        return [] if main == project.base else self._claude.of_project(main, LOCAL_SETTINGS, project.base)

    @cached_property
    def _found_links(self) -> list[str]:
        return self._symlinks.find()

    def _followed(self, sets: list[RuleSet]) -> tuple[RuleSet, ...]:
        for each in sets:
            each.follow_links(self._found_links)
            self.links.update(each.links)
        return tuple(sets)


def _sources_among(names: Collection[str]) -> Sequence[str]:
    """Give the names of a folder's entries that may hold rules, in the order in which they are read."""
    dot_names = {name.lower() for name in names if name[0] == "."}
    return [name for name in _SOURCES if name in dot_names] if dot_names else ()


def _upwards(folder: str) -> Iterator[str]:
    """Yield the folder, and then each one above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield parent
        folder = parent
