"""Remembers which contents of each file a server has shown to its caller, or written for it."""

from betools.text.document import CELLS

_CONTENTS_KEPT = 16


class SeenContents:
    """A command lives for one call, and a script knows what it does, so only a server keeps track."""

    def __init__(self, *, keeps_track: bool) -> None:
        self._keeps_track = keeps_track
        self._last: dict[str, bytes] = {}
        self._shown: dict[str, list[bytes]] = {}
        self._missed: set[str] = set()

    def note_present(self, path: str, digest: bytes) -> None:
        """Record that the caller knows the file to be at this content now."""
        if self._keeps_track:
            self._last[path] = digest
            self._missed.discard(path)
            # What it saw of a notebook's listing is then out of date by its own doing.
            self._last.pop(path + CELLS, None)

    def note_shown(self, path: str, digest: bytes) -> None:
        """Record that the caller has read or written at least a part of this content."""
        if self._keeps_track:
            self._last[path] = digest
            self._missed.discard(path)
            others = [each for each in self._shown.get(path, ()) if each != digest]
            self._shown[path] = [*others, digest][-_CONTENTS_KEPT:]

    def note_missed_change(self, path: str) -> None:
        """Record that the caller has edited the file without seeing what another program did to it."""
        self._missed.add(path)

    def has_missed_change(self, path: str, digest: bytes) -> bool:
        """Tell whether another program has changed the file, now at this content, since the caller looked."""
        return path in self._missed or self._last.get(path, digest) != digest

    def last_digest(self, path: str) -> bytes | None:
        return self._last.get(path)

    def may_overwrite(self, path: str, digest: bytes) -> bool:
        return not self._keeps_track or digest in self._shown.get(path, ())
