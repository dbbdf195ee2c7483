"""What the walks of a checkpoint see, and what they pass over."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from betools.commit.disk import Stored, read_stored
from betools.errors import EditError, TooLargeError, os_errors
from betools.fs.base import FileSystem, Kind
from betools.fs.state_files import state_folder
from betools.limits import MIB, WALK_ENTRIES, WALK_SECONDS
from betools.messages import say
from betools.plan.folders import folders_above
from betools.session.privacy import is_secret
from betools.session.session import Session
from betools.state.checkpoints import CHECKPOINT_BYTES

_LARGEST_SHOWN = 5
_MOST_OF_A_FOLDER = 0.9
_WORTH_NAMING = 0.01
"""As a share of the largest."""


class Survey:
    """One look at some folders. Secrets and private files are never opened."""

    def __init__(self, session: Session, starts: Iterable[str], fs: FileSystem | None = None) -> None:
        """`fs` is walked in place of the session's."""
        self._session, self._starts = session, list(starts)
        self.files: dict[str, Kind] = {}
        self.folders: set[str] = set()
        self.left_out: set[str] = set()
        """The files and folders that are ignored, private, secret or unreadable."""
        self.secrets: list[str] = []
        self.unreadable: list[str] = []
        try:
            for start in self._starts:
                self._walk(fs or session.fs, start)
        except TooLargeError:
            largest = self._largest(dict.fromkeys(self.files, 1))
            names = ", ".join(f"{name} ({count})" for name, count in largest)
            message = say("checkpoint.too_many", entries=WALK_ENTRIES, seconds=WALK_SECONDS, folders=names)
            raise TooLargeError(message) from None
        self.folders -= self.left_out

    def check_size(self, paths: Iterable[str], message_key: str) -> None:
        """Refuse files that together are too large to store, before any of them is read."""
        sizes = {}
        for path in paths:
            # One that cannot be opened is noticed when it is read.
            if self.files[path] == "file":
                with suppress(OSError, EditError), self._session.fs.stream(path) as file:
                    sizes[path] = file.seek(0, os.SEEK_END)
        if sum(sizes.values()) > CHECKPOINT_BYTES:
            names = ", ".join(f"{name} ({size / MIB:.0f} MiB)" for name, size in self._largest(sizes))
            total, limit = round(sum(sizes.values()) / MIB), CHECKPOINT_BYTES // MIB
            raise TooLargeError(say(message_key, size=total, limit=limit, folders=names))

    def contents(self, paths: Iterable[str]) -> Iterator[tuple[str, Stored]]:
        """Read each file, since neither its size nor its times prove it unchanged."""
        for path in paths:
            try:
                if stored := read_stored(self._session.fs, path):
                    yield path, stored
            except (OSError, EditError) as error:
                self._note_unreadable(path, error)

    def _walk(self, fs: FileSystem, start: str) -> None:
        # A server would otherwise import this at every launch.
        from betools.search.walk import Walk

        walk = Walk(
            fs,
            start,
            start,
            state_folder=state_folder(),
            hides=self._passes_over,
            on_left_out=lambda _, path: self.left_out.add(os.path.dirname(os.path.join(path, ""))),
            on_error=self._note_unreadable,
        )
        self.folders.add(start)
        with os_errors(start):
            for path, kind in walk.entries():
                if is_secret(path):
                    self.secrets.append(path)
                    self.left_out.add(path)
                else:
                    self.files[path] = kind

    def _passes_over(self, path: str, *, is_folder: bool = False) -> bool:
        # A caller with fewer rules may restore, and must not take a private file for a new one.
        if self._session.privacy.hides(path, is_folder=is_folder):
            self.left_out.add(path)
            return True
        if is_folder:
            self.folders.add(path)
        return False

    def _note_unreadable(self, path: str, error: Exception) -> None:
        if not isinstance(error, FileNotFoundError):
            self.unreadable.append(path)
            self.left_out.add(path)

    def _largest(self, weights: Mapping[str, int]) -> list[tuple[str, int]]:
        """Name the heaviest entries of the starting folders, or the subfolder that holds most of one."""
        totals: Counter[str] = Counter()
        for path, weight in weights.items():
            for each in (path, *folders_above(path)):
                totals[each] += weight
        heaviest_in: dict[str, str] = {}
        for path, _ in totals.most_common():
            heaviest_in.setdefault(os.path.dirname(path), path)
        largest = []
        tops = [path for path, _ in totals.most_common() if os.path.dirname(path) in self._starts]
        for top in tops[:_LARGEST_SHOWN]:
            path, inner = top, heaviest_in.get(top, "")
            while inner in self.folders and totals[inner] >= totals[top] * _MOST_OF_A_FOLDER:
                path, inner = inner, heaviest_in.get(inner, "")
            if totals[top] >= totals[tops[0]] * _WORTH_NAMING:
                name = self._session.name_of(path)
                largest.append((f"{name}/" if path in self.folders else name, totals[path]))
        return largest


def is_within(path: str, places: set[str]) -> bool:
    """Tell whether the path is one of the places, or lies under one."""
    return path in places or not places.isdisjoint(folders_above(path))


def identity_of(fs: FileSystem, path: str) -> str:
    """Give a text that all names of a hard-linked file share. It is empty for any other file."""
    return str(fs.shared_identity(path) or "")
