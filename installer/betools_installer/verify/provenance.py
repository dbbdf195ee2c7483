"""What a sound Sigstore bundle must say: that the signer's release workflow built this very archive."""

import re
from dataclasses import replace

import msgspec

from betools_installer.errors import InstallError
from betools_installer.sigstore.bundle import Signed
from betools_installer.verify.release import Release
from betools_installer.verify.signer import REPOSITORY_PATTERN, Signer, is_same_name
from betools_installer.verify.trust import verify_with_trusted_root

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
    signed = verify_with_trusted_root(bundle)
    repository, tag = _builder(signed, release, signer)
    if not _names_the_archive(signed.statement, release):
        raise InstallError("signature_invalid", "signature.other_archive", name=release.archive)
    return replace(release, signer=signer.seen_as(repository, signed.repository_id), signed_tag=tag)


def _builder(signed: Signed, release: Release, signer: Signer) -> tuple[str, str]:
    """Return the signer's name in the certificate, and the tag that the program's version must match."""
    other_signer = InstallError(
        "signature_invalid",
        "signature.other_signer",
        identity=repr(signed.identity),
        issuer=repr(signed.issuer),
        signer=signer.repository,
        tag=release.tag or "TAG",
    )
    workflow = re.fullmatch(_WORKFLOW, signed.identity)
    if workflow is None or signed.issuer != _GITHUB_ACTIONS:
        raise other_signer
    repository, tag = workflow.groups()
    # A recorded id outlives a rename. Until there is one, only the name can tell.
    has_the_id = signer.repository_id is not None and signed.repository_id == signer.repository_id
    if not (has_the_id or signer.is_named(repository)) or release.tag not in (None, tag):
        raise other_signer
    # Any repository can call another's workflow, and the identity then names the one that was called.
    if not is_same_name(f"https://github.com/{repository}", signed.repository_url):
        values = {"signer": repository, "built": repr(signed.repository_url)}
        raise InstallError("signature_invalid", "signature.other_source", **values)
    if signer.repository_id is not None and not has_the_id:
        values = {"signer": repository, "expected": signer.repository_id, "found": str(signed.repository_id)}
        raise InstallError("signature_invalid", "signature.other_repository", **values)
    return repository, tag


def _names_the_archive(content: bytes, release: Release) -> bool:
    try:
        statement = msgspec.json.decode(content, type=_Statement)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False
    subjects = [(each.name, each.digest.get("sha256")) for each in statement.subject]
    is_provenance = (statement.kind, statement.predicate_type) == _SLSA_PROVENANCE
    return is_provenance and (release.archive, release.sha256) in subjects
