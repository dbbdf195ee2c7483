"""Chooses the trusted root that an attestation is checked against."""

import os
from contextlib import suppress

from betools_installer.errors import InstallError
from betools_installer.paths import absolute
from betools_installer.sigstore.bundle import Signed, verify_bundle
from betools_installer.sigstore.refusal import UnknownKeyError
from betools_installer.sigstore.root import SHIPPED, read_root


def verify_with_trusted_root(bundle: bytes) -> Signed:
    """Check a bundle offline. Fetch a newer root only if the shipped one lacks a log or an authority."""
    own_root = os.environ.get("BETTER_EDIT_TOOLS_TRUST_ROOT")
    with suppress(UnknownKeyError):
        return verify_bundle(bundle, read_root(absolute(own_root) if own_root else SHIPPED))
    if own_root:
        raise InstallError("signature_unknown", "signature.unknown_to_own_root", path=own_root)

    # python-tuf is a slow import, and seldom needed.
    from betools_installer.verify.refresh import RefreshError, refreshed_root

    try:
        return verify_bundle(bundle, refreshed_root())
    except UnknownKeyError:
        raise InstallError("signature_unknown", "signature.unknown") from None
    except RefreshError as error:
        (reason,) = error.args
        raise InstallError("signature_unknown", "signature.not_refreshed", reason=reason) from error
