"""Which entries of a folder git ignores: those that a rule matches and that the index does not track."""

import codecs
import os
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from betools.errors import EditError
from betools.fs.base import FileSystem, Kind
from betools.fs.repositories import Checkout, checkout_at, checkout_of, join, read_git_file
from betools.search.git_config import settings_of
from betools.search.git_index import tracked_paths
from betools.search.wildcards import Wildcards

OnError = Callable[[str, Exception], None]
"""Hears of a path that could not be read, and of the reason."""


class Repository:
    """A checkout's settings and index. The index is read only once a rule has matched something."""

    def __init__(self, fs: FileSystem, checkout: Checkout, on_error: OnError) -> None:
        self._fs, self._on_error = fs, on_error
        self.checkout = checkout
        self.settings = settings_of(fs, checkout)

    def tracks(self, path: str, is_folder: bool) -> bool:
        """Tell whether the index holds a path from the top or, for a folder, anything under it."""
        if self.settings.composes_accents:
            path = unicodedata.normalize("NFC", path)
        key = os.fsencode(path).lower() if self.settings.ignore_case else os.fsencode(path)
        # A submodule is a folder, but has an entry under its own name.
        return self._first_from(key) == key or (is_folder and self._has_prefix(key + b"/"))

    def _has_prefix(self, prefix: bytes) -> bool:
        return self._first_from(prefix).startswith(prefix)

    def _first_from(self, key: bytes) -> bytes:
        position = bisect_left(self._tracked, key)
        return self._tracked[position] if position < len(self._tracked) else b""

    @cached_property
    def _tracked(self) -> list[bytes]:
        folder = self.checkout.git_folder
        try:
            paths = tracked_paths(
                lambda name: read_git_file(self._fs, join(folder, name)), self.settings.hash_bytes
            )
        except ValueError as error:
            self._on_error(join(folder, "index"), error)
            return []
        return sorted(map(bytes.lower, paths)) if self.settings.ignore_case else paths


class FolderRules(NamedTuple):
    """The ignore rules that hold in one folder."""

    path: str = ""
    """The folder's path from where the rules begin, with a slash after each name."""
    files: tuple[tuple[int, Wildcards], ...] = ()
    """The ignore files, the strongest first, each with the length of its own folder's path."""
    repository: Repository | None = None
    is_ignored: bool = False
    """Whether a rule matches the folder or one above it. No rule inside it can take that back."""

    def matched(self, entries: Mapping[str, Kind]) -> set[str]:
        """Return the names that the rules would ignore, tracked or not."""
        if self.is_ignored:
            return set(entries)
        names = list(entries)
        suspects = {name for start, each in self.files for name in each.matching(self.path[start:], names)}
        return {name for name in suspects if self._matches(name, entries[name] == "folder")}

    def tracks(self, name: str, is_folder: bool) -> bool:
        return self.repository is not None and self.repository.tracks(self.path + name, is_folder)

    def inherited_by(self, name: str, *, is_ignored: bool) -> "FolderRules":
        """Return the rules that a subfolder inherits."""
        return FolderRules(f"{self.path}{name}/", self.files, self.repository, is_ignored)

    def with_own(
        self, fs: FileSystem, folder: str, entries: Mapping[str, Kind], on_error: OnError
    ) -> "FolderRules":
        """Add the rules that the folder itself holds. A repository inside another starts afresh."""
        rules = self
        if ".git" in entries:
            repository = Repository(fs, checkout_at(fs, folder), on_error)
            rules = FolderRules(repository=repository)._with_file(fs, repository.settings.excludes_file)
            rules = rules._with_file(fs, join(join(repository.checkout.common_folder, "info"), "exclude"))
        if entries.get(".gitignore") == "file" and not rules.is_ignored:
            rules = rules._with_file(fs, join(folder, ".gitignore"))
        return rules

    def _matches(self, name: str, is_folder: bool) -> bool:
        for start, wildcards in self.files:
            if (verdict := wildcards.verdict(self.path[start:] + name, is_folder)) is not None:
                return verdict
        return False

    def _with_file(self, fs: FileSystem, file: str) -> "FolderRules":
        data = read_git_file(fs, file)
        if not data:
            return self
        ignore_case = self.repository is not None and self.repository.settings.ignore_case
        return self._replace(files=((len(self.path), _compiled(data, ignore_case)), *self.files))


def rules_above(fs: FileSystem, folder: str, base: str, on_error: OnError) -> FolderRules:
    """Return the rules that a folder inherits.

    They begin at the top of its checkout or, where there is none, at the base folder.
    """
    checkout = checkout_of(fs, folder)
    parent = checkout.top if checkout else base
    rules = FolderRules()
    for name in names_between(parent, folder):
        rules = rules.with_own(fs, parent, _entries(fs, parent), on_error)
        rules = rules.inherited_by(name, is_ignored=bool(rules.matched({name: "folder"})))
        parent = join(parent, name)
    return rules


def names_between(top: str, folder: str) -> list[str]:
    """Return the names that lead from the top down to the folder. There are none if it lies elsewhere."""
    prefix = join(top, "")
    if folder == top or not folder.startswith(prefix):
        return []
    return folder[len(prefix) :].replace(os.sep, "/").split("/")


@lru_cache(maxsize=128)
def _compiled(ignore_file: bytes, ignore_case: bool) -> Wildcards:
    lines = ignore_file.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").split(b"\n")
    return Wildcards(lines, by_bytes=True, ignore_case=ignore_case)


def _entries(fs: FileSystem, folder: str) -> Mapping[str, Kind]:
    try:
        return fs.list_folder(folder)
    except (OSError, EditError):
        return {}
