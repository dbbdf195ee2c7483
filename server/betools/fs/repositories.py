"""Finds the git checkout that a folder belongs to, by reading git's files and never running git."""

import os
from typing import NamedTuple

from betools.errors import EditError, OutsideRootError
from betools.fs.base import FileSystem


class Checkout(NamedTuple):
    """A working tree of git: a clone, a submodule or a linked worktree."""

    top: str
    """The folder that holds `.git`."""
    git_folder: str
    """Where this checkout's own index and HEAD are."""
    common_folder: str
    """Where the repository's config and objects are. All worktrees of one repository share it."""

    def is_other_worktree(self, other: "Checkout") -> bool:
        """Tell whether the other is a second checkout of the same repository."""
        return other.common_folder == self.common_folder and other.top != self.top


def checkout_of(fs: FileSystem, folder: str) -> Checkout | None:
    """Return the nearest checkout that holds the folder, which is a resolved path."""
    while not _has_git(fs, folder):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return checkout_at(fs, folder)


def checkout_at(fs: FileSystem, top: str) -> Checkout:
    """Describe the checkout whose `.git` is in this folder."""
    dot_git = join(top, ".git")
    git_folder = _follow(fs, dot_git, label=b"gitdir: ") or _resolve(fs, dot_git)
    common_folder = _follow(fs, join(git_folder, "commondir")) or git_folder
    return Checkout(top, git_folder, common_folder)


def join(folder: str, name: str) -> str:
    """Join with the folder's own separator, since paths in memory have forward slashes on Windows too."""
    separator = "/" if folder.startswith("/") else os.sep
    return folder.removesuffix(separator) + separator + name


def read_git_file(fs: FileSystem, path: str) -> bytes:
    """Return the file's bytes. As for git, a file that is missing or out of reach is empty."""
    try:
        return fs.read(path)
    except (OSError, ValueError, EditError):
        return b""


def _has_git(fs: FileSystem, folder: str) -> bool:
    dot_git = join(folder, ".git")
    if fs.exists(dot_git):
        return True
    # In memory only files exist, and a folder shows itself by its entries.
    try:
        return bool(fs.list_folder(dot_git))
    except (OSError, ValueError, EditError):
        return False


def _follow(fs: FileSystem, pointer: str, label: bytes = b"") -> str | None:
    """Return the folder that one of git's one-line files names, if the file is such a one."""
    line = read_git_file(fs, pointer).partition(b"\n")[0].rstrip(b"\r")
    if not line or not line.startswith(label) or b"\0" in line:
        return None
    target = line.removeprefix(label).decode(errors="surrogateescape")
    return _resolve(fs, os.path.join(os.path.dirname(pointer), target))


def _resolve(fs: FileSystem, path: str) -> str:
    try:
        return fs.resolve(path)
    except OutsideRootError:
        # The git folder of a worktree or a submodule often lies outside the roots.
        return os.path.realpath(path)
