"""The one place where a release is verified. Installing and updating both pass it.

`admit` settles which digest may be installed. `fetch_verified` then gives an archive with that digest.
"""

from pathlib import Path

from betools_installer.digests import digest_of
from betools_installer.errors import InstallError
from betools_installer.fetch.source import Source, is_web_page
from betools_installer.results import Progress
from betools_installer.verify.checks import CHECKS
from betools_installer.verify.checksums import find_listed
from betools_installer.verify.release import Release, Request


def admit(request: Request) -> Release:
    source = request.source
    tag, checksums = source.read_checksums(request.tag)
    release = Release(source, tag, *find_listed(checksums, request.target.archives, source.address))
    for check in CHECKS:
        release = check(release, request)
    return release


def fetch_verified(release: Release, supplier: Source, file: Path, progress: Progress | None) -> None:
    """Fills `file` from `supplier`, the source or a mirror. What an earlier run left in it is used."""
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
