"""An uninstall finishes, or leaves a program that runs. With `--purge` it takes the edit history along."""

import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from betools_installer import install, uninstall
from tests.installer.samples import contents, names_in, needs_sh, refused, running_version, write_files

pytestmark = needs_sh


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def command(*words):
    return subprocess.run([sys.executable, "-m", "betools", *words], capture_output=True, text=True)


@pytest.mark.parametrize("error", [PermissionError(errno.EACCES, "in use"), KeyboardInterrupt()], ids=repr)
def test_a_file_that_cannot_be_moved_leaves_everything_in_place(installed, home, monkeypatch, error):
    link = Path(install(link=True).link)
    history = write_files(home, {"history": b"x"}) / "history"
    before, replace = files_in(home), os.replace

    def replace_all_but_the_last(file, place):
        if file == installed / contents("1.0.0") / "version":
            raise error
        replace(file, place)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_all_but_the_last)
        with refused("permission") if isinstance(error, OSError) else pytest.raises(KeyboardInterrupt):
            uninstall(purge=[history])
    assert (files_in(home), running_version(installed)) == (before, "1.0.0")
    uninstall(purge=[history])
    assert (files_in(home), link.is_symlink()) == ({}, False)


def test_history_that_cannot_be_removed_keeps_the_program_for_another_try(installed, tmp_path):
    with refused("permission") as caught:
        uninstall(purge=[tmp_path])
    assert str(tmp_path) in str(caught.value)
    assert running_version(installed) == "1.0.0"


@pytest.mark.parametrize("same_drive", [True, False])
def test_running_files_that_cannot_be_deleted_as_on_windows(installed, tmp_path, monkeypatch, same_drive):
    replace, unlink = os.replace, os.unlink

    def unlink_all_but_running_files(path, **options):
        if len(os.path.basename(path)) == 16:
            raise PermissionError(errno.EACCES, "in use")
        unlink(path, **options)

    def replace_within_a_drive(file, place):
        if not same_drive and Path(place).parent == tmp_path:
            raise OSError(errno.EXDEV, "another drive")
        replace(file, place)

    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(tmp_path))
        patch.setattr(os, "unlink", unlink_all_but_running_files)
        patch.setattr(os, "replace", replace_within_a_drive)
        warnings = uninstall().warnings
    if same_drive:
        assert (warnings, installed.exists()) == ([], False)
    else:
        assert str(installed / ".better-edit-tools") in warnings[0]
        assert names_in(installed) <= {".better-edit-tools", ".better-edit-tools.lock"}
        assert install().changed
        assert names_in(installed / ".better-edit-tools") == {"receipt.json"}


def test_the_history_stays_unless_it_is_purged(installed, home, project, monkeypatch):
    command("write", "a.txt", "--content", "x")
    command("self", "uninstall")
    assert files_in(home)
    install()
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_PERSIST", "false")
    assert "edit history" in command("self", "uninstall", "--purge").stdout
    assert [path for path in home.rglob("*") if "better-edit-tools" in str(path.relative_to(home))] == []


def test_in_a_folder_of_the_users_only_our_files_are_purged(installed, project, tmp_path, monkeypatch):
    mine = ["notes.sqlite3", "0123456789abcdef.sqlite3.bak", "more/0123456789abcdef.sqlite3"]
    state = write_files(tmp_path / "state", dict.fromkeys(mine, b"mine"))
    before = files_in(state)
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(state))
    command("write", "a.txt", "--content", "x")
    (database,) = state.glob("????????????????*.sqlite3")
    database.write_bytes(b"damaged" * 1000)
    command("write", "b.txt", "--content", "x")
    assert list(state.glob("*.damaged"))

    assert command("self", "uninstall", "--purge", "--dir", "mistyped").returncode == 1
    assert database.exists()
    assert str(state) in command("self", "uninstall", "--purge").stdout
    assert files_in(state) == before
