"""The MCP clients that have a snippet, and how they differ."""

from enum import Enum, auto
from typing import NamedTuple


class Project(Enum):
    """How the server learns the project's folder."""

    GIVEN = auto()
    """The client starts the server there, or offers it as a root."""
    BY_VARIABLE = auto()
    """The client puts it in the place of `${workspaceFolder}`."""
    BY_PATH = auto()
    """The client cannot tell, so the snippet has to name it."""


class Client(NamedTuple):
    file: str
    project: Project
    variables: str | None = None
    """A pattern for the text that the client replaces in a path, and has no way to escape."""

    @property
    def has_file_in_project(self) -> bool:
        return not self.file.startswith(("~", "{"))


_BRACED = r"\$\{.+?\}"

CLIENTS = {
    "claude-code": Client(".mcp.json", Project.GIVEN, _BRACED),
    "claude-desktop": Client("{app_data}/Claude/claude_desktop_config.json", Project.BY_PATH),
    "cline": Client("~/.cline/data/settings/cline_mcp_settings.json", Project.BY_PATH, _BRACED),
    "codex": Client("~/.codex/config.toml", Project.GIVEN),
    "cursor": Client("~/.cursor/mcp.json", Project.BY_VARIABLE, _BRACED),
    "gemini": Client("~/.gemini/settings.json", Project.GIVEN, rf"{_BRACED}|\$\w+"),
    "kimi": Client("~/.kimi-code/mcp.json", Project.GIVEN),
    "opencode": Client("~/.config/opencode/opencode.json", Project.GIVEN, r"\{(?:env|file):.+?\}"),
    "vscode": Client(".vscode/mcp.json", Project.GIVEN, _BRACED),
}


def client_named(name: str) -> str | None:
    """Return the key in `CLIENTS`, if any. Several clients also go by a name that ends in "-cli"."""
    key = name.lower().removesuffix("-cli")
    return key if key in CLIENTS else None
