"""Each MCP client's own command that adds a server for all of a user's projects."""

import json
import re
import shlex
import subprocess

from betools_installer.results import McpServer
from betools_installer.target import PROGRAM


def add_command(client: str, server: McpServer, system: str) -> str | None:
    """Write the command for sh or, on Windows, for PowerShell. Return None if the client has none."""
    launch = [server.command, *server.args]
    match client:
        case "claude-code":
            words = ["claude", "mcp", "add", "--scope", "user", PROGRAM, "--", *launch]
        case "cline":
            words = ["cline", "mcp", "add", PROGRAM, "--yes", "--", *launch]
        case "codex" | "opencode":
            words = [client, "mcp", "add", PROGRAM, "--", *launch]
        case "gemini":
            words = ["gemini", "mcp", "add", "--scope", "user", PROGRAM, server.command, "--", *server.args]
        case "vscode":
            entry = json.dumps({"name": PROGRAM, "command": server.command, "args": server.args})
            if system == "windows":
                return f"code --% --add-mcp {_for_batch_file(entry)}"
            words = ["code", "--add-mcp", entry]
        case _:
            return None
    if words[-1] == "--":
        words.pop()
    return " ".join(map(_for_powershell, words)) if system == "windows" else shlex.join(words)


def _for_powershell(word: str) -> str:
    # A bare `--` is quoted too, because PowerShell drops it on the way to a client that npm installed.
    if re.fullmatch(r"(--)?[a-z][a-z-]*", word):
        return word
    # PowerShell also takes curly quotes for quotes.
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _for_batch_file(json_text: str) -> str:
    """Quote JSON for `code.cmd`, which PowerShell hands the rest of the line as it is, after `--%`."""
    without_operators = re.sub(r"[%!^&|<>()]", lambda match: f"\\u{ord(match[0]):04x}", json_text)
    return subprocess.list2cmdline([without_operators])
