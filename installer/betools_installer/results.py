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
    """The archive's digest. It and `source` are None for a program that was put there by hand."""
    source: str | None
    changed: bool
    mcp: McpServer
    _: KW_ONLY
    verified: Verified | None = None
    """None for a program that was put there by hand."""
    signer: str | None = None
    """The `OWNER/REPO` whose attestation was checked."""
    link: str | None = None
    """What `--link` made: the link's path or, on Windows, the entry in the user's `Path`."""
    hint: str | None = None
    """How to put the program on `PATH`, after an install that left it off."""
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
    command: str | None = None
    """The client's own command for a user-wide entry, if it has one. It is quoted for sh or PowerShell."""


@dataclass(frozen=True)
class Uninstalled:
    path: Path
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Skill:
    text: str
