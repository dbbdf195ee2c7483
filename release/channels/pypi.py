"""The sdist and the wheel."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from release.channels.listing import Listing
from release.project import ROOT, run

_NOT_SOURCE = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "build", "dist", "site")


def build_packages(folder: Path, listing: Listing) -> None:
    """Writes the sdist, and the wheel made from it. Without isolation, the pinned backend is used."""
    with tempfile.TemporaryDirectory() as work_folder:
        source = shutil.copytree(ROOT, Path(work_folder, "source"), ignore=_NOT_SOURCE)
        readme = source / "README.md"
        readme.write_bytes(_for_the_index(readme.read_text(encoding="utf-8"), listing).encode())
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder.resolve(), cwd=source)


def _for_the_index(readme: str, listing: Listing) -> str:
    """Relative links lead nowhere there. The comment tells the MCP registry who owns the package."""
    files = f"{listing.repository_url}/blob/v{listing.version}"
    readme = re.sub(r"\]\((?!https:|#)", lambda _: f"]({files}/", readme)
    readme = re.sub(r"<!-- mcp-name: .*? -->\n?", "", readme)
    return f"{readme}\n<!-- mcp-name: {listing.registry_name} -->\n"
