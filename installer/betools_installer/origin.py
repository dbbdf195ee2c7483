"""Where the running program comes from. A release workflow leaves a record of that beside this file."""

import json
from pathlib import Path
from typing import NamedTuple

DEFAULT_SOURCE = "https://github.com/conglinyizhi/better-edit-tools-mcp/releases"
RECORD = Path(__file__).with_name("origin.json")


class Origin(NamedTuple):
    releases: str = DEFAULT_SOURCE
    """The releases address of the repository whose workflow built this program."""
    repository_id: str | None = None
    """GitHub's number for that repository, which outlives a rename."""
    attests: bool = False
    """Whether that workflow attests its releases in public, which a private repository cannot."""


def origin() -> Origin:
    """Read the record. A program that no workflow built has none, and takes the defaults."""
    return Origin(**json.loads(RECORD.read_bytes())) if RECORD.is_file() else Origin()
