"""Each warning about the machine, and that following its advice ends it."""

import os
import stat
import subprocess

import pytest

from betools_installer import config, install, uninstall
from tests.installer.samples import PROGRAM, needs_sh, publish, write_files

pytestmark = needs_sh
needs_root = pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs root")
NOBODY = 65534


def follow(warning):
    subprocess.run(warning.partition("run: ")[2].removeprefix("sudo "), shell=True, check=True)


def test_another_copy_that_comes_first_on_path_is_named_and_not_run(installed, tmp_path, monkeypatch):
    write_files(tmp_path, {PROGRAM: f"#!/bin/sh\ntouch '{tmp_path}/ran'\n".encode()})
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    (warning,) = install().warnings
    assert str(tmp_path / PROGRAM) in warning
    assert not (tmp_path / "ran").exists()
    monkeypatch.setenv("PATH", str(installed), prepend=os.pathsep)
    assert install().warnings == []


def test_a_strict_umask_warns_only_outside_the_home_folder(host, tmp_path, monkeypatch):
    publish(host, "1.0.0")
    shared = tmp_path / "it's shared" / "bin"
    usual = os.umask(0o077)
    try:
        assert install().warnings == []
        (warning,) = install(directory=shared).warnings
    finally:
        os.umask(usual)
    # The advice also opens the folders above, which are pytest's own.
    modes = {path: path.stat().st_mode for path in tmp_path.parents if not path.stat().st_mode & stat.S_IXOTH}
    follow(warning)
    for path, mode in modes.items():
        path.chmod(mode)
    assert all(path.stat().st_mode & stat.S_IROTH for path in shared.rglob("*"))
    assert all(path.stat().st_mode & stat.S_IXOTH for path in (shared / PROGRAM, shared, shared.parent))
    assert install(directory=shared).warnings == []


@needs_root
def test_roots_files_in_a_users_home_are_named_with_the_way_to_hand_them_over(host, home):
    publish(host, "1.0.0")
    os.chown(home, NOBODY, NOBODY)
    _not_on_path, warning = install(link=True).warnings
    follow(warning)
    assert {path.stat().st_uid for path in home.rglob("*")} == {NOBODY}


@needs_root
def test_sudo_with_roots_own_home_warns(installed, monkeypatch):
    monkeypatch.setenv("SUDO_UID", str(NOBODY))
    assert "without sudo" in install().warnings[0]


def test_a_folder_that_windows_redirects_for_an_app_is_reported_by_its_real_path(host, home, folder):
    private = home / "AppData/Local/Packages/Claude_pzs8/LocalCache/Local"
    private.mkdir(parents=True)
    (home / ".local").mkdir()
    # A link stands in for the redirection: only the real path shows either.
    (home / ".local/share").symlink_to(private)
    publish(host, "1.0.0")
    result = install()
    assert str(result.path) == result.mcp.command == str(private / PROGRAM / "bin" / PROGRAM)
    assert "Claude_pzs8" in result.warnings[0]
    assert str(result.path) in config("codex").snippet
    assert uninstall().path == result.path
    assert list(private.iterdir()) == []


def test_any_other_link_in_the_path_is_reported_as_it_was_given(host, tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "alias").symlink_to("real")
    publish(host, "1.0.0")
    assert install(directory=tmp_path / "alias").path == tmp_path / "alias" / PROGRAM
