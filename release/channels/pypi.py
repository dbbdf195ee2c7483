"""The sdist and the wheel."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from release.channels.listing import Listing
from release.origin import record_origin
from release.project import ROOT, run

_NOT_SOURCE = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "build", "dist", "site")


def build_packages(folder: Path, listing: Listing) -> None:
    """Write the sdist, and the wheel made from it. Without isolation, the pinned backend is used."""
    with tempfile.TemporaryDirectory() as work_folder:
        source = shutil.copytree(ROOT, Path(work_folder, "source"), ignore=_NOT_SOURCE)
        record_origin(source / "installer" / "betools_installer")
        readme = source / "README.md"
        readme.write_bytes(_for_the_index(readme.read_text(encoding="utf-8"), listing).encode())
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder.resolve(), cwd=source)


def _for_the_index(readme: str, listing: Listing) -> str:
    """Mend the README's links, and add the comment that tells the MCP registry who owns the package."""
    readme = listing.with_absolute_links(readme)
    readme = re.sub(r"<!-- mcp-name: .*? -->\n?", "", readme)
    return f"{readme}\n<!-- mcp-name: {listing.registry_name} -->\n"
