"""Makes an admitted release ready beside the install: fetched, unpacked, and seen to start."""

from betools_installer.errors import InstallError
from betools_installer.fetch.source import Source
from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.probe import reported_version, require_version
from betools_installer.folder.prune import drop_downloads
from betools_installer.folder.receipt import Build
from betools_installer.folder.unpack import unpack
from betools_installer.results import Progress
from betools_installer.verify.gate import fetch_verified
from betools_installer.verify.original import refuse_unnamed_original
from betools_installer.verify.release import Release, Request


def stage(
    folder: InstallFolder, request: Request, release: Release, supplier: Source, progress: Progress | None
) -> Build:
    # Named by digest, so that a later run resumes it only for the very same archive.
    archive = folder.downloads / f"{release.sha256[:16]}-{release.archive}"
    folder.downloads.mkdir(parents=True, exist_ok=True)
    drop_downloads(folder, but=archive)
    try:
        fetch_verified(release, supplier, archive, progress)
        files = unpack(archive, folder.staged, folder.target.executable)
    except (InstallError, OSError) as error:
        resumable = isinstance(error, InstallError) and error.code == "network" and archive.stat().st_size
        if not resumable:
            drop_downloads(folder)
        raise
    drop_downloads(folder)
    version = reported_version(folder.staged / folder.target.executable)
    require_version(version, release.known_tag)
    refuse_unnamed_original(version, request)
    return Build(version, files, release.tag, release.sha256, release.source.address, release.signer)
