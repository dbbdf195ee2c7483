"""What a release must pass before its archive is downloaded.

A check raises `InstallError`, or returns the release, with whatever it has learnt.
"""

from collections.abc import Callable

from betools_installer.errors import InstallError
from betools_installer.verify.release import Release, Request


def has_the_pinned_digest(release: Release, request: Request) -> Release:
    if request.sha256 and request.sha256 != release.sha256:
        values = {"pin": request.sha256, "listed": release.sha256}
        raise InstallError("checksum_mismatch", "checksum.pin_differs", **values)
    return release


CHECKS: tuple[Callable[[Release, Request], Release], ...] = (has_the_pinned_digest,)
