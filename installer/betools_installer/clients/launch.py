"""A command that starts the program and still does after an upgrade."""

import json
import os
import re
import shutil
from importlib import metadata
from pathlib import Path

from betools_installer.target import PROGRAM


def lasting_command(executable: Path) -> list[str]:
    """Give a command that avoids uvx's cache and mise's folder for one version, since both go away."""
    if any(re.fullmatch(r"(archive|builds|environments)-v\d+", part) for part in executable.parts):
        return [_uvx(executable.suffix), "--from", _requirement(), PROGRAM]
    return [str(_past_mise_version(executable))]


def _past_mise_version(executable: Path) -> Path:
    for installs in executable.parents:
        if installs.name == "installs":
            parts = executable.relative_to(installs).parts
            latest = Path(installs, parts[0], "latest", *parts[2:])
            # A shim needs the tool in mise's config for the client's folder, so it comes second.
            for alias in (latest, installs.parent / "shims" / executable.name):
                if alias.is_file():
                    return alias
    return executable


def _uvx(suffix: str) -> str:
    """Find the absolute path of uvx, because a desktop client does not have the shell's PATH."""
    # uv tells its children where it is.
    beside_uv = os.path.join(os.path.dirname(os.environ.get("UV", "")), f"uvx{suffix}")
    found = shutil.which("uvx") or shutil.which(beside_uv)
    return str(_past_mise_version(Path(found).absolute())) if found else "uvx"


def _requirement() -> str:
    """Recover what uvx was told to run. The name alone would mean the package of that name in the index."""
    record = metadata.distribution(PROGRAM).read_text("direct_url.json")
    if record is None:
        return PROGRAM
    origin = json.loads(record)
    if repository := origin.get("vcs_info"):
        url, revision = f"{repository['vcs']}+{origin['url']}", repository.get("requested_revision")
        return f"{url}@{revision}" if revision else url
    return str(origin["url"])
