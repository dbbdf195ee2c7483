"""A folder that holds the files of one release."""

import shutil
from pathlib import Path

from betools_installer import limits
from betools_installer.errors import InstallError, disk_errors
from betools_installer.fetch.source import ATTESTATION, CHECKSUMS, Checksums, Source, require_archive_size
from betools_installer.results import Progress


class FolderSource(Source):
    def read_checksums(self, tag: str | None) -> Checksums:
        folder = Path(self.address)
        with disk_errors(folder):
            if not folder.is_dir():
                raise InstallError("not_found", "source.no_folder", source=folder)
        content = _read(folder / CHECKSUMS)
        if content is None:
            raise InstallError("checksum_missing", "checksum.no_file", source=folder)
        return Checksums(content, tag)

    def read_attestation(self, tag: str | None) -> bytes | None:
        return _read(Path(self.address, ATTESTATION))

    def save_archive(self, tag: str | None, name: str, file: Path, progress: Progress | None) -> None:
        archive = Path(self.address, name)
        if not archive.is_file():
            raise InstallError("not_found", "source.no_archive", url=archive)
        require_archive_size(archive.stat().st_size)
        # A copy, so that the bytes unpacked are the bytes verified even if the folder is being rebuilt.
        shutil.copyfile(archive, file)


def _read(path: Path) -> bytes | None:
    with disk_errors(path):
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(limits.SMALL_FILE_BYTES + 1)
