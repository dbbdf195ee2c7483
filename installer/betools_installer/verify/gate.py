"""The one place where a release is verified. Installing and updating both pass it.

`admit` settles which digest may be installed. `fetch_verified` then gives an archive with that digest.
"""

from dataclasses import replace
from pathlib import Path

from betools_installer.digests import digest_of
from betools_installer.errors import InstallError
from betools_installer.fetch.choosing import source_at
from betools_installer.fetch.source import Source, is_web_page
from betools_installer.results import Progress
from betools_installer.verify.checks import CHECKS
from betools_installer.verify.checksums import find_listed
from betools_installer.verify.release import Release, Request
from betools_installer.verify.signer import repository_at


def admit(request: Request) -> Release:
    checksums = request.source.read_checksums(request.tag)
    request = _after_rename(request, checksums.moved_to)
    archive, sha256 = find_listed(checksums.content, request.target.archives, request.source.address)
    release = Release(request.source, checksums.tag, archive, sha256)
    for check in CHECKS:
        release = check(release, request)
    return release


def _after_rename(request: Request, moved_to: str | None) -> Request:
    """Follow a repository on github.com to its new address, since anyone may later take the old one."""
    old_name, new_name = repository_at(request.source.address), repository_at(moved_to or "")
    if not (moved_to and old_name and new_name):
        return request
    signer = request.signer
    # A recorded id says who the signer is. Without one, GitHub's word on the new name is all there is.
    if signer and signer.repository_id is None and signer.is_named(old_name):
        signer = signer.seen_as(new_name, None)
    return replace(request, source=source_at(moved_to), signer=signer)


def fetch_verified(release: Release, supplier: Source, file: Path, progress: Progress | None) -> None:
    """Fill `file` from `supplier`, the source or a mirror. What an earlier run left in it is used."""
    resumed = file.exists()
    if resumed and digest_of(file) == release.sha256:
        return
    supplier.save_archive(release.tag, release.archive, file, progress)
    digest = digest_of(file)
    if digest == release.sha256:
        return
    with file.open("rb") as received:
        start = received.read(1024)
    file.unlink()
    if resumed:
        # The fault may lie in the earlier run's part.
        fetch_verified(release, supplier, file, progress)
        return
    if is_web_page(start):
        raise InstallError(
            "checksum_mismatch", "source.web_page", name=release.archive, source=supplier.address
        )
    values = {"name": release.archive, "expected": release.sha256, "actual": digest}
    raise InstallError("checksum_mismatch", "checksum.mismatch", origin=supplier.address, **values)
