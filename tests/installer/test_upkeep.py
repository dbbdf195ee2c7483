import shutil
import sys

import pytest

from betools_installer import check, install, rollback, uninstall, update
from betools_installer.actions import request
from betools_installer.origin import Origin
from tests.installer.samples import (
    PROGRAM,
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

RECEIPT = ".better-edit-tools/receipt.json"


@pytest.mark.parametrize(
    ("old", "latest", "newer"),
    [
        ("1.9.0", "1.10.0", True),
        ("1.10.0", "1.9.0", False),
        ("2.0.0rc1", "2.0.0", True),
        ("2.0", "2.0rc1", False),
    ],
)
def test_update_goes_by_version_order_and_never_down(host, folder, old, latest, newer):
    publish(host, old)
    install()
    publish(host, latest)
    result = update()
    assert (result.changed, result.latest, result.update_available) == (newer, latest, False)
    assert running_version(folder) == result.version == (latest if newer else old)
    assert len(host.ranges) == 1 + newer


def test_a_check_for_updates_downloads_and_changes_nothing(host, installed):
    publish(host, "1.1.0")
    result = update(check_only=True)
    assert (result.version, result.latest, result.update_available) == ("1.0.0", "1.1.0", True)
    assert (result.changed, host.ranges, running_version(installed)) == (False, [], "1.0.0")


def test_update_stays_with_its_source_whatever_the_variable_says(host, folder, tmp_path):
    install(source=release_folder(tmp_path, pack(program_files("1.0.0"))))
    publish(host, "9.0.0")
    assert not update().changed
    release_folder(tmp_path, pack(program_files("0.19.0")))
    assert not update().changed
    release_folder(tmp_path, pack(program_files("1.1.0")))
    assert update(check_only=True).update_available
    assert update().version == running_version(folder) == "1.1.0"
    assert host.paths == []


@pytest.mark.parametrize(("pin", "expected"), [("0.19.0", "1.0.0"), ("1.0.0", "1.0.0"), ("v1.1.0", "1.1.0")])
def test_update_goes_no_further_than_a_pin_and_never_back(host, installed, monkeypatch, pin, expected):
    for version in ("0.19.0", "1.1.0", "1.2.0"):
        publish(host, version)
    monkeypatch.setenv("BETTER_EDIT_TOOLS_VERSION", pin)
    result = update()
    assert result.version == running_version(installed) == expected
    assert "BETTER_EDIT_TOOLS_VERSION" in result.warnings[0]


def test_after_an_install_from_a_folder_this_once_updates_use_the_release_address(host, tmp_path):
    dist = release_folder(tmp_path / "dist", pack(program_files("1.0.0")))
    install(source=dist, once=True)
    assert update().warnings == [f"No release has been published at {host.url} yet."]
    publish(host, "0.14.0")
    assert (update().latest, update().changed) == ("0.14.0", False)
    shutil.rmtree(dist)
    publish(host, "1.1.0")
    assert (update().version, update().source) == ("1.1.0", host.url)


def test_a_folder_for_this_once_still_serves_a_repair_and_stays_out_of_updates(host, tmp_path, monkeypatch):
    dist = release_folder(tmp_path / "dist", pack(program_files("1.0.0")))
    monkeypatch.delenv("BETTER_EDIT_TOOLS_RELEASES")
    monkeypatch.setattr(request, "origin", lambda: Origin(host.url))
    publish(host, "1.1.0")
    install(source=dist, once=True)
    assert install(force=True).version == "1.0.0"
    assert update(check_only=True).latest == "1.1.0"
    shutil.rmtree(dist)
    assert install().version == "1.1.0"


def test_a_source_folder_that_is_gone_gives_way_only_to_the_users_variable(host, tmp_path, monkeypatch):
    install(source=release_folder(tmp_path / "share", pack(program_files("1.0.0"))))
    shutil.rmtree(tmp_path / "share")
    publish(host, "1.1.0")
    with monkeypatch.context() as patch:
        patch.delenv("BETTER_EDIT_TOOLS_RELEASES")
        patch.setattr(request, "origin", lambda: Origin(host.url))
        result = update()
    assert (result.changed, result.update_available, host.paths) == (False, False, [])
    assert result.warnings[0].endswith(f"install --from {host.url}")
    assert update().version == "1.1.0"


def test_update_does_not_downgrade_a_program_put_there_by_hand(host, installed):
    write_files(installed, program_files("2.0.0"))
    publish(host, "1.5.0")
    assert (update().changed, running_version(installed)) == (False, "2.0.0")
    publish(host, "3.0.0")
    assert update().changed
    assert rollback().version == "2.0.0"


def test_rollback_is_offline_and_a_second_one_undoes_it(host, installed):
    publish(host, "1.1.0")
    update()
    install(force=True)
    host.paths.clear()
    assert rollback().tag == "v1.0.0"
    assert running_version(installed) == "1.0.0"
    assert rollback().version == running_version(installed) == "1.1.0"
    assert host.paths == []


def test_rollback_restores_files_that_two_versions_share_a_name_for(host, folder):
    for version in ("1.0.0", "2.0.0"):
        publish(host, version, pack({**single_file(version), "lib/data": version.encode()}))
        install()
    rollback()
    assert (folder / "lib/data").read_bytes() == b"1.0.0"


def test_rollback_refuses_a_damaged_version(host, installed):
    publish(host, "1.1.0")
    update()
    (installed / contents("1.0.0") / "version").unlink()
    with refused("self_check_failed"):
        rollback()
    assert running_version(installed) == "1.1.0"


def test_check_names_the_file_that_is_wrong(installed):
    (installed / contents("1.0.0") / "lib/data").write_bytes(b"altered")
    with refused("checksum_mismatch") as caught:
        check()
    assert "lib/data" in str(caught.value)


def test_check_does_not_take_a_replaced_executable_for_an_install_by_hand(installed):
    write_files(installed, single_file("2.0.0"))
    with refused("checksum_mismatch"):
        check()


def test_check_fails_a_program_that_does_not_speak_mcp(installed):
    with refused("self_check_failed"):
        check()


def test_uninstall_removes_every_version_and_nothing_else(host, installed):
    publish(host, "1.1.0")
    update()
    mine = {"mine": b"x", f"{contents('1.0.0')}/mine": b"y"}
    write_files(installed, mine)
    uninstall()
    assert {str(p.relative_to(installed)) for p in installed.rglob("*")} == {*mine, contents("1.0.0")}


def test_uninstall_removes_the_default_folder_once_it_is_empty(installed):
    uninstall()
    assert not installed.parent.exists()


@pytest.mark.parametrize("action", [update, rollback, check, uninstall])
def test_without_an_install_nothing_is_found_and_nothing_is_made(home, action):
    with refused("not_found"):
        action()
    assert names_in(home) == set()


def test_uninstall_works_on_a_damaged_receipt(installed):
    (installed / RECEIPT).write_bytes(b"")
    uninstall()
    assert not installed.exists()


def test_uninstall_spares_a_program_that_the_installer_did_not_place(host, folder):
    write_files(folder, single_file("0.14.0"))
    publish(host, "1.0.0")
    host.faults = ["cut"] + [500] * 99
    with refused("network"):
        install()
    with refused("not_found"):
        uninstall()
    assert names_in(folder) == {PROGRAM}


def test_a_frozen_program_looks_after_its_own_install_only_for_the_user_who_made_it(
    installed, tmp_path, monkeypatch
):
    own = install(directory=tmp_path / "own").path
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(own))
    assert update().path == own
    monkeypatch.setenv("HOME", str(tmp_path / "someone else"))
    with refused("not_found"):
        uninstall()


