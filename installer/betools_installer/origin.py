"""Where the running program comes from. A release workflow leaves a record of that beside this file."""

from pathlib import Path

DEFAULT_SOURCE = "https://github.com/conglinyizhi/better-edit-tools-mcp/releases"


def built_from() -> str | None:
    """The releases of the repository whose workflow built this program."""
    record = Path(__file__).with_name("built_from.txt")
    return record.read_text(encoding="utf-8").strip() if record.is_file() else None


def is_signed_build() -> bool:
    """Whether a workflow built this program and attests in public, which a private repository cannot."""
    return built_from() is not None and not Path(__file__).with_name("unsigned.txt").exists()
