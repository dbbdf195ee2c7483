"""`install --link` on Linux and macOS. The tests of Windows' `Path` need the frozen program."""

import os
import subprocess

import pytest

from betools_installer import install, rollback, uninstall, update
from tests.installer.samples import PROGRAM, needs_sh, pack, publish, refused, single_file, write_files

pytestmark = needs_sh


@pytest.fixture
def link(host, home):
    publish(host, "1.0.0", pack(single_file("1.0.0")))
    return home / ".local/bin" / PROGRAM


def bare_name_after(line=":"):
    return subprocess.check_output(["sh", "-c", f"{line}\n{PROGRAM} --version"], text=True).strip()


def test_the_link_follows_updates_and_goes_with_the_program(host, link, monkeypatch):
    monkeypatch.setenv("PATH", str(link.parent), prepend=os.pathsep)
    result = install()
    assert (result.link, "--link" in result.hint, link.exists()) == (None, True, False)
    result = install(link=True)
    assert (result.link, result.hint, result.warnings, result.changed) == (str(link), None, [], False)
    assert install().hint is None
    publish(host, "2.0.0", pack(single_file("2.0.0")))
    assert (update().link, bare_name_after()) == (str(link), "2.0.0")
    rollback()
    assert bare_name_after() == "1.0.0"
    uninstall()
    assert list(link.parent.iterdir()) == []


def test_a_folder_that_is_not_on_path_gets_the_line_that_puts_it_there(link, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "it's $my home"))
    (warning,) = install(link=True).warnings
    assert bare_name_after(warning.partition("profile: ")[2]) == "1.0.0"


@pytest.mark.parametrize("kind", ["file", "link to pipx's copy"])
def test_what_another_installer_put_there_is_refused_first_and_outlives_an_uninstall(
    host, link, folder, tmp_path, kind
):
    if kind == "file":
        write_files(link.parent, single_file("0.16.0"))
    else:
        link.parent.mkdir(parents=True)
        link.symlink_to(write_files(tmp_path, single_file("0.16.0")) / PROGRAM)
    with refused("invalid"):
        install(link=True)
    assert (host.paths, folder.exists()) == ([], False)
    assert install().link is None
    uninstall()
    assert link.read_bytes() == single_file("0.16.0")[PROGRAM]


def test_the_link_moves_to_another_install_and_only_that_one_removes_it(link, tmp_path):
    install(link=True)
    other = install(link=True, directory=tmp_path / "other").path
    uninstall()
    assert link.readlink() == other
    other.unlink()
    assert install(link=True).link == str(link)


def test_an_install_in_the_links_own_folder_needs_no_link(link):
    for _ in range(2):
        assert install(link=True, directory=link.parent).link is None
    assert link.read_bytes() == single_file("1.0.0")[PROGRAM]


def test_a_link_that_cannot_be_made_leaves_the_install_and_says_so(link, folder):
    write_files(link.parent.parent, {"bin": b"a file"})
    result = install(link=True)
    assert (result.link, str(folder) in result.warnings[0]) == (None, True)
