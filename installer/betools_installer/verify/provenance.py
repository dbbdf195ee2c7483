"""What a sound Sigstore bundle must say: that the signer's release workflow built this very archive."""

import re
from dataclasses import replace

import msgspec

from betools_installer.errors import InstallError
from betools_installer.sigstore.bundle import Signed, verify_bundle
from betools_installer.sigstore.root import trusted_root
from betools_installer.verify.release import Release
from betools_installer.verify.signer import REPOSITORY_PATTERN, Signer

_GITHUB_ACTIONS = "https://token.actions.githubusercontent.com"
_WORKFLOW = rf"https://github\.com/({REPOSITORY_PATTERN})/\.github/workflows/release\.yml@refs/tags/(.+)"
_SLSA_PROVENANCE = ("https://in-toto.io/Statement/v1", "https://slsa.dev/provenance/v1")


class _Subject(msgspec.Struct):
    digest: dict[str, str]
    name: str = ""


class _Statement(msgspec.Struct, rename={"kind": "_type", "predicate_type": "predicateType"}):
    kind: str
    predicate_type: str
    subject: list[_Subject]


def attested(release: Release, bundle: bytes, signer: Signer) -> Release:
    signed = verify_bundle(bundle, trusted_root())
    repository, tag = _builder(signed, release, signer)
    if signer.repository_id not in (None, signed.repository_id):
        values = {"signer": repository, "expected": signer.repository_id, "found": signed.repository_id}
        raise InstallError("signature_invalid", "signature.other_repository", **values)
    if not _names_the_archive(signed.statement, release):
        raise InstallError("signature_invalid", "signature.other_archive", name=release.archive)
    return replace(release, signer=Signer(repository, signed.repository_id), signed_tag=tag)


def _builder(signed: Signed, release: Release, signer: Signer) -> tuple[str, str]:
    """The repository, and the tag that the program's version will have to match."""
    match = re.fullmatch(_WORKFLOW, signed.identity)
    if (
        match
        and signed.issuer == _GITHUB_ACTIONS
        and signer.is_named(match[1])
        and release.tag in (None, match[2])
    ):
        return match[1], match[2]
    values = {"identity": repr(signed.identity), "issuer": repr(signed.issuer), "tag": release.tag or "TAG"}
    raise InstallError("signature_invalid", "signature.other_signer", signer=signer.repository, **values)


def _names_the_archive(content: bytes, release: Release) -> bool:
    try:
        statement = msgspec.json.decode(content, type=_Statement)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False
    subjects = [(each.name, each.digest.get("sha256")) for each in statement.subject]
    is_provenance = (statement.kind, statement.predicate_type) == _SLSA_PROVENANCE
    return is_provenance and (release.archive, release.sha256) in subjects
