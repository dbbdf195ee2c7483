"""The release's files: a reproducible archive, and the list of checksums."""

import gzip
import hashlib
import tarfile
from collections.abc import Iterable
from pathlib import Path

from betools_installer.fetch.source import CHECKSUMS


def pack(folder: Path, archive: Path, mtime: int) -> None:
    """Pack a folder. Links are stored as the files they lead to, since the installer refuses links."""

    def normalise(member: tarfile.TarInfo) -> tarfile.TarInfo:
        plain = tarfile.TarInfo(member.name)
        plain.type, plain.size, plain.mtime = member.type, member.size, mtime
        plain.mode = 0o755 if member.isdir() or member.mode & 0o100 else 0o644
        return plain

    with (
        archive.open("wb") as stream,
        gzip.GzipFile(filename="", mode="wb", fileobj=stream, compresslevel=6, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w", format=tarfile.GNU_FORMAT, dereference=True) as tar,
    ):
        # The contents folder comes before the executable: unpacking by hand over an older
        # install never leaves an executable whose contents are missing.
        for path in sorted(folder.iterdir(), key=Path.is_file):
            tar.add(path, path.name, filter=normalise)


def write_checksums(folder: Path, files: Iterable[Path]) -> None:
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in sorted(files)]
    (folder / CHECKSUMS).write_bytes("".join(lines).encode())
