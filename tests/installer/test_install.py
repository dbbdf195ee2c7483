import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from betools_installer import install, limits, origin, rollback, uninstall
from tests.installer.release_host import ReleaseHost
from tests.installer.samples import (
    ARCHIVE,
    PROGRAM,
    STATE,
    TARGET,
    contents,
    names_in,
    needs_sh,
    pack,
    program_files,
    publish,
    refused,
    release_folder,
    running_version,
    sha256,
    single_file,
    write_files,
)

pytestmark = needs_sh


def test_latest_is_installed_into_the_data_folder_and_reported(host, home):
    publish(host, "1.0.0")
    archive = publish(host, "1.1.0")
    result = install()
    assert result.path == home / ".local/share/better-edit-tools/bin/better-edit-tools"
    assert (result.version, result.tag, result.changed) == ("1.1.0", "v1.1.0", True)
    assert (result.sha256, result.source) == (sha256(archive), host.url)
    assert (result.os, result.arch) == TARGET
    assert (result.mcp.command, result.mcp.args) == (str(result.path), [])
    assert running_version(result.path.parent) == "1.1.0"


@pytest.mark.parametrize("tag", ["0.12.0", "v0.12.0", "V0.12.0", " v0.12.0\n"])
def test_a_pinned_tag_is_fetched_from_its_own_address(host, tag):
    publish(host, "0.12.0")
    publish(host, "1.0.0")
    assert install(tag).tag == "v0.12.0"
    assert host.paths[0] == "/owner/repo/releases/download/v0.12.0/checksums.txt"


def test_the_version_variable_is_only_the_default_of_the_tag(host, monkeypatch):
    publish(host, "0.12.0")
    publish(host, "1.0.0")
    monkeypatch.setenv("BETTER_EDIT_TOOLS_VERSION", "0.12.0")
    assert install().version == "0.12.0"
    assert install("latest").version == "1.0.0"


def test_a_release_made_during_the_install_does_not_mix_in(host):
    publish(host, "1.1.0")
    publish(host, "1.0.0")
    host.on_request = lambda path: setattr(host, "latest", "v1.1.0" if "signed" in path else host.latest)
    assert install().version == "1.0.0"
    assert host.latest == "v1.1.0"


def test_sources_are_tried_in_their_order(host, tmp_path, monkeypatch):
    publish(host, "1.0.0")
    given = release_folder(tmp_path / "given", pack(program_files("2.0.0")))
    built = release_folder(tmp_path / "built", pack(program_files("3.0.0")))
    monkeypatch.setattr(origin, "RECORD", tmp_path / "origin.json")
    origin.RECORD.write_text(json.dumps({"releases": str(built)}))

    assert install(source=given).version == "2.0.0"
    assert install(force=True).version == "1.0.0"
    monkeypatch.delenv("BETTER_EDIT_TOOLS_RELEASES")
    assert install().source == host.url
    assert install(directory=tmp_path / "another").version == "3.0.0"
    origin.RECORD.unlink()
    assert origin.origin().releases == origin.DEFAULT_SOURCE


@pytest.mark.parametrize("name", ["我的 tools", 'it\'s $HOME; "x" [1]', "~/tools"])
def test_relative_and_odd_folders_give_absolute_paths(tmp_path, monkeypatch, home, name):
    monkeypatch.chdir(release_folder(tmp_path, pack(program_files("1.0.0"))))
    result = install(source=".", directory=name)
    assert result.path.parent == (home / "tools" if name.startswith("~") else tmp_path / name)
    assert (result.source, result.tag) == (str(tmp_path), None)
    assert running_version(result.path.parent) == "1.0.0"


def test_installing_again_downloads_nothing_unless_forced(host, installed):
    assert (install().changed, host.ranges) == (False, [])
    assert (install(force=True).changed, host.ranges) == (True, [None])
    assert names_in(installed) == {PROGRAM, contents("1.0.0"), *STATE}


def test_the_latest_never_replaces_a_newer_program_unless_forced(host, installed, tmp_path):
    publish(host, "0.19.0")
    for source in (host.url, release_folder(tmp_path, host.files["v0.19.0"][ARCHIVE])):
        result = install(source=source)
        assert (result.changed, result.version, result.source) == (False, "1.0.0", host.url)
        assert "give its tag" in result.warnings[0]
    assert (host.ranges, running_version(installed)) == ([], "1.0.0")
    assert install(force=True).version == running_version(installed) == "0.19.0"


def test_a_newer_program_that_is_damaged_is_not_reported_as_kept(host, installed):
    publish(host, "0.19.0")
    (installed / contents("1.0.0") / "version").unlink()
    with refused("checksum_mismatch") as caught:
        install()
    assert "install 1.0.0" in str(caught.value)
    assert install("1.0.0").changed


