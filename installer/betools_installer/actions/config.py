"""Telling an MCP client about the program."""

from collections.abc import Iterable

from betools_installer.clients.known import CLIENTS, client_named
from betools_installer.clients.launch import lasting_command
from betools_installer.clients.snippets import client_config, language_arguments
from betools_installer.errors import InstallError
from betools_installer.folder.choosing import executable_to_name
from betools_installer.language import speaking
from betools_installer.paths import StrPath, absolute
from betools_installer.results import ClientConfig, McpServer
from betools_installer.target import this_machine


def config(
    client: str, *, directory: StrPath | None = None, language: str = "en", roots: Iterable[StrPath] = ()
) -> ClientConfig:
    """Give the snippet and the command that add the installed program to an MCP client. No file is changed.

    `roots` are the folders that the server may edit, in place of the client's project.
    """
    known = client_named(client)
    if known is None:
        raise InstallError("invalid", "config.unknown_client", client=client, clients=", ".join(CLIENTS))
    command, *arguments = lasting_command(executable_to_name(directory))
    server = McpServer(command, [*arguments, *language_arguments(language)])
    folders = [absolute(root) for root in ([roots] if isinstance(roots, str) else roots)]
    with speaking("zh" if language == "zh" else "en"):
        return client_config(known, server, folders, this_machine().os)
