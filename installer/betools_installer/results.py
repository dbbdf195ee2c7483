"""What the installer's functions return. The fields are those of `--output json`."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Literal

Progress = Callable[[int, int | None], None]
"""Called with the bytes downloaded so far, and the total if it is known."""

Verified = Literal["attestation", "checksum"]


@dataclass(frozen=True)
class McpServer:
    """How an MCP client starts the program."""

    command: str
    args: list[str]


@dataclass(frozen=True)
class Installed:
    path: Path
    version: str
    tag: str | None
    """None when the source named no tag, as a local folder does not."""
    os: str
    arch: str
    sha256: str | None
    """The archive's. Like `source`, None for a program that was put there by hand."""
    source: str | None
    changed: bool
    mcp: McpServer
    _: KW_ONLY
    verified: Verified | None = None
    """None for a program that was put there by hand."""
    signer: str | None = None
    """The `OWNER/REPO` whose attestation was checked."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Updated(Installed):
    latest: str
    """The newest version at the source, or the pinned one."""
    update_available: bool
    """True only after a check that found a newer version."""


@dataclass(frozen=True)
class Checked:
    path: Path
    version: str
    files: int
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ClientConfig:
    client: str
    file: str
    """Where the snippet belongs."""
    snippet: str
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Uninstalled:
    path: Path


@dataclass(frozen=True)
class Skill:
    text: str
