"""Each MCP client's way to declare a stdio server."""

import json
import os
import re
from pathlib import Path

from betools_installer.clients.commands import add_command
from betools_installer.clients.known import CLIENTS, Project
from betools_installer.messages import say
from betools_installer.results import ClientConfig, McpServer
from betools_installer.target import PROGRAM

_APP_DATA = {"darwin": "~/Library/Application Support", "windows": "%APPDATA%"}


def language_arguments(language: str) -> list[str]:
    # Clients seldom pass LANG on, so the language goes into the arguments.
    return ["--lang", "zh"] if language == "zh" else []


def client_config(client: str, server: McpServer, roots: list[Path], system: str) -> ClientConfig:
    warnings = [say("config.no_such_root", path=root) for root in roots if not os.path.isdir(root)]
    project, variables = CLIENTS[client].project, CLIENTS[client].variables
    if not roots and project is Project.BY_PATH:
        roots = _working_project()
        key = "config.root_assumed" if roots else "config.root_needed"
        warnings.append(say(key, client=client, path=Path.cwd()))
    folders = [str(root) for root in roots]
    for path in (server.command, *server.args, *folders):
        if variables and (variable := re.search(variables, path)):
            warnings.append(say("config.variable", client=client, path=path, variable=variable[0]))
    if not folders and project is Project.BY_VARIABLE:
        folders = ["${workspaceFolder}"]
    arguments = [*server.args, *(word for folder in folders for word in ("--root", folder))]
    server = McpServer(server.command, arguments)
    command = add_command(client, server, system)
    return ClientConfig(client, _file(client, system), _snippet(client, server), warnings, command)


def _working_project() -> list[Path]:
    """Take the working folder for the project, unless it is the home folder or a folder above that."""
    here = Path.cwd()
    return [] if here == here.parent or Path.home().resolve().is_relative_to(here) else [here]


def _file(client: str, system: str) -> str:
    app_data = _APP_DATA.get(system, "~/.config")
    if system == "windows" and client == "claude-desktop":
        # The Windows store gives its apps a private copy of %APPDATA%.
        for package in Path(os.environ.get("LOCALAPPDATA", ""), "Packages").glob("Claude_*"):
            app_data = f"%LOCALAPPDATA%/Packages/{package.name}/LocalCache/Roaming"
    file = CLIENTS[client].file.format(app_data=app_data)
    return file.replace("~", "%USERPROFILE%").replace("/", "\\") if system == "windows" else file


def _snippet(client: str, server: McpServer) -> str:
    entry = {"command": server.command, "args": server.args}
    match client:
        case "codex":
            # JSON's strings and arrays are TOML's too, but for DEL, which TOML wants escaped.
            values = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items())
            return "\n".join((f"[mcp_servers.{PROGRAM}]", *values)).replace("\x7f", "\\u007f")
        case "opencode":
            section, entry = "mcp", {"type": "local", "command": [server.command, *server.args]}
        case "vscode":
            section, entry = "servers", {"type": "stdio", **entry}
        case _:
            section = "mcpServers"
    return json.dumps({section: {PROGRAM: entry}}, indent=2, ensure_ascii=False)
