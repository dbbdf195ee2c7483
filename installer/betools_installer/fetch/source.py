"""What every source of releases can do."""

import codecs
from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.results import Progress

CHECKSUMS = "checksums.txt"
ATTESTATION = "attestation.sigstore.json"


class Checksums(NamedTuple):
    content: bytes
    """Reading stops a little past the size limit, so that a file which is too large shows as that."""
    tag: str | None
    """None if neither the request nor the source names the release."""
    moved_to: str | None = None
    """The releases address that the source redirected to, if it is another."""


class Source(ABC):
    """A place that holds releases. A `tag` of None means its latest."""

    def __init__(self, address: str) -> None:
        self.address = address
        """As the receipt records it: a URL without a final slash, or an absolute folder."""

    @abstractmethod
    def read_checksums(self, tag: str | None) -> Checksums:
        """Read a release's list of checksums."""

    @abstractmethod
    def read_attestation(self, tag: str | None) -> bytes | None:
        """Read a release's attestation, up to a little past the size limit. Return None if it has none."""

    @abstractmethod
    def save_archive(self, tag: str | None, name: str, file: Path, progress: Progress | None) -> None:
        """Complete `file`, which may hold the archive's start from an earlier run."""


def is_web_page(start: bytes) -> bool:
    """Tell whether a sign-in page or a firewall answered. No file of a release starts with `<`."""
    return start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")


def require_archive_size(size: int) -> None:
    if size > limits.ARCHIVE_BYTES:
        raise InstallError("bad_archive", "archive.too_large", limit=limits.ARCHIVE_BYTES // limits.MIB)
