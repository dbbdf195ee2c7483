"""What a release must pass before its archive is downloaded.

A check raises `InstallError`, or returns the release, with whatever it has learnt.
"""

from collections.abc import Callable
from dataclasses import replace

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.fetch.source import ATTESTATION, is_web_page
from betools_installer.messages import say
from betools_installer.verify.original import refuse_unnamed_original
from betools_installer.verify.release import Release, Request
from betools_installer.versions import is_of_the_original


def is_the_wanted_program(release: Release, request: Request) -> Release:
    refuse_unnamed_original(release.tag, request)
    return release


def has_the_pinned_digest(release: Release, request: Request) -> Release:
    if request.sha256 and request.sha256 != release.sha256:
        values = {"pin": request.sha256, "listed": release.sha256}
        raise InstallError("checksum_mismatch", "checksum.pin_differs", **values)
    return release


def is_built_by_the_signer(release: Release, request: Request) -> Release:
    if request.signer is None:
        return release
    values = {"name": ATTESTATION, "source": release.source.address, "signer": request.signer.repository}
    bundle = release.source.read_attestation(release.tag)
    if bundle is None:
        # The original's releases have no attestation. Only the user's own tag can claim that excuse.
        if request.signature_required and not is_of_the_original(request.tag):
            raise InstallError("signature_missing", "signature.missing", **values)
        return replace(release, warnings=(*release.warnings, say("signature.none", **values)))
    if is_web_page(bundle):
        raise InstallError("signature_invalid", "source.web_page", **values)
    if len(bundle) > limits.SMALL_FILE_BYTES:
        raise InstallError("signature_invalid", "signature.malformed")
    # The cryptography is a slow import, which an unsigned source does not need.
    from betools_installer.verify.provenance import attested

    return attested(release, bundle, request.signer)


CHECKS: tuple[Callable[[Release, Request], Release], ...] = (
    is_the_wanted_program,
    has_the_pinned_digest,
    is_built_by_the_signer,
)
