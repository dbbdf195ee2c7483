import json
import os
import re
import shutil
import ssl
import subprocess

import pytest
import trustme

from betools._version import __version__
from tests.installer.proxies import Proxy
from tests.installer.release_host import ReleaseHost
from tests.installer.samples import (
    ARCHIVE,
    PROGRAM,
    SCRIPTS,
    TARGET,
    needs_powershell,
    needs_sh,
    pack,
    powershell,
    publish,
    release_folder,
    running_version,
    sha256,
    single_file,
    write_files,
)

# Stands in for the installer, and shows the words that it was handed.
ECHO = pack({PROGRAM: b'#!/bin/sh\nprintf "%s\\n" "$@"\n', "contents/file": b""})


@pytest.fixture(params=[pytest.param("sh", marks=needs_sh), pytest.param("ps1", marks=needs_powershell)])
def script(request, tmp_path, monkeypatch):
    temporary = tmp_path / "temp files"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))

    def run(*words):
        if request.param == "sh":
            command = ["sh", SCRIPTS / "install.sh", *words]
        else:
            command = powershell("-File", SCRIPTS / "install.ps1", *(w.replace("--", "-", 1) for w in words))
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", cwd=tmp_path)
        assert not list(temporary.rglob(ARCHIVE))
        return done

    return run


def test_the_real_release_is_downloaded_once_and_its_source_is_recorded(script, real_release, tmp_path):
    folder = tmp_path / "it's my $bin"
    done = script("--dir", folder.name, "--output", "json")
    result = json.loads(done.stdout)
    assert (result["path"], result["source"]) == (str(folder / TARGET.executable), real_release.url)
    assert (result["tag"], running_version(folder)) == (f"v{__version__}", __version__)
    assert real_release.ranges == [None]


@needs_sh
@needs_powershell
def test_powershell_captures_a_chinese_path_whatever_its_code_page(host, tmp_path, monkeypatch):
    publish(host, "1.0.0", ECHO)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("SCRIPT", str(SCRIPTS / "install.ps1"))
    command = """
        [Console]::OutputEncoding = [Text.Encoding]::Latin1
        (& $env:SCRIPT -Dir 工具)[-1].EndsWith('工具'), [Console]::OutputEncoding.WebName
    """
    output = subprocess.check_output(powershell("-Command", command), cwd=tmp_path)
    assert output.split() == [b"True", b"iso-8859-1"]


def test_an_installed_program_takes_over_and_a_damaged_one_is_replaced(
    script, real_release, authority, folder
):
    authority.attest(real_release)
    assert (
        json.loads(script("--signer", "owner/repo", "--output", "json").stdout)["verified"] == "attestation"
    )
    assert json.loads(script("--output", "json").stdout)["changed"] is False
    assert real_release.ranges == [None]

    next(folder.glob("*/licences/python-*")).unlink()
    assert json.loads(script("--output", "json").stdout)["changed"] is True

    publish(real_release, "99.0.0", ECHO)
    done = script("--output", "json")
    assert (done.returncode, json.loads(done.stdout)["code"]) == (1, "signature_missing")
    assert real_release.ranges == [None, None]


@needs_sh
def test_latest_stays_latest_where_a_program_is_present(script, host, folder):
    publish(host, "1.0.0", ECHO)
    assert script().stdout.splitlines()[:2] == ["install", "v1.0.0"]
    write_files(folder, single_file("2.0.0"))
    words = script().stdout.splitlines()
    assert (words[:2], "--from" in words) == (["install", "latest"], False)


@needs_sh
def test_an_unknown_certificate_gets_advice_that_works_also_through_a_socks_proxy(
    script, tmp_path, monkeypatch
):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with ReleaseHost(context) as host, Proxy(host) as proxy:
        publish(host, "1.0.0", ECHO)
        monkeypatch.setenv("ALL_PROXY", f"socks://{proxy.address}")
        assert "SSL_CERT_FILE" in script("--from", host.url).stderr
        monkeypatch.setenv("SSL_CERT_FILE", "authority.pem")
        assert script("--from", host.url).stdout.startswith("install")
    assert set(proxy.requests) == {b"SOCKS"}


@pytest.mark.parametrize("name", ["checksums.txt", ARCHIVE])
def test_a_sign_in_page_is_named_as_one(script, host, name):
    publish(host, "1.0.0", ECHO)
    host.files["v1.0.0"][name] = b"\r\n<!DOCTYPE html><p>Welcome"
    done = script()
    assert (done.returncode, "sign-in" in done.stderr) == (1, True)


@needs_sh
def test_a_tag_a_source_and_a_mirror_are_used_and_a_cut_download_is_survived(script, host):
    with ReleaseHost() as source, ReleaseHost() as mirror:
        publish(source, "1.0.0", ECHO)
        source.files["v1.0.0"]["checksums.txt"] = f"\ufeff{sha256(ECHO).upper()} *{ARCHIVE}\r\n".encode()
        publish(source, "2.0.0")
        publish(mirror, "1.0.0", ECHO)
        mirror.faults = ["cut"]
        words = script("1.0.0", "--from", source.url, "--mirror", mirror.url, "--force").stdout.splitlines()
    assert (words[:4], words[-1]) == (["install", "v1.0.0", "--from", source.url], "--force")
    assert (host.paths, source.ranges) == ([], [])