@pytest.mark.parametrize(
    ("name", "code"), [("checksums.txt", "checksum_missing"), (ARCHIVE, "checksum_mismatch")]
)
def test_a_sign_in_page_is_named_as_one(host, name, code):
    publish(host, "1.0.0")
    host.files["v1.0.0"][name] = "\ufeff\r\n<!DOCTYPE html><p>Welcome".encode()
    with refused(code) as caught:
        install()
    assert "sign-in page" in str(caught.value)


@pytest.mark.parametrize("fault", [511, (451, {"Content-Type": "text/html; charset=utf-8"})])
def test_a_refusal_by_a_web_page_is_named_as_one(host, fault):
    publish(host, "1.0.0")
    host.faults = [fault]
    with refused("network") as caught:
        install()
    assert "sign-in page" in str(caught.value)


def test_a_mirror_supplies_the_archive_and_is_asked_for_nothing_else(host):
    with ReleaseHost() as mirror:
        publish(mirror, "1.0.0", publish(host, "1.0.0"))
        publish(mirror, "6.6.6")
        assert install(mirror=mirror.url + "/").source == host.url
    assert host.ranges == []
    assert all("v1.0.0" in path and ARCHIVE in path for path in mirror.paths)


def test_a_mirror_cannot_vouch_for_its_own_archive(host, installed):
    publish(host, "1.1.0")
    with ReleaseHost() as mirror, refused("checksum_mismatch"):
        publish(mirror, "1.1.0", pack(single_file("1.1.0")))
        install(mirror=mirror.url)


def test_a_pinned_digest_is_checked_even_if_nothing_needs_installing(host, installed):
    assert not install(sha256="sha256:" + sha256(host.files["v1.0.0"][ARCHIVE]).upper()).changed
    with refused("checksum_mismatch"):
        install(sha256="0" * 64)


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("checksum_mismatch", {ARCHIVE: b"other", "checksums.txt": f"{'0' * 64}  {ARCHIVE}".encode()}),
        ("checksum_missing", {ARCHIVE: b"other", "checksums.txt": b"<html>sign in</html>"}),
        ("checksum_missing", {"checksums.txt": f"{'0' * 64}  {ARCHIVE}".encode() + b"\n" * limits.MIB}),
        ("not_found", {"checksums.txt": f"{'0' * 64}  {ARCHIVE}".encode()}),
        ("bad_archive", {ARCHIVE: b"not an archive"}),
        ("bad_archive", {ARCHIVE: pack({"README": b""})}),
        ("self_check_failed", {ARCHIVE: pack(program_files("0.0.1"))}),
        ("self_check_failed", {ARCHIVE: pack(single_file("no version"))}),
        ("self_check_failed", {ARCHIVE: pack(single_file("1.1.0; exit 3"))}),
        ("self_check_failed", {ARCHIVE: pack({PROGRAM: b"\x7fELF for another machine"})}),
    ],
)
def test_a_bad_release_gives_its_code_and_leaves_the_earlier_install_as_it_was(host, installed, code, files):
    before = set(installed.rglob("*"))
    host.publish("v1.1.0", files)
    with refused(code):
        install()
    assert running_version(installed) == "1.0.0"
    assert set(installed.rglob("*")) == before


def test_a_program_that_hangs_is_given_up_on(host, folder, monkeypatch):
    monkeypatch.setattr(limits, "PROBE_SECONDS", 0.1)
    publish(host, "1.0.0", pack({PROGRAM: b"#!/bin/sh\nexec sleep 60\n"}))
    with refused("self_check_failed"):
        install()
    assert names_in(folder) == set()


@pytest.mark.parametrize(
    "arguments",
    [
        {"tag": "../../other"},
        {"tag": "v1.0.0?x"},
        {"sha256": "abc"},
        {"sha256": ""},
        {"signer": ""},
        {"signer": "owner"},
        {"signer": "owner/repo/releases"},
        {"directory": ""},
        {"source": ""},
        {"source": "http://127.0.0.1:port/releases"},
        {"source": "https:///releases"},
        {"source": "https://[::1/releases"},
        {"source": "ftp://127.0.0.1/releases"},
        {"mirror": "ftp://127.0.0.1/releases"},
    ],
)
def test_malformed_arguments_are_refused_before_any_request(host, arguments):
    with refused("invalid"):
        install(**arguments)
    assert host.paths == []


def test_what_does_not_exist_is_not_found(host, tmp_path):
    publish(host, "1.0.0")
    with refused("not_found"):
        install("v9.9.9")
    with refused("not_found"):
        install(source=tmp_path / "absent")
    with refused("checksum_missing"):
        install(source=tmp_path)