def format_1_receipt(name):
    digest = sha256(single_file("1.0.0")[PROGRAM])
    return f"""{{
      "format": 1, "home": "/home/me", "previous": null, "pending": null, "retired": [],
      "current": {{
        "version": "1.0.0", "tag": "v1.0.0", "sha256": "{"0" * 64}", "source": null,
        "files": {{"better-edit-tools": "{digest}", "{name}": "{sha256(b"x")}"}}
      }}
    }}""".encode()


def test_a_format_1_receipt_opens(host, folder):
    write_files(folder, {**single_file("1.0.0"), "extra": b"x", RECEIPT: format_1_receipt("extra")})
    publish(host, "1.0.0")
    assert (update().tag, update().sha256) == ("v1.0.0", "0" * 64)
    uninstall()
    assert not folder.exists()


def test_a_receipt_cannot_name_files_outside_the_folder(folder):
    write_files(folder, {"../outside": b"x", RECEIPT: format_1_receipt("../outside")})
    uninstall()
    assert (folder.parent / "outside").exists()


@pytest.mark.parametrize("action", [install, update, rollback, check, uninstall])
def test_a_newer_receipt_is_refused_and_kept(installed, action):
    (installed / RECEIPT).write_text('{"format": 2}')
    with refused("invalid"):
        action()
    assert (installed / RECEIPT).read_text() == '{"format": 2}'
