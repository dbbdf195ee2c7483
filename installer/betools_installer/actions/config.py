"""Telling an MCP client about the program."""

import os

from betools_installer.clients import CLIENTS, client_config, mcp_server
from betools_installer.errors import InstallError
from betools_installer.folder.choosing import installed_folder, running_folder
from betools_installer.paths import StrPath
from betools_installer.results import ClientConfig


def config(client: str, *, directory: StrPath | None = None, language: str = "en") -> ClientConfig:
    """The snippet that adds the installed program to an MCP client. No file is changed."""
    if client not in CLIENTS:
        raise InstallError("invalid", "config.unknown_client", client=client, clients=", ".join(CLIENTS))
    folder = installed_folder(directory)
    # With nothing installed, the running program will do: pip's, or one unpacked by hand.
    places = [folder.path, running_folder()] if directory is None else [folder.path]
    for executable in filter(os.path.isfile, (place / folder.target.executable for place in places)):
        return client_config(client, mcp_server(executable, language), folder.target.os)
    raise InstallError("not_found", "folder.no_install", path=folder.path)
