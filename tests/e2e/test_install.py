"""The real release, from a GitHub-shaped host to an edited file."""

import ast
import hashlib
import json
import ssl
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import trustme

from betools import __version__
from tests.e2e.driving import call, client_of, output_of, result_of, version_of
from tests.e2e.relabel import other_version, publish_relabelled
from tests.installer.authority import BUNDLE, Authority
from tests.installer.proxies import Proxy
from tests.installer.release_host import ReleaseHost
from tests.installer.tuf_repository import TufRepository

INSTALLED = (
    "AppData/Local/better-edit-tools/bin/better-edit-tools.exe"
    if sys.platform == "win32"
    else ".local/share/better-edit-tools/bin/better-edit-tools"
)


@pytest.mark.anyio
async def test_the_latest_release_installs_and_edits_a_real_source_file(binary, release_archive, home):
    report = result_of(binary, "install")
    assert report["path"] == str(home / INSTALLED)
    assert report["sha256"] == hashlib.sha256(release_archive.read_bytes()).hexdigest()
    assert version_of(report["path"]) == __version__

    before = Path(textwrap.__file__).read_bytes()
    source = Path("textwrap.py")
    source.write_bytes(before)
    function = next(node for node in ast.parse(before).body if getattr(node, "name", "") == "shorten")
    lines = before.splitlines(keepends=True)
    ending = b"\r\n" if lines[0].endswith(b"\r\n") else b"\n"

    async with client_of(report["mcp"]["command"], *report["mcp"]["args"]) as client:
        view = await call(
            client, "be-read", file=source.name, target={"kind": "function", "value": "shorten"}
        )
        assert (view["start"], view["end"]) == (function.lineno, function.end_lineno)
        await call(
            client,
            "be-replace",
            file=f"{source.name}:{view['start']}-{view['end']}",
            content="shorten = '短'\n",
            viewed_code_id=view["viewed_code_id"],
        )
        lines[function.lineno - 1 : function.end_lineno] = ["shorten = '短'".encode() + ending]
        assert source.read_bytes() == b"".join(lines)
        await call(client, "be-trx", action="rollback")
    assert source.read_bytes() == before


def test_a_pinned_tag_installs_that_release_and_not_the_latest(binary, release_archive, host, home):
    publish_relabelled(host, release_archive, other_version(1))
    path = output_of(binary, "install", __version__).splitlines()[-1]
    assert path == str(home / INSTALLED)
    assert version_of(path) == __version__
    assert not [asked for asked in host.paths if "latest" in asked]


def test_one_build_updates_to_the_next_only_through_its_attestation(binary, release_archive, host, authority):
    earlier, tag = other_version(1), f"v{__version__}"
    publish_relabelled(host, release_archive, earlier)
    # Each kind of log uses parts of the cryptography library that the other does not.
    authority.attest(host, rekor=2)
    program = result_of(binary, "install", "--signer", "owner/repo")["path"]
    host.latest = tag

    def refusal():
        done = subprocess.run([program, "self", "update", "--output", "json"], capture_output=True)
        assert (done.returncode, version_of(program)) == (1, earlier)
        return json.loads(done.stdout)["code"]

    assert refusal() == "signature_missing"
    Authority().attest(host)
    assert refusal() == "signature_unknown"
    authority.attest(host, repository="intruder/repo", repository_id="666")
    assert refusal() == "signature_invalid"

    # The genuine attestation, beside another archive and a checksum list that agrees with it.
    authority.attest(host)
    genuine = host.files[tag]
    host.publish(tag, {release_archive.name: host.files[f"v{earlier}"][release_archive.name]})
    host.files[tag][BUNDLE] = genuine[BUNDLE]
    assert refusal() == "signature_invalid"
    assert host.ranges == [None], "only the first install may have fetched an archive"

    host.files[tag] = genuine
    result = result_of(program, "self", "update")
    assert (result["verified"], result["signer"]) == ("attestation", "owner/repo")
    assert version_of(program) == __version__


def test_a_build_updates_after_a_rename_and_a_new_log(binary, release_archive, host, monkeypatch):
    shipped, successor = Authority(), Authority()
    with TufRepository() as tuf:
        roots = {
            "tuf_root.json": tuf.first_root,
            "trusted_root.json": json.dumps(shipped.trusted_root()).encode(),
        }
        publish_relabelled(host, release_archive, other_version(1), roots)
        shipped.attest(host)
        program = result_of(binary, "install")["path"]
        assert result_of(program, "install", "--signer", "owner/repo")["verified"] == "attestation"

        host.latest, host.renamed_to = f"v{__version__}", "new/name"
        successor.attest(host, repository="new/name", rekor=2)
        tuf.rotate_keys()
        tuf.publish(successor)
        monkeypatch.setenv("BETTER_EDIT_TOOLS_TUF_URL", tuf.url)
        assert result_of(program, "self", "update")["signer"] == "new/name"
    assert version_of(program) == __version__


def test_the_frozen_program_purges_its_history_while_it_removes_itself(binary, home):
    program = result_of(binary, "install")["path"]
    output_of(program, "write", "a.txt", "--content", "x")
    assert "edit history" in output_of(program, "self", "uninstall", "--purge")
    assert [path for path in home.rglob("*") if "better-edit-tools" in str(path.relative_to(home))] == []


def test_the_frozen_installer_speaks_tls_through_a_socks_proxy(binary, release_dir, tmp_path, monkeypatch):
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with ReleaseHost(context) as host, Proxy(host) as proxy:
        # By name, because Wine does not match a certificate to an IP address.
        host.origin, host.url = (each.replace("127.0.0.1", "localhost") for each in (host.origin, host.url))
        host.publish_folder(f"v{__version__}", release_dir)
        monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
        assert result_of(binary, "install", "--from", host.url)["version"] == __version__
    assert set(proxy.requests) == {b"SOCKS"}


@pytest.mark.anyio
async def test_a_server_outlives_upgrades_and_then_loads_a_grammar(binary, release_archive, host):
    first, second = other_version(1), other_version(2)
    publish_relabelled(host, release_archive, first)
    program = Path(result_of(binary, "install")["path"])
    Path("main.rs").write_bytes(b"fn main() {\n    run();\n}\n")

    def builds():
        return {folder.name.split("-")[3] for folder in program.parent.glob("better-edit-tools-*")}

    async with client_of(program) as client:
        # Two upgrades, so that the server's build is no longer kept for a rollback.
        publish_relabelled(host, release_archive, second)
        assert result_of(program, "self", "update")["version"] == second
        assert result_of(program, "install", __version__)["changed"]
        assert version_of(program) == __version__
        assert builds() == {first, second, __version__}
        target = {"kind": "function", "value": "main"}
        await call(client, "be-replace", file="main.rs", target=target, content="fn main() {}")
    assert Path("main.rs").read_bytes() == b"fn main() {}\n"

    result_of(program, "self", "rollback")
    assert version_of(program) == second
    assert builds() == {second, __version__}
    assert result_of(program, "self", "check")["status"] == "ok"
