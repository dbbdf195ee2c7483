import json
import os
import sys
import tomllib
from pathlib import Path

import pytest

from betools_installer import McpServer, config
from betools_installer.clients.known import CLIENTS
from betools_installer.clients.snippets import client_config
from tests.installer.samples import PROGRAM, TARGET, needs_sh, refused, single_file, write_files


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
