"""The installer inside the frozen program, looking after the frozen program."""

import json
import os
import subprocess
import sys

import pytest

from betools._version import __version__
from betools_installer import rollback
from tests.installer.samples import TARGET, names_in, needs_sh, publish


def call(program, *words):
    done = subprocess.run([program, *words, "--output", "json"], capture_output=True)
    assert done.stderr == b""
    result = json.loads(done.stdout)
    assert done.returncode == (result["status"] == "error")
    return result


def test_an_install_checks_repairs_and_removes_itself(binary, real_release, tmp_path):
    folder = tmp_path / "我的 tools"
    result = call(binary, "install", "--dir", folder, "--lang", "zh")
    assert (
        " ".join(result)
        == "status path version tag os arch sha256 source changed mcp verified signer link hint warnings"
    )
    program = result["path"]
    assert result["mcp"] == {"command": program, "args": ["--lang", "zh"]}
    assert call(program, "self", "check")["version"] == __version__
    assert not call(program, "self", "update")["changed"]
    assert json.dumps(program, ensure_ascii=False) in call(program, "self", "config", "vscode")["snippet"]

    damaged = next(path for path in folder.glob("*/licences/**/*") if path.is_file())
    damaged.write_bytes(b"")
    assert damaged.name in call(program, "self", "check")["message"]
    assert call(program, "install", "--dir", folder)["changed"]
    assert call(program, "self", "check")["status"] == "ok"

    assert call(program, "self", "uninstall") == {"status": "ok", "path": program, "warnings": []}
    assert names_in(folder) == set()


@needs_sh
def test_a_frozen_program_unpacked_by_hand_is_taken_over_with_its_contents(host, release_archive, folder):
    folder.mkdir(parents=True)
    subprocess.run(["tar", "xzf", release_archive, "-C", folder], check=True)
    publish(host, "99.0.0")
    assert call(folder / TARGET.executable, "self", "update")["version"] == "99.0.0"
    assert rollback().version == __version__
    assert call(folder / TARGET.executable, "self", "check")["files"] > 100


def test_a_program_unpacked_by_hand_checks_itself_and_says_what_it_could_not_compare(binary):
    before = names_in(binary.parent)
    result = call(binary, "self", "check")
    assert (result["path"], result["version"]) == (str(binary), __version__)
    assert "by hand" in result["warnings"][0]
    assert names_in(binary.parent) == before


def test_a_failure_is_told_in_chinese_on_stderr(binary):
    done = subprocess.run([binary, "--lang", "zh", "install", "9.9.9"], capture_output=True)
    assert (done.returncode, done.stdout) == (1, b"")
    assert "没有找到" in done.stderr.decode()


@pytest.mark.parametrize("words", [["self", "config"], ["self", "config", "emacs"], ["install", "1", "2"]])
def test_wrong_usage_exits_with_2(binary, words):
    assert subprocess.run([binary, *words], capture_output=True).returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="reads a pseudo-terminal to its end")
def test_a_terminal_gets_a_progress_bar_and_stdout_ends_with_the_path(binary, host, folder):
    import termios

    publish(host, "1.0.0")
    host.faults = [503]
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    output = subprocess.check_output([binary, "install"], stderr=terminal, text=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"%|" in shown.read(4096)
    assert "--lang" in output
    assert output.splitlines()[-1] == str(folder / TARGET.executable)
