"""Unpacks an archive of plain files and folders, and refuses any other."""

import gzip
import hashlib
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import IO, NamedTuple

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.paths import is_safe_name

_BLOCK = 64 * 1024
_PARALLEL_SYNCS = 16
_DAMAGE = (
    gzip.BadGzipFile,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    ValueError,
    RuntimeError,  # zipfile's word for encrypted members and unknown compression
    FileExistsError,  # two members of one name
    NotADirectoryError,
)


class _Member(NamedTuple):
    name: str
    mode: int
    """The permissions and the file type, as in `stat`."""
    size: int
    content: IO[bytes] | None


class _CappedGzip(gzip.GzipFile):
    """Counts every byte, since tar's headers and padding can be as large as any member."""

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        _require_unpacked_size(self.tell())
        return data


def unpack(archive: Path, into: Path, executable: str) -> dict[str, str]:
    """Unpack the archive, and return each file's digest by its relative path."""
    files: dict[str, str] = {}
    total = 0
    try:
        with closing(_zip_members(archive) if archive.suffix == ".zip" else _tar_members(archive)) as members:
            for count, member in enumerate(members, 1):
                total += member.size
                _require_unpacked_size(total)
                if count > limits.MEMBERS:
                    raise InstallError("bad_archive", "archive.too_many", limit=limits.MEMBERS)
                name = member.name.removeprefix("./").removesuffix("/")
                if stat.S_ISDIR(member.mode) and (name in ("", ".") or is_safe_name(name)):
                    continue
                if member.content is None or not is_safe_name(name):
                    raise InstallError("bad_archive", "archive.bad_member", member=repr(member.name))
                runnable = name == executable or bool(member.mode & stat.S_IXUSR)
                files[name] = _write(member.content, os.path.join(into, name), runnable)
    except _DAMAGE as error:
        raise InstallError("bad_archive", "archive.damaged", reason=error) from error
    if executable not in files:
        raise InstallError("bad_archive", "archive.no_executable", name=executable)
    # Without a sync, a power cut could leave empty files. Syncs that wait together share one flush.
    with ThreadPoolExecutor(_PARALLEL_SYNCS) as pool:
        list(pool.map(_sync, (into / name for name in files)))
    return files


def _require_unpacked_size(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        limit = limits.UNPACKED_BYTES // limits.MIB
        raise InstallError("bad_archive", "archive.unpacks_too_large", limit=limit)


def _sync(path: Path) -> None:
    with path.open("r+b", buffering=0) as file:
        os.fsync(file.fileno())


def _tar_members(archive: Path) -> Generator[_Member]:
    # As a stream, tarfile reads a block at a time, whatever size a header claims.
    with _CappedGzip(archive) as content, tarfile.open(fileobj=content, mode="r|", bufsize=_BLOCK) as tar:
        for entry in tar:
            mode = stat.S_IMODE(entry.mode) | (stat.S_IFDIR if entry.isdir() else 0)
            yield _Member(entry.name, mode, entry.size, tar.extractfile(entry) if entry.isreg() else None)
        # gzip tests its checksum at the end.
        while content.read(_BLOCK):
            pass


def _zip_members(archive: Path) -> Generator[_Member]:
    with zipfile.ZipFile(archive) as zipped:
        for entry in zipped.infolist():
            mode = stat.S_IFDIR if entry.is_dir() else entry.external_attr >> 16
            with zipped.open(entry) as content:
                plain = stat.S_IFMT(mode) in (0, stat.S_IFREG)
                yield _Member(entry.filename, mode, entry.file_size, content if plain else None)


def _write(content: IO[bytes], path: str, runnable: bool) -> str:
    digest, mode = hashlib.sha256(), 0o755 if runnable else 0o644
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        while chunk := content.read(limits.MIB):
            digest.update(chunk)
            file.write(chunk)
    return digest.hexdigest()
