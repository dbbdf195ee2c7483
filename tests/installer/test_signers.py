"""Who must have signed a release, and from when on."""

import json

import pytest

from betools_installer import install, origin, rollback, update
from betools_installer.fetch import http
from betools_installer.fetch.http import HttpSource
from tests.installer.authority import BUNDLE, provenance, workflow
from tests.installer.release_host import ReleaseHost
from tests.installer.samples import (
    ARCHIVE,
    needs_sh,
    pack,
    program_files,
    publish,
    refused,
    running_version,
    sha256,
    write_files,
)

pytestmark = needs_sh

SIGNER = "owner/repo"
GITHUB = "https://github.com/Owner/Repo/releases"
ARCHIVE_2 = pack(program_files("2.0.0"))
STATEMENT_2 = provenance(ARCHIVE, sha256(ARCHIVE_2))


@pytest.fixture
def signed(host, authority, folder):
    """The default folder, holding version 1.0.0 by its attestation."""
    publish(host, "1.0.0")
    authority.attest(host)
    install(signer=SIGNER)
    host.ranges.clear()
    return folder


@pytest.fixture
def github(host, monkeypatch):
    """Makes the host on loopback answer for an address on github.com."""
    read = http.read_small_file

    def url(source, *asked, url=HttpSource._url):
        address = f"{host.origin}/{host.renamed_to}/releases" if "new/name" in source.address else host.url
        return url(HttpSource(address), *asked)

    def read_as_from_github(url):
        file = read(url)
        return file._replace(
            visited=[each.replace(host.origin, "https://github.com") for each in file.visited]
        )

    monkeypatch.setattr(HttpSource, "_url", url)
    monkeypatch.setattr(http, "read_small_file", read_as_from_github)
    return GITHUB


@pytest.fixture
def built_by(tmp_path, monkeypatch):
    def record(releases, **fields):
        monkeypatch.setattr(origin, "RECORD", tmp_path / "origin.json")
        origin.RECORD.write_text(json.dumps({"releases": releases, "attests": True, **fields}))

    return record


def trust_of(result):
    return result.verified, result.signer


def test_with_no_signer_the_checksum_vouches_and_no_bundle_is_asked_for(host, authority):
    publish(host, "1.0.0")
    authority.attest(host)
    result = install()
    assert (*trust_of(result), result.warnings) == ("checksum", None, [])
    assert not [path for path in host.paths if BUNDLE in path]


@pytest.mark.parametrize("signer", [SIGNER, "OWNER/Repo", "https://github.com/owner/repo.git"])
def test_a_signer_given_later_is_checked_and_recorded_without_a_download(host, authority, installed, signer):
    authority.attest(host)
    result = install(signer=signer)
    assert (*trust_of(result), result.changed, result.warnings) == ("attestation", SIGNER, False, [])
    publish(host, "2.0.0")
    with refused("signature_missing"):
        update()


def test_an_update_and_a_rollback_tell_how_their_build_was_verified(host, authority, installed):
    publish(host, "2.0.0")
    authority.attest(host)
    install(signer=SIGNER)
    assert trust_of(rollback()) == ("checksum", None)
    assert trust_of(update()) == ("attestation", SIGNER)


@pytest.mark.parametrize(
    "action", [update, install, lambda: install("2.0.0", force=True), lambda: update(check_only=True)]
)
def test_a_stripped_release_is_refused_before_its_archive_is_fetched(host, signed, action):
    publish(host, "2.0.0")
    with refused("signature_missing"):
        action()
    assert (host.ranges, running_version(signed)) == ([], "1.0.0")


@pytest.mark.parametrize(
    "forgery",
    [
        {"repository": "owner/fork", "repository_id": "2"},
        {"repository": "owner/fork", "built": f"https://github.com/{SIGNER}"},
        {"built": "https://github.com/intruder/repo"},
        {"source": None},
        {"repository_id": "666"},
        {"repository_id": None},
        {"issuer": "https://other.invalid"},
        {"identity": workflow(SIGNER, "v1.0.0")},
        {"identity": workflow(SIGNER, "v2.0.0").replace("release.yml", "test.yml")},
        {"identity": workflow(SIGNER, "v2.0.0").replace("tags", "heads")},
        {"identity": workflow(SIGNER, "v2.0.0").replace(".com", ".com.invalid")},
        {"statement": provenance(ARCHIVE, "1" * 64)},
        {"statement": provenance("another.tar.gz", sha256(ARCHIVE_2))},
        {"statement": {**STATEMENT_2, "predicateType": "https://spdx.dev/Document"}},
        {"statement": []},
    ],
    ids=" ".join,
)
def test_a_sound_signature_of_anything_else_is_refused(host, authority, signed, forgery):
    publish(host, "2.0.0", ARCHIVE_2)
    authority.attest(host, **forgery)
    with refused("signature_invalid"):
        install(force=True, signer=SIGNER, sha256=sha256(ARCHIVE_2))
    assert (host.ranges, running_version(signed)) == ([], "1.0.0")


@pytest.mark.parametrize(
    "content", [b"", b"{}", b"\xff", b"[" * 100_000, b"<html>", b" " * 2_000_000], ids=len
)
def test_what_is_no_bundle_is_refused(host, signed, content):
    publish(host, "2.0.0")
    host.files["v2.0.0"][BUNDLE] = content
    with refused("signature_invalid"):
        update()


