import json
import platform
import subprocess
import sys
from contextlib import nullcontext
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from betools_installer import config, install, skill, target
from betools_installer.target import target_for, this_target
from tests.installer.samples import TARGET, refused, write_files

UNIX = ".local/share/better-edit-tools/bin/better-edit-tools"
WINDOWS = r"C:\Users\me\AppData\Local\better-edit-tools\bin\better-edit-tools.exe"


@pytest.mark.parametrize(
    ("system", "machine", "name", "path"),
    [
        ("linux", "x86_64", "linux-amd64", UNIX),
        ("linux", "aarch64", "linux-arm64", UNIX),
        ("darwin", "x86_64", "darwin-amd64", UNIX),
        ("darwin", "arm64", "darwin-arm64", UNIX),
        ("win32", "AMD64", "windows-amd64", WINDOWS),
        ("win32", "ARM64", "windows-arm64", WINDOWS),
    ],
)
def test_each_of_the_six_targets_has_its_archive_and_path(home, monkeypatch, system, machine, name, path):
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", r"C:\Users\me\AppData\Local")
    target = target_for(system, machine, "glibc" if system == "linux" else "")
    assert target.archives[0] == f"better-edit-tools-{name}.tar.gz"
    assert PureWindowsPath(target.default_folder, target.executable) == PureWindowsPath(home, path)


@pytest.mark.skipif(sys.platform == "win32", reason="XDG paths must be POSIX paths")
@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_xdg_data_home_is_honoured(system, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert target_for(system, "arm64", "glibc").default_folder == tmp_path / "better-edit-tools/bin"


@pytest.mark.parametrize(
    "machine",
    [
        ("linux", "x86_64", "musl"),
        ("linux", "x86_64", ""),
        ("linux", "armv7l", "glibc"),
        ("freebsd14", "amd64", ""),
        ("win32", "x86", ""),
    ],
)
def test_any_other_machine_is_sent_to_pip(machine):
    with refused("unsupported_platform") as caught:
        target_for(*machine)
    assert "with pip" in str(caught.value)


def test_a_machine_without_a_release_still_gets_its_config_from_pips_copy(tmp_path, monkeypatch):
    program = write_files(tmp_path, {TARGET.executable: b""}) / TARGET.executable
    monkeypatch.setattr(sys, "argv", [str(program)])
    monkeypatch.setattr(target, "_machine", lambda: "riscv64")
    assert json.dumps(str(program)) in config("codex").snippet
    assert str(program) in skill().text
    with refused("unsupported_platform"):
        install()


@pytest.mark.parametrize(("answer", "arch"), [(b"1\n", "arm64"), (b"0\n", "amd64"), (b"", "amd64")])
def test_under_rosetta_the_hardware_counts(monkeypatch, answer, arch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(platform, "machine", lambda: "x86_64")
        patch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=answer))
        assert this_target() == ("darwin", arch)


def test_on_windows_on_arm_the_hardware_counts(monkeypatch):
    registry = SimpleNamespace(
        HKEY_LOCAL_MACHINE=0, OpenKey=lambda *_: nullcontext(), QueryValueEx=lambda *_: ("ARM64", 1)
    )
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(platform, "machine", lambda: "AMD64")
        patch.setitem(sys.modules, "winreg", registry)
        assert this_target() == ("windows", "arm64")
