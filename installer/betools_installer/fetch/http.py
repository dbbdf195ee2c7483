"""A release host shaped like GitHub's, read with retries and resumption."""

import re
from collections.abc import Callable, Container
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple, TypeVar
from urllib.parse import quote, unquote

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.fetch.network import TryAgain, get
from betools_installer.fetch.source import ATTESTATION, CHECKSUMS, Checksums, Source, require_archive_size
from betools_installer.results import Progress

T = TypeVar("T")

_TAGGED_CHECKSUMS = re.compile(rf"(?P<releases>.+)/download/(?P<tag>[^/]+)/{re.escape(CHECKSUMS)}")


class HttpSource(Source):
    def read_checksums(self, tag: str | None) -> Checksums:
        url = self._url(tag, CHECKSUMS)
        visited, content = read_small_file(url)
        if content is None:
            raise InstallError("not_found", "source.no_release", url=url)
        # "Latest" redirects to its tag. Keeping to that tag survives a release made meanwhile.
        tagged = [match for match in map(_TAGGED_CHECKSUMS.fullmatch, visited) if match]
        if not tagged:
            return Checksums(content, tag)
        # GitHub also redirects from a repository's former name to its present one.
        releases = tagged[-1]["releases"]
        moved_to = None if visited[0].startswith(f"{releases}/") else releases
        return Checksums(content, tag or unquote(tagged[0]["tag"]), moved_to)

    def read_attestation(self, tag: str | None) -> bytes | None:
        return read_small_file(self._url(tag, ATTESTATION)).content

    def save_archive(self, tag: str | None, name: str, file: Path, progress: Progress | None) -> None:
        _download(self._url(tag, name), file, progress)

    def _url(self, tag: str | None, name: str) -> str:
        release = f"download/{quote(tag, safe='')}" if tag else "latest/download"
        return f"{self.address}/{release}/{name}"


class SmallFile(NamedTuple):
    visited: list[str]
    """The address that was asked, and then each redirect's, without their queries."""
    content: bytes | None
    """None if there is no such file. Reading stops a little past the size limit."""


def read_small_file(url: str, absent: Container[int] = (404,)) -> SmallFile:
    """Read a file into memory. The statuses in `absent` mean that the host has no such file."""

    def attempt() -> SmallFile:
        with get(url, absent=absent) as response:
            visited = [str(each.url.copy_with(query=None)) for each in (*response.history, response)]
            if response.status_code != 200:
                return SmallFile(visited, None)
            content = b""
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > limits.SMALL_FILE_BYTES:
                    break
            return SmallFile(visited, content)

    return _retrying(url, attempt)


def _download(url: str, partial: Path, progress: Progress | None) -> None:
    def size() -> int:
        return partial.stat().st_size

    def attempt() -> None:
        # Each try starts from `url`, because the signed address that it redirects to expires.
        with get(url, size()) as response:
            if response.status_code == 404:
                raise InstallError("not_found", "source.no_archive", url=url)
            start, total = 0, None
            if response.status_code == 200:
                length = response.headers.get("Content-Length", "")
                total = int(length) if length.isdecimal() else None
            else:
                extent = re.fullmatch(r"bytes (\d+)-\d+/(\d+|\*)", response.headers.get("Content-Range", ""))
                if not extent or int(extent[1]) > size():
                    partial.write_bytes(b"")
                    raise TryAgain(f"HTTP {response.status_code}")
                start, total = int(extent[1]), None if extent[2] == "*" else int(extent[2])
            require_archive_size(total or 0)
            with partial.open("r+b") as file:
                file.truncate(file.seek(start))
                # Raw, since some hosts label a .tar.gz as gzip-encoded, and the digest is the packed file's.
                for chunk in response.iter_raw():
                    require_archive_size(file.tell() + len(chunk))
                    file.write(chunk)
                    file.flush()
                    if progress:
                        progress(file.tell(), total)
            if total and size() < total:
                raise TryAgain(f"{size()}/{total} B")

    partial.touch()
    _retrying(url, attempt, size)


def _retrying(url: str, attempt: Callable[[], T], received: Callable[[], int] = lambda: 0) -> T:
    """Repeat `attempt` after a passing failure. The pauses start over whenever `received` has grown."""
    most, since, failures, tries = received(), monotonic(), 0, 0
    while True:
        try:
            return attempt()
        except TryAgain as failure:
            if received() > most:
                most, since, failures = received(), monotonic(), 0
            if failure.seconds > limits.PATIENCE_SECONDS:
                seconds = f"{failure.seconds:.0f}"
                raise InstallError("network", "network.come_back", url=url, seconds=seconds) from failure
            tries += 1
            pauses = limits.BACKOFF_SECONDS[failures:]
            pause = max(failure.seconds, pauses[0]) if pauses else float("inf")
            if tries == limits.TRIES or monotonic() + pause - since > limits.PATIENCE_SECONDS:
                raise InstallError("network", "network.failed", url=url, reason=failure) from failure
            failures += 1
            sleep(pause)