def test_a_local_folder_must_hold_the_tag_asked_for_even_when_it_is_installed(tmp_path):
    release_folder(tmp_path, pack(program_files("1.0.0")))
    assert install("1.0.0", source=tmp_path).tag == "v1.0.0"
    with refused("self_check_failed"):
        install("2.0.0", source=tmp_path)


@pytest.mark.parametrize("obstacle", ["bin", f"bin/{PROGRAM}/mine", "bin/README"])
def test_a_file_of_the_users_is_never_overwritten(host, tmp_path, obstacle):
    publish(host, "1.0.0", pack({**single_file("1.0.0"), "README": b"theirs"}))
    write_files(tmp_path, {obstacle: b"mine"})
    with refused("invalid"):
        install(directory=tmp_path / "bin")
    assert (tmp_path / obstacle).read_bytes() == b"mine"


def test_a_link_in_the_programs_place_is_replaced_and_its_target_is_spared(host, folder, tmp_path):
    publish(host, "1.0.0")
    write_files(tmp_path, single_file("0.1.0"))
    folder.mkdir(parents=True)
    (folder / PROGRAM).symlink_to(tmp_path / PROGRAM)
    install()
    assert (running_version(folder), running_version(tmp_path)) == ("1.0.0", "0.1.0")


DAMAGE = {
    "executable missing": lambda folder: (folder / PROGRAM).unlink(),
    "executable altered": lambda folder: write_files(folder, single_file("1.0.0")),
    "executable bit lost": lambda folder: (folder / PROGRAM).chmod(0o644),
    "file altered": lambda folder: (folder / contents("1.0.0") / "lib/data").write_bytes(b""),
    "folder missing": lambda folder: subprocess.run(["rm", "-r", folder / contents("1.0.0")], check=True),
    "receipt damaged": lambda folder: (folder / ".better-edit-tools/receipt.json").write_bytes(b'{"for'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_installing_repairs_damage(installed, damage):
    DAMAGE[damage](installed)
    assert install().changed
    files = program_files("1.0.0")
    assert {name: (installed / name).read_bytes() for name in files} == files
    assert running_version(installed) == "1.0.0"
    with refused("not_found"):
        rollback()


@pytest.mark.parametrize(
    "files", [single_file("0.14.0"), program_files("0.14.0")], ids=["original", "by hand"]
)
def test_an_install_made_otherwise_is_taken_over(host, folder, files):
    write_files(folder, {**files, f"{PROGRAM}-notes/mine": b"x"})
    publish(host, "1.0.0")
    assert install().changed
    assert rollback().version == running_version(folder) == "0.14.0"
    uninstall()
    assert names_in(folder) == {f"{PROGRAM}-notes"}


def test_only_the_current_and_the_previous_version_are_kept(host, installed):
    for version in ("1.1.0", "1.2.0", "1.3.0"):
        publish(host, version)
        install()
    assert names_in(installed) == {PROGRAM, contents("1.2.0"), contents("1.3.0"), *STATE}
    assert len(names_in(installed / ".better-edit-tools/displaced")) == 1


def test_a_version_in_use_is_kept_until_its_process_ends(host, installed):
    code = "import sys, betools_installer.in_use as in_use; sys._MEIPASS = sys.argv[1]\n"
    code += "in_use.mark_in_use(); print(); input()"
    command = [sys.executable, "-uc", code, installed / contents("1.0.0")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        for version in ("1.1.0", "1.2.0", "1.3.0"):
            publish(host, version)
            install()
        assert (installed / contents("1.0.0") / "lib/data").exists()
        assert contents("1.1.0") not in names_in(installed)
        server.communicate(b"\n")
    install()
    assert contents("1.0.0") not in names_in(installed)


def test_parallel_installs_take_turns_and_download_once(host, folder):
    publish(host, "1.0.0")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: install(), range(4)))
    assert sorted(result.changed for result in results) == [False, False, False, True]
    assert host.ranges == [None]


def test_a_turn_that_never_comes_is_busy(installed, monkeypatch):
    monkeypatch.setattr(limits, "LOCK_SECONDS", 0.01)
    with FileLock(installed / ".better-edit-tools.lock"), refused("busy"):
        install()


def test_the_umask_is_honoured(host, folder):
    publish(host, "1.0.0")
    usual = os.umask(0o027)
    try:
        install()
    finally:
        os.umask(usual)
    paths = (PROGRAM, contents("1.0.0"), f"{contents('1.0.0')}/version")
    assert [(folder / path).stat().st_mode & 0o777 for path in paths] == [0o750, 0o750, 0o640]
