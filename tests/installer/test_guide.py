"""Runs the commands of the self-configuration guide and the installer page as they are written."""

import re
import subprocess
import sys
import typing

import pytest

from betools._version import __version__
from betools_installer.clients.known import CLIENTS
from betools_installer.errors import Code
from betools_installer.language import speaking
from betools_installer.messages import say
from tests.e2e.relabel import other_version, publish_relabelled
from tests.installer.samples import (
    ARCHIVE,
    PROGRAM,
    ROOT,
    SCRIPTS,
    TARGET,
    needs_powershell,
    needs_sh,
    pack,
    powershell,
    publish,
    running_version,
    single_file,
    write_files,
)


def page(name, language="en"):
    return (ROOT / "docs" / language / f"{name}.md").read_text(encoding="utf-8")


def blocks(text, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


ONE_COMMAND_SH, NAMING_SH, EDITING_SH, CONFIGURE_SH, BY_HAND_SH = blocks(page("agent-setup"), "sh")
ONE_COMMAND_PS, BY_HAND_PS = blocks(page("agent-setup"), "powershell")
INLINE_COMMAND = r'`("\$BET" [^`]+)`'
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="reads the Windows registry")


def run(command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


def in_sh(block):
    return run(["sh", "-c", block])


def with_the_program_named(block):
    done = in_sh(f"set -e\n{NAMING_SH}{block}")
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_powershell(block):
    return run(powershell("-Command", block))


@pytest.mark.parametrize("name", ["agent-setup", "installer"])
def test_both_languages_give_the_same_commands(name):
    kinds = "(?:sh|powershell|python)"
    assert blocks(page(name, "zh"), kinds) == blocks(page(name), kinds) != []
    assert re.findall(INLINE_COMMAND, page(name, "zh")) == re.findall(INLINE_COMMAND, page(name))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_pages_have_every_code_and_client_and_the_section_that_a_message_names(language):
    text = page("installer", language)
    assert all(f"| `{name}` |" in text for name in (*typing.get_args(Code), *CLIENTS))
    assert all(f"`{client}`" in page("agent-setup", language) for client in CLIENTS)
    with speaking(language):
        messages = [say("signature.malformed"), say("platform.unsupported", system="", machine="")]
    for message in messages:
        (heading,) = re.findall('["“](.+)["”]', message)
        assert f"### {heading}\n" in text


@pytest.mark.parametrize(
    ("shell", "block", "pinned"),
    [
        pytest.param(in_sh, ONE_COMMAND_SH, False, marks=needs_sh, id="sh, one command"),
        pytest.param(in_sh, BY_HAND_SH, True, marks=needs_sh, id="sh, by hand"),
        pytest.param(in_powershell, ONE_COMMAND_PS, False, marks=needs_powershell, id="ps, one command"),
        pytest.param(in_powershell, BY_HAND_PS, True, marks=[on_windows, needs_powershell], id="ps, by hand"),
    ],
)
def test_each_route_ends_with_the_path_of_a_working_program(
    real_release, folder, monkeypatch, shell, block, pinned
):
    if pinned:
        publish(real_release, "99.0.0")
        monkeypatch.setenv("BETTER_EDIT_TOOLS_VERSION", __version__)
    done = shell(block)
    assert done.stdout.splitlines()[-1:] == [str(folder / TARGET.executable)], done.stderr
    assert running_version(folder) == __version__


@needs_sh
@pytest.mark.parametrize(
    ("shell", "block"),
    [
        (in_sh, f"BETTER_EDIT_TOOLS_VERSION=v1.0.0\n{ONE_COMMAND_SH}"),
        (in_sh, re.sub("TAG=.*", "TAG=v1.0.0", ONE_COMMAND_SH)),
        pytest.param(
            in_powershell, re.sub(r"\$tag = .*", "$tag = 'v1.0.0'", ONE_COMMAND_PS), marks=needs_powershell
        ),
    ],
    ids=["a variable that is not exported", "sh", "ps"],
)
def test_a_pin_keeps_the_latest_out(host, folder, shell, block):
    publish(host, "1.0.0", pack(single_file("1.0.0")))
    host.publish("v2.0.0", {script.name: script.read_bytes() for script in SCRIPTS.glob("install.*")})
    shell(block)
    assert running_version(folder) == "1.0.0"


@needs_sh
def test_the_one_command_fails_where_there_is_no_script(host):
    publish(host, "0.14.0")
    assert in_sh(ONE_COMMAND_SH).returncode != 0


@needs_sh
def test_the_route_by_hand_takes_the_original_only_by_its_tag(host, folder):
    publish(host, "0.14.0", pack(single_file("0.14.0")))
    assert (in_sh(BY_HAND_SH).returncode, folder.exists()) == (1, False)
    in_sh(f"BETTER_EDIT_TOOLS_VERSION=v0.14.0\n{BY_HAND_SH}")
    assert running_version(folder) == "0.14.0"


@needs_sh
def test_the_route_by_hand_stops_at_a_wrong_checksum(host, folder):
    publish(host, "1.0.0")
    host.files["v1.0.0"][ARCHIVE] = pack(single_file("6.6.6"))
    assert in_sh(BY_HAND_SH).returncode == 1
    assert not folder.exists()


@needs_sh
@needs_powershell
@pytest.mark.parametrize("sound", [True, False])
def test_the_windows_route_by_hand_runs_elsewhere_given_a_registry_and_tar(
    host, home, tmp_path, monkeypatch, sound
):
    name = f"{PROGRAM}-windows-arm64.tar.gz"
    host.publish("v1.0.0", {name: pack({f"{PROGRAM}.exe": single_file("1.0.0")[PROGRAM]})})
    host.files["v1.0.0"][name] += b"" if sound else b"\0"
    write_files(tmp_path, {"System32/tar.exe": b'#!/bin/sh\ntar "$@" && chmod +x "$4"/*\n'})
    monkeypatch.setenv("SystemRoot", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    registry = "function Get-ItemProperty { @{ PROCESSOR_ARCHITECTURE = 'ARM64' } }\n"
    done = in_powershell(registry + BY_HAND_PS)
    path = home / f"AppData/Local/{PROGRAM}/bin/{PROGRAM}.exe"
    assert (done.returncode, done.stdout.splitlines()) == ((0, ["1.0.0", str(path)]) if sound else (1, []))
    assert path.exists() == sound


@needs_sh
def test_an_install_by_hand_edits_is_configured_and_is_looked_after_as_the_guide_says(
    real_release, release_archive, folder, tmp_path, monkeypatch
):
    earlier = other_version(1)
    publish_relabelled(real_release, release_archive, earlier)
    in_sh(BY_HAND_SH)
    real_release.latest = f"v{__version__}"

    monkeypatch.chdir(write_files(tmp_path, {"app.py": b"def total(items):\n    return 0\n"}))
    read, edit = EDITING_SH.splitlines()
    view = re.search(r"view=(\d{6})", with_the_program_named(read))[1]
    with_the_program_named(edit.replace("482913", view))
    assert (tmp_path / "app.py").read_bytes() == b"def total(items):\n    return sum(items)\n"
    assert f'"command": "{folder / PROGRAM}"' in with_the_program_named(CONFIGURE_SH)

    update, rollback, pin, check, uninstall, skill = re.findall(INLINE_COMMAND, page("agent-setup"))
    assert str(folder / PROGRAM) in with_the_program_named(skill)
    pin = re.sub(r"v\d\S+", real_release.latest, pin)
    for command, version in [
        (check, earlier),
        (update, __version__),
        (rollback, earlier),
        (pin, __version__),
    ]:
        with_the_program_named(command)
        assert running_version(folder) == version, command
    with_the_program_named(uninstall)
    assert not folder.exists()


@needs_sh
def test_the_python_example_installs(host, tmp_path, monkeypatch, capsys):
    publish(host, "1.0.0")
    monkeypatch.chdir(tmp_path)
    (example,) = blocks(page("installer"), "python")
    exec(example, {})
    assert capsys.readouterr().out == f"1.0.0 {tmp_path / 'tools' / PROGRAM}\n"
