"""Which contents of each file a server has shown to its caller, or written for it."""

from betools.text.document import CELLS

_CONTENTS_KEPT = 16


class SeenContents:
    """A command lives for one call, and a script knows what it does, so only a server keeps track."""

    def __init__(self, *, keeps_track: bool) -> None:
        self._keeps_track = keeps_track
        self._last: dict[str, bytes] = {}
        self._shown: dict[str, list[bytes]] = {}

    def note_present(self, path: str, digest: bytes) -> None:
        """Record that the caller knows the file to be at this content now."""
        if self._keeps_track:
            self._last[path] = digest
            # What it saw of a notebook's listing is then out of date by its own doing.
            self._last.pop(path + CELLS, None)

    def note_shown(self, path: str, digest: bytes) -> None:
        """Record that the caller has read or written at least a part of this content."""
        if self._keeps_track:
            self._last[path] = digest
            others = [each for each in self._shown.get(path, ()) if each != digest]
            self._shown[path] = [*others, digest][-_CONTENTS_KEPT:]

    def last_digest(self, path: str) -> bytes | None:
        return self._last.get(path)

    def may_overwrite(self, path: str, digest: bytes) -> bool:
        return not self._keeps_track or digest in self._shown.get(path, ())