@needs_sh
def test_the_originals_archive_is_placed_from_a_local_folder(script, folder, tmp_path):
    release_folder(tmp_path / "release", pack(single_file("0.14.0")))
    assert ("not_found:" in script("--from", "release").stderr, folder.exists()) == (True, False)
    done = script("0.14.0", "--from", "release")
    assert (done.stdout.splitlines(), "original" in done.stderr) == ([str(folder / PROGRAM)], True)
    assert running_version(folder) == "0.14.0"


@needs_sh
def test_the_original_replaces_its_successor_or_passes_for_signed_only_by_its_tag(script, host, folder):
    publish(host, "0.14.0", pack(single_file("0.14.0")))
    write_files(folder, single_file("0.15.0"))
    assert ("not_found:" in script("--force").stderr, host.ranges) == (True, [])
    publish(host, "0.15.0", pack(single_file("0.15.0")))
    assert "signature_missing:" in script("--signer", "owner/repo").stderr
    assert running_version(folder) == "0.15.0"
    script("0.14.0", "--signer", "owner/repo")
    assert running_version(folder) == "0.14.0"


@pytest.mark.parametrize(
    ("code", "files", "words"),
    [
        ("checksum_mismatch", {"checksums.txt": f"{'0' * 64}  {ARCHIVE}\n".encode()}, []),
        ("checksum_mismatch", {}, ["--sha256", "0" * 64]),
        ("checksum_missing", {"checksums.txt": f"{sha256(ECHO)}  {ARCHIVE}.sbom\n".encode()}, []),
        ("not_found", {}, ["v9.9.9"]),
        ("invalid", {}, ["../other"]),
        ("invalid", {}, ["--from", "ftp://127.0.0.1/releases"]),
    ],
)
def test_a_refusal_gives_its_code_and_runs_nothing(script, host, code, files, words):
    host.publish("v1.0.0", {ARCHIVE: ECHO, **files})
    done = script(*words)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"{code}:" in done.stderr


@needs_sh
@pytest.mark.parametrize(
    ("system", "machine", "others", "expected"),
    [
        ("Linux", "aarch64", {"getconf": "echo glibc 2.28"}, "linux-arm64"),
        ("Darwin", "x86_64", {"sysctl": "echo 1", "sw_vers": "echo 26.1"}, "darwin-arm64"),
        ("Darwin", "x86_64", {"sysctl": "exit 1", "sw_vers": "echo 13.0"}, "darwin-amd64"),
        ("Linux", "x86_64", {"getconf": "exit 1"}, "unsupported_platform"),
        ("Linux", "riscv64", {"getconf": "echo glibc 2.28"}, "unsupported_platform"),
        ("FreeBSD", "amd64", {}, "unsupported_platform"),
    ],
)
def test_the_shell_script_asks_for_the_hardwares_archive(
    host, tmp_path, monkeypatch, system, machine, others, expected
):
    tools = {"uname": f'[ "$1" = -s ] && echo {system} || echo {machine}', **others}
    write_files(tmp_path, {name: f"#!/bin/sh\n{body}\n".encode() for name, body in tools.items()})
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    host.publish("v1.0.0", {})
    assert expected in subprocess.run(["sh", SCRIPTS / "install.sh"], capture_output=True, text=True).stderr


@needs_sh
@pytest.mark.parametrize(
    ("system", "tool", "answer", "floor"),
    [
        ("Linux", "getconf", "echo glibc 2.27", "2.28"),
        ("Linux", "getconf", "echo glibc 2.5", "2.28"),
        ("Linux", "getconf", "exit 1", "glibc"),
        ("Darwin", "sw_vers", "echo 12.7.6", "13.0"),
    ],
)
def test_an_old_system_is_refused_before_any_download(
    script, host, tmp_path, monkeypatch, system, tool, answer, floor
):
    tools = {"uname": f'[ "$1" = -s ] && echo {system} || echo x86_64', tool: answer}
    write_files(tmp_path, {name: f"#!/bin/sh\n{body}\n".encode() for name, body in tools.items()})
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    said = script().stderr
    assert ("unsupported_platform:" in said, floor in said, host.paths) == (True, True, [])


@needs_sh
def test_link_reaches_the_new_program_even_through_one_that_lacks_the_option(script, host, folder):
    publish(host, "1.0.0", ECHO)
    assert script("--link", "--once").stdout.split()[-2:] == ["--link", "--once"]
    like_0_16 = """#!/bin/sh
        case "$*" in *--link*) exit 2 ;; *--help*) echo --signer; exit ;; self*) echo sound; exit ;; esac
        mv "$0.next" "$0"
    """
    write_files(folder, {PROGRAM: like_0_16.encode(), f"{PROGRAM}.next": b'#!/bin/sh\necho "$@"\n'})
    assert script("--link").stdout.split()[-1] == "--link"


def test_no_command_is_used_that_windows_powershell_loses_under_powershell_7():
    for file in (SCRIPTS / "install.ps1", *SCRIPTS.parent.glob("docs/*/agent-setup.md")):
        assert not re.search("Get-FileHash|New-Guid|New-TemporaryFile", file.read_text(encoding="utf-8")), (
            file
        )


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="shellcheck is not installed")
def test_shellcheck_is_clean():
    done = subprocess.run(["shellcheck", SCRIPTS / "install.sh"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
