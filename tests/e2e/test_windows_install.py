"""The frozen installer with Windows' registry, drives and open files."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from betools import __version__
from tests.e2e.driving import result_of, version_of

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.fixture
def user_path():
    """Reads and sets the user's `Path`, and puts the real one back afterwards."""
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:

        def value(text=None):
            if text is not None:
                winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, text)
            text, kind = winreg.QueryValueEx(key, "Path")
            assert kind == winreg.REG_EXPAND_SZ
            return text

        real = None
        with suppress(FileNotFoundError):
            real = winreg.QueryValueEx(key, "Path")
        yield value
        if real:
            winreg.SetValueEx(key, "Path", 0, real[1], real[0])
        else:
            winreg.DeleteValue(key, "Path")


def test_link_adds_one_entry_and_an_uninstall_takes_away_only_an_entry_of_ours(binary, user_path):
    before = user_path(r"%USERPROFILE%\bin;C:\工具;")
    for _ in range(2):
        result = result_of(binary, "install", "--link")
    folder = Path(result["path"]).parent
    assert (result["link"], user_path()) == (str(folder), f"{before}{folder};")
    result_of(result["path"], "self", "uninstall")
    assert user_path() == before

    own = user_path("%LOCALAPPDATA%\\Better-Edit-Tools\\bin\\")
    result_of(binary, "install", "--link")
    result_of(result["path"], "self", "uninstall")
    assert user_path() == own


def test_an_uninstall_that_meets_an_open_file_leaves_a_program_that_runs(binary):
    program = Path(result_of(binary, "install")["path"])
    with max(program.parent.glob("*/licences/*")).open("rb"):
        done = subprocess.run([program, "self", "uninstall", "--output", "json"], capture_output=True)
    assert json.loads(done.stdout)["code"] == "permission"
    assert version_of(program) == result_of(program, "self", "check")["version"] == __version__


def test_an_uninstall_finishes_with_the_temporary_folder_on_another_drive(binary, tmp_path, monkeypatch):
    other = os.environ.get("BETOOLS_TEST_OTHER_DRIVE")
    if not other:
        pytest.skip("BETOOLS_TEST_OTHER_DRIVE names no folder on another drive")
    program = Path(result_of(binary, "install")["path"])
    for name in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(name, other)
    (warning,) = result_of(program, "self", "uninstall")["warnings"]
    (left,) = program.parent.iterdir()
    assert str(left) in warning
    assert version_of(result_of(binary, "install")["path"]) == __version__