def test_only_the_original_by_its_own_tag_is_exempt_and_the_requirement_outlives_it(host, signed):
    publish(host, "0.14.1")
    publish(host, "0.14.0")
    for tag, code in [("latest", "not_found"), ("0.14.1", "signature_missing")]:
        with refused(code):
            install(tag, force=True)
    assert trust_of(install("0.14.0")) == ("checksum", None)
    publish(host, "2.0.0")
    with refused("signature_missing"):
        update()
    host.files["v0.14.0"][BUNDLE] = b"{}"
    with refused("signature_invalid"):
        install("0.14.0")


def test_only_an_argument_changes_the_signer(host, authority, signed, monkeypatch):
    with ReleaseHost() as other:
        publish(other, "2.0.0")
        monkeypatch.setenv("BETTER_EDIT_TOOLS_RELEASES", other.url)
        with refused("signature_missing"):
            install()
        assert trust_of(install(source=other.url)) == ("checksum", None)
    publish(host, "3.0.0")
    with refused("signature_missing"):
        install(source=host.url + "/")
    authority.attest(host, repository="new/name", repository_id="7")
    assert install(source=host.url, signer="new/name").signer == "new/name"


def test_a_mirror_is_not_asked_for_the_bundle(host, authority, signed):
    with ReleaseHost() as mirror:
        publish(mirror, "2.0.0", publish(host, "2.0.0"))
        authority.attest(mirror)
        with refused("signature_missing"):
            install(mirror=mirror.url)


def test_in_a_folder_the_certificate_names_the_tag(host, authority, tmp_path):
    publish(host, "2.0.0")
    authority.attest(host, identity=workflow(SIGNER, "v3.0.0"))
    with refused("self_check_failed"):
        install(source=write_files(tmp_path, host.files["v2.0.0"]), signer=SIGNER)
    authority.attest(host)
    assert install(source=write_files(tmp_path, host.files["v2.0.0"]), signer=SIGNER).signer == SIGNER


def test_a_github_source_is_its_own_signer_from_its_first_attestation(host, authority, github):
    publish(host, "1.0.0")
    assert "no attestation" in install(source=github).warnings[0]
    publish(host, "2.0.0")
    authority.attest(host, repository="owner/fork")
    with refused("signature_invalid"):
        update()
    authority.attest(host)
    assert trust_of(update()) == ("attestation", SIGNER)
    publish(host, "3.0.0")
    with refused("signature_missing"):
        install(source=github.lower())


def test_a_workflows_build_requires_its_own_repositorys_attestation(host, github, built_by):
    publish(host, "1.0.0")
    built_by(github)
    with refused("signature_missing"):
        install(source=github)
    assert install(source=github.replace("Repo", "fork")).verified == "checksum"
    built_by(github, attests=False)
    assert install(source=github).verified == "checksum"


def test_a_workflows_build_knows_its_repository_by_id_from_its_first_install(
    host, authority, github, built_by
):
    publish(host, "1.0.0")
    built_by(github, repository_id="1001")
    authority.attest(host, repository_id="666")
    with refused("signature_invalid"):
        install(source=github)
    authority.attest(host, repository="new/name")
    assert install(source=github).signer == "new/name"


def test_without_a_recorded_id_a_borrowed_workflow_is_refused(host, authority):
    publish(host, "1.0.0")
    authority.attest(host, built="https://github.com/intruder/repo", repository_id="666")
    with refused("signature_invalid") as caught:
        install(signer=SIGNER)
    assert "intruder/repo" in str(caught.value)


def test_the_id_outlives_a_rename_and_the_old_name_keeps_meaning_it(host, authority, signed):
    publish(host, "2.0.0")
    authority.attest(host, repository="new/name")
    assert trust_of(update()) == ("attestation", "new/name")
    assert install(signer=SIGNER).signer == "new/name"
    assert install("1.0.0").signer == SIGNER
    assert update().signer == "new/name"

    publish(host, "3.0.0")
    authority.attest(host, repository_id="666")
    for action in (update, lambda: install(signer=SIGNER)):
        with refused("signature_invalid") as caught:
            action()
        assert "666" in str(caught.value)


@pytest.mark.parametrize("installed_before", [True, False])
def test_a_renamed_repository_is_followed_to_its_new_address(host, authority, github, installed_before):
    if installed_before:
        publish(host, "1.0.0")
        authority.attest(host)
        install(source=github)
    host.renamed_to = "new/name"
    publish(host, "2.0.0")
    authority.attest(host, repository="new/name")
    result = update() if installed_before else install(source=github)
    assert (result.source, result.signer) == ("https://github.com/new/name/releases", "new/name")
    host.paths.clear()
    publish(host, "3.0.0")
    with refused("signature_missing"):
        update()
    assert not [path for path in host.paths if path.startswith("/owner/")]


def test_a_redirect_does_not_replace_a_recorded_signer(host, authority, github):
    publish(host, "1.0.0")
    authority.attest(host)
    install(source=github)
    host.renamed_to = "new/name"
    publish(host, "2.0.0")
    with refused("signature_missing"):
        update()
    authority.attest(host, repository="new/name", repository_id="666")
    with refused("signature_invalid"):
        update()


def test_a_trusted_root_that_cannot_be_read_is_named(host, signed, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_TOOLS_TRUST_ROOT", "absent.json")
    with refused("invalid") as caught:
        update()
    assert "absent.json" in str(caught.value)


def test_the_receipt_keeps_the_format_that_older_programs_read(signed):
    assert json.loads((signed / ".better-edit-tools/receipt.json").read_bytes())["format"] == 1
