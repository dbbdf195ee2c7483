"""From the arguments, the environment and the receipt to what is asked of a source."""

import os

from betools_installer.digests import digest_from
from betools_installer.fetch.choosing import source_at
from betools_installer.fetch.source import Source
from betools_installer.folder.receipt import Receipt
from betools_installer.origin import origin
from betools_installer.paths import StrPath
from betools_installer.target import this_target
from betools_installer.verify.release import Release, Request
from betools_installer.verify.signer import Signer, repository_at, repository_from
from betools_installer.versions import tag_from


def request_for(
    receipt: Receipt,
    tag: str | None = None,
    source: StrPath | None = None,
    sha256: str | None = None,
    signer: str | None = None,
) -> Request:
    target = this_target()
    tag = tag_from(tag or os.environ.get("BETTER_EDIT_TOOLS_VERSION", ""))
    pin = None if sha256 is None else digest_from(sha256)
    chosen = source_at(_usual_source(receipt) if source is None else source)
    if signer is not None:
        named = repository_from(signer)
        return Request(chosen, target, tag, pin, _known_signer(receipt, named) or Signer(named), True)
    repository = _usual_signer(receipt, chosen, is_named_source=source is not None)
    if repository is None:
        return Request(chosen, target, tag, pin)
    known = _known_signer(receipt, repository)
    return Request(chosen, target, tag, pin, known or Signer(repository), signature_required=bool(known))


def record_signer(receipt: Receipt, request: Request, release: Release) -> None:
    """Require this signer's attestation for the source's releases from now on."""
    # The original's releases have no signer of their own, and must not end the requirement.
    if signer := release.signer or (request.signer if request.signature_required else None):
        receipt.signers[release.source.address] = signer


def source_in_variable() -> str | None:
    return os.environ.get("BETTER_EDIT_TOOLS_RELEASES") or None


def release_address() -> str:
    """Return the source for a user who has named none, now or in an earlier install."""
    return source_in_variable() or origin().releases


def is_gone(address: str) -> bool:
    """Tell whether a recorded source is a folder that no longer exists."""
    return "://" not in address and not os.path.isdir(address)


def _usual_source(receipt: Receipt) -> str:
    recorded = receipt.source
    if recorded is None or (receipt.is_source_temporary and is_gone(recorded)):
        return release_address()
    return source_in_variable() or recorded


def _usual_signer(receipt: Receipt, source: Source, *, is_named_source: bool) -> str | None:
    # A variable can move the source, but only an argument can drop the present install's signer.
    present = None if is_named_source else receipt.signers.get(receipt.source or "")
    recorded = present or receipt.signers.get(source.address)
    return recorded.repository if recorded else repository_at(source.address)


def _known_signer(receipt: Receipt, repository: str) -> Signer | None:
    """Find `repository` among those known to attest: the recorded signers, and this program's builder."""
    known = list(reversed(receipt.signers.values()))
    built = origin()
    if built.attests and (builder := repository_at(built.releases)):
        known.append(Signer(builder, built.repository_id))
    named = [each for each in known if each.is_named(repository)]
    with_id = [each for each in named if each.repository_id]
    return next(iter(with_id or named), None)
