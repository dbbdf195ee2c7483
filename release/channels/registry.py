"""`server.json`, the entry for the MCP registry."""

import json
import os
from pathlib import Path

from betools_installer.digests import digest_of
from release.channels.listing import Listing
from release.project import PROGRAM

_SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
_STDIO = {"transport": {"type": "stdio"}}


def write_entry(folder: Path, bundles: list[Path], listing: Listing) -> None:
    downloads = f"{listing.repository_url}/releases/download/v{listing.version}"
    packages: list[dict[str, object]] = [
        {
            "registryType": "mcpb",
            "identifier": f"{downloads}/{each.name}",
            "fileSha256": digest_of(each),
            **_STDIO,
        }
        for each in bundles
    ]
    # The registry refuses an entry that names a package which is not published.
    if os.environ.get("RELEASE_TO_PYPI") == "true":
        packages.insert(0, _python_package(listing))
    entry = {
        "$schema": _SCHEMA,
        "name": listing.registry_name,
        "description": listing.description,
        "version": listing.semantic_version,
        "repository": {"url": listing.repository_url, "source": "github"},
        "packages": packages,
    }
    (folder / "server.json").write_bytes(json.dumps(entry, indent=2).encode() + b"\n")


def _python_package(listing: Listing) -> dict[str, object]:
    root = {
        "type": "named",
        "name": "--root",
        "description": "A folder whose files may be edited. By default, the client's project",
        "format": "filepath",
        "isRepeated": True,
    }
    return {
        "registryType": "pypi",
        "identifier": PROGRAM,
        "version": listing.version,
        "runtimeHint": "uvx",
        "packageArguments": [root],
        **_STDIO,
    }
