import json
import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import unquote

import pytest

from betools_installer import McpServer, config
from betools_installer.clients.commands import add_command
from betools_installer.clients.known import CLIENTS
from betools_installer.clients.snippets import client_config
from tests.installer.samples import (
    PROGRAM,
    TARGET,
    needs_powershell,
    needs_sh,
    powershell,
    refused,
    single_file,
    write_files,
)


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my 项目"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def running_from(monkeypatch):
    def place(folder):
        write_files(folder, {TARGET.executable: b""})
        monkeypatch.setattr(sys, "argv", [str(folder / TARGET.executable)])
        return folder / TARGET.executable

    return place


def command_in(result):
    (section,) = (tomllib if result.client == "codex" else json).loads(result.snippet).values()
    entry = section[PROGRAM]
    return entry["command"] if result.client == "opencode" else [entry["command"], *entry["args"]]


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("command", ["C:\\Users\\张 三\\new\\b.exe", '/it\'s "a"\n\x7f😀/{b}'])
def test_each_snippet_parses_back_to_the_very_paths(client, command, project):
    result = client_config(client, McpServer(command, []), [project], "linux")
    entry = {"command": command, "args": ["--root", str(project)]}
    expected = {
        "codex": {"mcp_servers": {PROGRAM: entry}},
        "opencode": {"mcp": {PROGRAM: {"type": "local", "command": [command, *entry["args"]]}}},
        "vscode": {"servers": {PROGRAM: {"type": "stdio", **entry}}},
    }.get(client, {"mcpServers": {PROGRAM: entry}})
    assert (tomllib if client == "codex" else json).loads(result.snippet) == expected
    assert result.warnings == []


ODD_SERVER = McpServer("/it's $a ‘b’ & 100%/程序", ["--lang", "zh"])
ODD_LAUNCH = [ODD_SERVER.command, *ODD_SERVER.args]
VSCODE_ENTRY = {"name": PROGRAM, "command": ODD_SERVER.command, "args": ODD_SERVER.args}
COMMANDS = {
    "claude-code": ["claude", "mcp", "add", "--scope", "user", PROGRAM, "--", *ODD_LAUNCH],
    "cline": ["cline", "mcp", "add", PROGRAM, "--yes", "--", *ODD_LAUNCH],
    "codex": ["codex", "mcp", "add", PROGRAM, "--", *ODD_LAUNCH],
    "gemini": ["gemini", "mcp", "add", "--scope", "user", PROGRAM, ODD_SERVER.command, "--", "--lang", "zh"],
    "opencode": ["opencode", "mcp", "add", PROGRAM, "--", *ODD_LAUNCH],
    "vscode": ["code", "--add-mcp", json.dumps(VSCODE_ENTRY)],
}


def test_a_clients_own_command_gives_sh_the_very_words():
    commands = {client: add_command(client, ODD_SERVER, "linux") for client in CLIENTS}
    assert {client: shlex.split(command) for client, command in commands.items() if command} == COMMANDS


@needs_powershell
def test_a_clients_own_command_gives_powershell_the_very_words(tmp_path):
    clients = [client for client in COMMANDS if client != "vscode"]
    # A function takes its words as the scripts do that npm installs.
    script = "function show { ConvertTo-Json -Compress ($args | % { [uri]::EscapeDataString($_) }) }\n"
    script += "".join(f"show {add_command(client, ODD_SERVER, 'windows')}\n" for client in clients)
    (tmp_path / "show.ps1").write_text(script, encoding="utf-8-sig")
    lines = subprocess.check_output(powershell("-File", tmp_path / "show.ps1")).splitlines()
    assert [list(map(unquote, json.loads(line))) for line in lines] == [COMMANDS[each] for each in clients]


def test_vscodes_command_on_windows_holds_nothing_that_cmd_would_act_on():
    code, stop_parsing, flag, entry = shlex.split(add_command("vscode", ODD_SERVER, "windows"))
    assert (code, stop_parsing, flag, json.loads(entry)) == ("code", "--%", "--add-mcp", VSCODE_ENTRY)
    assert not set(entry) & set("%&|<>^")


