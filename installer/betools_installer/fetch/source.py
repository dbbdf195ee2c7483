"""What every source of releases can do."""

import codecs
from abc import ABC, abstractmethod
from pathlib import Path

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.results import Progress

CHECKSUMS = "checksums.txt"
ATTESTATION = "attestation.sigstore.json"


class Source(ABC):
    """A place that holds releases. A `tag` of None means its latest."""

    def __init__(self, address: str) -> None:
        self.address = address
        """As the receipt records it: a URL without a final slash, or an absolute folder."""

    @abstractmethod
    def read_checksums(self, tag: str | None) -> tuple[str | None, bytes]:
        """The release's tag, if the source tells it, and its list, cut a little past the limit."""

    @abstractmethod
    def read_attestation(self, tag: str | None) -> bytes | None:
        """Cut likewise. None if the release has none."""

    @abstractmethod
    def save_archive(self, tag: str | None, name: str, file: Path, progress: Progress | None) -> None:
        """Completes `file`, which may hold the archive's start from an earlier run."""


def is_web_page(start: bytes) -> bool:
    """What a network's sign-in page or filter sends in a file's place. No file of a release starts so."""
    return start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")


def require_archive_size(size: int) -> None:
    if size > limits.ARCHIVE_BYTES:
        raise InstallError("bad_archive", "archive.too_large", limit=limits.ARCHIVE_BYTES // limits.MIB)
