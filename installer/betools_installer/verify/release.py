"""What is asked for, and what a source offers."""

from dataclasses import dataclass

from betools_installer.fetch.source import Source
from betools_installer.target import Target
from betools_installer.verify.signer import Signer


@dataclass(frozen=True)
class Request:
    source: Source
    target: Target
    tag: str | None = None
    """None for the latest."""
    sha256: str | None = None
    """A digest that the archive must have, besides the listed one."""
    signer: Signer | None = None
    signature_required: bool = False


@dataclass(frozen=True)
class Release:
    source: Source
    tag: str | None
    """None if neither the request nor the source names one."""
    archive: str
    sha256: str
    signer: Signer | None = None
    """None until the attestation has been checked."""
    signed_tag: str | None = None
    """The tag that the attestation names."""
    warnings: tuple[str, ...] = ()

    @property
    def known_tag(self) -> str | None:
        return self.tag or self.signed_tag