@needs_sh
def test_the_first_line_offers_the_command_and_the_rest_is_the_snippet(installed):
    output = subprocess.check_output(
        [sys.executable, "-m", "betools", "self", "config", "claude-code"], text=True
    )
    first, _, snippet = output.partition("\n")
    assert ("teams commit" in first, first.endswith(config("claude-code").command)) == (True, True)
    assert json.loads(snippet)["mcpServers"][PROGRAM]["command"] == str(installed / PROGRAM)


@pytest.mark.parametrize("client", CLIENTS)
def test_the_project_is_named_only_where_the_client_would_not_give_it(client, project, folder, running_from):
    running_from(folder)
    expected = {"cursor": "${workspaceFolder}", "claude-desktop": str(project), "cline": str(project)}
    assert command_in(config(client))[1:] == (["--root", expected[client]] if client in expected else [])


def test_the_home_folder_is_never_taken_for_the_project(home, folder, running_from, monkeypatch):
    running_from(folder)
    monkeypatch.chdir(home)
    result = config("claude-desktop")
    assert command_in(result)[1:] == []
    assert "--root" in result.warnings[0]


def test_roots_become_absolute_and_a_doubtful_one_gets_a_warning(project, home, folder, running_from):
    running_from(folder)
    (project / "$USER").mkdir()
    result = config("gemini-cli", roots=[".", "~", "absent", "$USER"])
    assert command_in(result)[2::2] == list(map(str, (project, home, project / "absent", project / "$USER")))
    absent, variable = result.warnings
    assert ("absent" in absent, "variable" in variable) == (True, True)


def test_a_snippet_belongs_where_the_system_keeps_it(project):
    def file(system):
        return client_config("claude-desktop", McpServer("", []), [], system).file

    assert file("darwin") == "~/Library/Application Support/Claude/claude_desktop_config.json"
    assert file("windows") == r"%APPDATA%\Claude\claude_desktop_config.json"
    Path(os.environ["LOCALAPPDATA"], "Packages", "Claude_abc").mkdir(parents=True)
    assert file("windows").startswith(r"%LOCALAPPDATA%\Packages\Claude_abc\LocalCache\Roaming\Claude")


def test_with_nothing_installed_config_names_the_running_program(tmp_path, monkeypatch, running_from):
    monkeypatch.setattr(sys, "argv", [str(tmp_path / PROGRAM)])
    with refused("not_found"):
        config("codex")
    running = running_from(tmp_path)
    assert command_in(config("codex")) == [str(running)]


@needs_sh
def test_under_mise_the_path_has_no_version(tmp_path, running_from):
    tool = tmp_path / "mise/installs/github-owner-repo"
    running_from(tool / "1.0.0")
    write_files(tmp_path / "mise/shims", single_file("1.0.0"))
    assert command_in(config("codex")) == [str(tmp_path / "mise/shims" / PROGRAM)]
    (tool / "latest").symlink_to("1.0.0")
    assert command_in(config("codex")) == [str(tool / "latest" / PROGRAM)]


@needs_sh
@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        (None, PROGRAM),
        ({"url": "file:///a%20clone", "dir_info": {}}, "file:///a%20clone"),
        ({"url": "https://a.invalid/r", "vcs_info": {"vcs": "git"}}, "git+https://a.invalid/r"),
        ({"url": "file:///r", "vcs_info": {"vcs": "git", "requested_revision": "v1"}}, "git+file:///r@v1"),
    ],
)
def test_under_uvx_the_snippet_runs_uvx(tmp_path, running_from, monkeypatch, origin, requirement):
    running_from(tmp_path / "cache/uv/archive-v0/7Mt/bin")
    record = {"direct_url.json": json.dumps(origin).encode()} if origin else {}
    write_files(
        tmp_path / "better_edit_tools-1.dist-info", {"METADATA": b"Name: better-edit-tools", **record}
    )
    write_files(tmp_path, {"uvx": b""})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("UV", str(tmp_path / "uv"))
    assert command_in(config("codex")) == [str(tmp_path / "uvx"), "--from", requirement, PROGRAM]


@needs_sh
def test_config_changes_no_file_and_passes_the_language_on(home, installed):
    before = set(home.rglob("*"))
    assert command_in(config("codex", language="zh")) == [str(installed / PROGRAM), "--lang", "zh"]
    assert set(home.rglob("*")) == before
    with refused("invalid"):
        config("emacs")
