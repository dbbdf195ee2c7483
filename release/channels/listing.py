"""What every channel says about the project."""

import re
import tomllib
from typing import NamedTuple

from betools_installer.origin import DEFAULT_SOURCE
from release.project import PROGRAM, ROOT, version, workflow_releases


class Listing(NamedTuple):
    repository_url: str
    description: str
    version: str

    @property
    def owner(self) -> str:
        return self.repository_url.split("/")[-2]

    @property
    def registry_name(self) -> str:
        # The MCP registry lets a GitHub workflow publish only under its owner's name.
        return f"io.github.{self.owner}/{PROGRAM}"

    @property
    def semantic_version(self) -> str:
        """Spell the version as the other channels do: Python's `1.0.0rc1` is `1.0.0-rc1`."""
        return re.sub(r"^(\d+\.\d+\.\d+)\.?(?=[a-z])", r"\1-", self.version)

    def with_absolute_links(self, markdown: str) -> str:
        """Point relative links at this version's files, for a page that is shown outside the repository."""
        files = f"{self.repository_url}/blob/v{self.version}"
        return re.sub(r"\]\((?!https?:|#)", lambda _: f"]({files}/", markdown)


def listing() -> Listing:
    """Describe the project. In a fork's workflow, the repository is the fork."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    repository_url = (workflow_releases() or DEFAULT_SOURCE).removesuffix("/releases")
    return Listing(repository_url, project["description"], version())
