"""From the arguments, the environment and the receipt to what is asked of a source."""

import os

from betools_installer.digests import digest_from
from betools_installer.fetch.choosing import source_at
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.receipt import Receipt
from betools_installer.origin import DEFAULT_SOURCE, built_from, is_signed_build
from betools_installer.paths import StrPath
from betools_installer.verify.release import Release, Request
from betools_installer.verify.signer import Signer, repository_at, repository_from
from betools_installer.versions import tag_from


def request_for(
    folder: InstallFolder,
    tag: str | None = None,
    source: StrPath | None = None,
    sha256: str | None = None,
    signer: str | None = None,
) -> Request:
    receipt = folder.receipt
    tag = tag_from(tag or os.environ.get("BETTER_EDIT_TOOLS_VERSION", ""))
    pin = None if sha256 is None else digest_from(sha256)
    origin = source_at(_usual_source(receipt) if source is None else source)
    if signer is not None:
        repository: str | None = repository_from(signer)
    else:
        # A variable can move the source, but only an argument can drop the signer.
        present = receipt.signers.get(receipt.source or "") if source is None else None
        recorded = present or receipt.signers.get(origin.address)
        repository = recorded.repository if recorded else repository_at(origin.address)
    if repository is None:
        return Request(origin, folder.target, tag, pin)

    known = [each for each in receipt.signers.values() if each.is_named(repository)]
    expected = next((each for each in known if each.repository_id), Signer(repository))
    built_this = is_signed_build() and expected.is_named(repository_at(built_from() or ""))
    return Request(origin, folder.target, tag, pin, expected, signer is not None or bool(known) or built_this)


def record_signer(receipt: Receipt, request: Request, release: Release) -> None:
    """From now on this source's releases need that signer's attestation."""
    # An exempt release has no signer of its own, and must not end the requirement.
    if signer := release.signer or (request.signer if request.signature_required else None):
        receipt.signers[release.source.address] = signer


def _usual_source(receipt: Receipt) -> str:
    return os.environ.get("BETTER_EDIT_TOOLS_RELEASES") or receipt.source or built_from() or DEFAULT_SOURCE
