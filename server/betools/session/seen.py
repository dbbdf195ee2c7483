"""Remembers which contents of each file a server has shown to its caller, or written for it."""

from typing import NamedTuple

from betools.fs.repositories import join
from betools.text.document import CELLS

_CONTENTS_KEPT = 16


class Known(NamedTuple):
    """What the caller knows of one file, as digests of contents."""

    last: bytes | None = None
    """The content that it takes the file to have."""
    shown: tuple[bytes, ...] = ()
    """Those of which it has read or written at least a part."""
    has_missed_change: bool = False
    """Whether it has changed the file without seeing what another program had done to it."""


_UNKNOWN = Known()


class SeenContents:
    """A command lives for one call, and a script knows what it does, so only a server keeps track."""

    def __init__(self, *, keeps_track: bool) -> None:
        self.keeps_track = keeps_track
        self._files: dict[str, Known] = {}
        self._before_call: dict[str, Known] = {}

    def start_call(self) -> None:
        self._before_call = {}

    def forget_call(self) -> None:
        """Take back all that was noted since `start_call`."""
        self._files.update(self._before_call)

    def note_present(self, path: str, digest: bytes) -> None:
        """Record that the caller knows the file to be at this content now."""
        self._set(path, Known(digest, self._known(path).shown))
        if path + CELLS in self._files:
            # What it saw of a notebook's listing is then out of date by its own doing.
            self._set(path + CELLS, self._known(path + CELLS)._replace(last=None))

    def note_shown(self, path: str, digest: bytes) -> None:
        """Record that the caller has read or written at least a part of this content."""
        others = [each for each in self._known(path).shown if each != digest]
        self._set(path, Known(digest, (*others, digest)[-_CONTENTS_KEPT:]))

    def note_missed_change(self, path: str) -> None:
        """Record that the caller has changed the file without seeing what another program did to it."""
        self._set(path, self._known(path)._replace(has_missed_change=True))

    def take(self, path: str, *, is_folder: bool) -> dict[str, Known]:
        """Remove what is known of a file or folder that is renamed. The keys are what follows its path."""
        inside = [key for key in self._files if key.startswith(join(path, ""))] if is_folder else []
        keys = [key for key in (path, path + CELLS, *inside) if key in self._files]
        taken = {key.removeprefix(path): self._files[key] for key in keys}
        for key in keys:
            self._set(key, _UNKNOWN)
        return taken

    def put(self, path: str, taken: dict[str, Known]) -> None:
        """File what `take` gave under the new path."""
        for rest, known in taken.items():
            self._set(path + rest, known)

    def has_missed_change(self, path: str, digest: bytes) -> bool:
        """Tell whether another program has changed the file, now at this content, since the caller looked."""
        known = self._known(path)
        return known.has_missed_change or known.last not in (None, digest)

    def last_digest(self, path: str) -> bytes | None:
        return self._known(path).last

    def may_overwrite(self, path: str, digest: bytes) -> bool:
        return not self.keeps_track or digest in self._known(path).shown

    def _known(self, path: str) -> Known:
        return self._files.get(path, _UNKNOWN)

    def _set(self, path: str, known: Known) -> None:
        if self.keeps_track:
            self._before_call.setdefault(path, self._known(path))
            self._files[path] = known
