"""Tells each package that a workflow builds which repository it comes from."""

import json
import os
from pathlib import Path

from betools_installer.origin import RECORD, Origin
from release.project import workflow_releases


def record_origin(package_folder: Path) -> None:
    """Make a fork's package install from the fork, and require the fork's attestation."""
    if releases := workflow_releases():
        # A private repository's program must not demand an attestation that its workflow cannot make.
        attests = os.environ.get("RELEASE_SIGNED") != "false"
        origin = Origin(releases, os.environ.get("GITHUB_REPOSITORY_ID"), attests)
        package_folder.mkdir(parents=True, exist_ok=True)
        (package_folder / RECORD.name).write_bytes(json.dumps(origin._asdict()).encode())
