"""Reads the files in which users keep their rules."""

from betools.errors import EditError
from betools.fs.real import RealFileSystem
from betools.text.codec import wide_encoding_of


class RuleFiles:
    """Reads for one call, and remembers what it was asked for: a server may change none of those files."""

    def __init__(self, disk: RealFileSystem) -> None:
        self._disk = disk
        self.paths: list[str] = []

    def text(self, path: str) -> str | None:
        """Return the file's text. Like a client, take a file that cannot be read for a missing one."""
        self.paths.append(path)
        try:
            data = self._disk.read(path)
        except (OSError, ValueError, EditError):
            return None
        # Windows PowerShell writes UTF-16 when output is redirected to a file.
        return data.decode(wide_encoding_of(data) or "utf-8-sig", errors="replace")
