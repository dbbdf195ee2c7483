"""Sigstore starts a new log or authority, and the program fetches a newer trusted root."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from tuf.api.metadata import Metadata

from betools_installer import install, uninstall, update
from betools_installer.verify import refresh, trust
from betools_installer.verify.refresh import SHIPPED_KEYS
from tests.installer.authority import Authority
from tests.installer.samples import needs_sh, publish, refused, running_version
from tests.installer.tuf_repository import TufRepository

pytestmark = needs_sh

KNOWN, SUCCESSOR = Authority(), Authority()


@pytest.fixture
def tuf(host, tmp_path, monkeypatch):
    """The program ships this repository's keys and KNOWN's root. It has 1.0.0, and SUCCESSOR signed 2.0.0."""
    with TufRepository() as repository:
        (tmp_path / "keys.json").write_bytes(repository.first_root)
        (tmp_path / "root.json").write_text(json.dumps(KNOWN.trusted_root()))
        monkeypatch.setattr(refresh, "SHIPPED_KEYS", tmp_path / "keys.json")
        monkeypatch.setattr(trust, "SHIPPED", tmp_path / "root.json")
        monkeypatch.setenv("BETTER_EDIT_TOOLS_TUF_URL", f"{repository.url}/")
        publish(host, "1.0.0")
        KNOWN.attest(host)
        install(signer="owner/repo")
        publish(host, "2.0.0")
        SUCCESSOR.attest(host, rekor=2)
        host.ranges.clear()
        yield repository


def unknown_because(reason):
    with refused("signature_unknown") as caught:
        update()
    assert reason in str(caught.value)


def test_a_root_that_knows_the_log_is_not_refreshed_even_for_a_forgery(tuf, host):
    KNOWN.attest(host, logged=b"another statement")
    with refused("signature_invalid"):
        update()
    KNOWN.attest(host)
    assert (update().version, tuf.paths) == ("2.0.0", [])


@pytest.mark.parametrize("absent_status", [404, 403])
def test_an_update_outlives_a_new_log_and_rotated_keys_and_an_uninstall_drops_the_cache(
    tuf, home, absent_status
):
    tuf.absent_status = absent_status
    tuf.rotate_keys()
    tuf.rotate_keys()
    tuf.publish(SUCCESSOR)
    result = update()
    assert (result.version, result.verified) == ("2.0.0", "attestation")
    uninstall()
    assert [path for path in home.rglob("*") if "better-edit-tools" in str(path.relative_to(home))] == []


def test_a_refreshed_root_does_not_excuse_another_signer(tuf, host):
    tuf.publish(SUCCESSOR)
    SUCCESSOR.attest(host, repository="intruder/repo", repository_id="666")
    with refused("signature_invalid"):
        update()


def test_a_log_that_is_still_unknown_has_its_own_code(tuf, host, folder):
    tuf.publish(KNOWN)
    unknown_because("may be forged")
    assert (host.ranges, running_version(folder)) == ([], "1.0.0")


@pytest.mark.parametrize("role", ["timestamp", "snapshot", "targets"])
def test_expired_metadata_is_refused_until_it_is_renewed(tuf, role):
    tuf.publish(SUCCESSOR, expired=role)
    unknown_because("expired")
    tuf.publish(SUCCESSOR)
    assert update().changed


def test_metadata_that_was_rolled_back_is_refused(tuf):
    tuf.publish(SUCCESSOR)
    earlier = dict(tuf.files)
    tuf.publish(KNOWN)
    unknown_because("may be forged")
    tuf.files = earlier
    unknown_because("version")


def test_a_root_that_the_old_keys_did_not_sign_is_refused(tuf):
    tuf.rotate_keys(by_the_old_key=False)
    tuf.publish(SUCCESSOR)
    unknown_because("root was signed by 0/1 keys")


def test_metadata_that_was_changed_after_signing_is_refused(tuf):
    tuf.publish(SUCCESSOR, expired="timestamp")
    timestamp = json.loads(tuf.files["/timestamp.json"])
    timestamp["signed"]["expires"] = "2999-01-01T00:00:00Z"
    tuf.files["/timestamp.json"] = json.dumps(timestamp).encode()
    unknown_because("timestamp was signed by 0/1 keys")


def test_a_trusted_root_that_was_swapped_is_refused(tuf):
    tuf.publish(KNOWN)
    (path,) = (path for path in tuf.files if path.startswith("/targets/"))
    tuf.files[path] = json.dumps(SUCCESSOR.trusted_root()).encode()[: len(tuf.files[path])]
    unknown_because("could not be fetched")


@pytest.mark.parametrize("content", [b"", b"<html>Sign in", b'{"signed": []}', b" " * 2_000_000], ids=len)
def test_what_is_no_metadata_is_refused(tuf, content):
    tuf.files["/2.root.json"] = content
    unknown_because("could not be fetched")


def test_a_repository_out_of_reach_is_explained_in_the_users_language(tuf):
    tuf.absent_status = 500
    with refused("signature_unknown") as caught:
        update()
    assert "Could not download" in str(caught.value)
    assert "无法下载" in caught.value.message("zh")


def test_a_root_that_the_user_gave_is_never_refreshed(tuf, tmp_path, monkeypatch):
    tuf.publish(SUCCESSOR)
    monkeypatch.setenv("BETTER_EDIT_TOOLS_TRUST_ROOT", str(tmp_path / "root.json"))
    unknown_because("root.json")
    assert tuf.paths == []
    monkeypatch.delenv("BETTER_EDIT_TOOLS_TRUST_ROOT")
    assert update().changed


def test_a_malformed_mirror_is_named(tuf, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_TOOLS_TUF_URL", "ftp://127.0.0.1/tuf")
    with refused("invalid") as caught:
        update()
    assert "BETTER_EDIT_TOOLS_TUF_URL" in str(caught.value)


def test_refreshes_at_the_same_time_take_turns(tuf):
    tuf.publish(SUCCESSOR)
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: update(check_only=True), range(3)))
    assert [result.latest for result in results] == ["2.0.0"] * 3


def test_our_ecdsa_accepts_the_signatures_on_sigstores_own_keys():
    root = Metadata.from_bytes(SHIPPED_KEYS.read_bytes())
    assert {type(key) for key in root.signed.keys.values()} == {refresh._EcdsaKey}
    root.signed.verify_delegate("root", root.signed_bytes, root.signatures)
