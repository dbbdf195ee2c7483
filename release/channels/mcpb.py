"""An MCP bundle, which a desktop client installs with a click: the archive's files and a manifest."""

import json
import tarfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from betools_installer.target import Target
from release.channels.listing import Listing
from release.channels.zipping import write_zip
from release.project import PROGRAM, ReleaseError


def write_bundle(folder: Path, target: Target, listing: Listing) -> Path:
    """Write one platform's bundle. A manifest cannot name an architecture, so the file's name does."""
    bundle = folder / f"{PROGRAM}-{target.os}-{target.arch}.mcpb"
    manifest = json.dumps(_manifest(target, listing), indent=2).encode()
    write_zip(bundle, chain([("manifest.json", 0o644, manifest)], _files_of(folder / target.archives[0])))
    return bundle


def _manifest(target: Target, listing: Listing) -> dict[str, object]:
    entry_point = f"server/{target.executable}"
    command = [f"${{__dirname}}/{entry_point}", "--root", "${user_config.project}"]
    if target.os != "windows":
        # Claude Desktop is reported to unpack a bundle without its run bits.
        command = ["/bin/sh", "-c", '[ -x "$0" ] || chmod +x "$0"; exec "$0" "$@"', *command]
    project = {
        "type": "directory",
        "title": "Project folder",
        "description": "The folder whose files may be read and edited",
        "required": True,
    }
    return {
        "manifest_version": "0.3",
        "name": PROGRAM,
        "version": listing.semantic_version,
        "description": listing.description,
        "author": {"name": f"The {PROGRAM} contributors"},
        "repository": {"type": "git", "url": listing.repository_url},
        "license": "MIT",
        "server": {
            "type": "binary",
            "entry_point": entry_point,
            "mcp_config": {"command": command[0], "args": command[1:]},
        },
        "tools_generated": True,
        "user_config": {"project": project},
        "compatibility": {"platforms": ["win32" if target.os == "windows" else target.os]},
    }


def _files_of(archive: Path) -> Iterator[tuple[str, int, bytes]]:
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                if content := tar.extractfile(member):
                    yield f"server/{member.name}", member.mode, content.read()
    except tarfile.TarError as error:
        raise ReleaseError(f"{archive} cannot be read ({error}). Build it again.") from error
