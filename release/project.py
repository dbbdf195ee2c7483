"""Facts about the checkout that every release step shares. Needs only the standard library."""

import os
import runpy
import subprocess
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = "better-edit-tools"
PACKAGE_FOLDERS = (ROOT / "server" / "betools", ROOT / "installer" / "betools_installer")
# Every time stamp in a build. A constant keeps builds equal with or without a git history.
BUILD_TIME = 1_700_000_000


class ReleaseError(Exception):
    """A release step cannot go on; the message says why and what to do."""


def version() -> str:
    return str(runpy.run_path(str(ROOT / "server" / "betools" / "_version.py"))["__version__"])


def check_tag(tag: str) -> None:
    if tag != f"v{version()}":
        raise ReleaseError(
            f"The tag is {tag} but the version is {version()}. "
            f"Tag this commit v{version()}, or change server/betools/_version.py."
        )


def run(*command: str | Path, env: Mapping[str, str] | None = None, cwd: Path = ROOT) -> str:
    """Run a command and return its stdout. Its stderr is shown only if it fails."""
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except FileNotFoundError:
        raise ReleaseError(f"{command[0]} is needed and was not found; install it.") from None
    if done.returncode:
        words = " ".join(map(str, command))
        raise ReleaseError(f"`{words}` ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def workflow_releases() -> str | None:
    """Return the releases address of the repository whose workflow is running."""
    server, repository = os.environ.get("GITHUB_SERVER_URL"), os.environ.get("GITHUB_REPOSITORY")
    return f"{server}/{repository}/releases" if server and repository else None
