"""A release host shaped like GitHub's, read with retries and resumption."""

import re
from collections.abc import Callable
from pathlib import Path
from time import monotonic, sleep
from typing import TypeVar
from urllib.parse import quote

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.fetch.network import TryAgain, get
from betools_installer.fetch.source import ATTESTATION, CHECKSUMS, Source, require_archive_size
from betools_installer.results import Progress

T = TypeVar("T")


class HttpSource(Source):
    def read_checksums(self, tag: str | None) -> tuple[str | None, bytes]:
        url = self._url(tag, CHECKSUMS)
        paths, content = _retrying(url, lambda: _read(url))
        if content is None:
            raise InstallError("not_found", "source.no_release", url=url)
        # "Latest" redirects to its tag. Keeping to that tag survives a release made meanwhile.
        tags = (re.search(rf"/download/([^/]+)/{re.escape(CHECKSUMS)}$", path) for path in paths)
        return tag or next((match[1] for match in tags if match), None), content

    def read_attestation(self, tag: str | None) -> bytes | None:
        url = self._url(tag, ATTESTATION)
        return _retrying(url, lambda: _read(url))[1]

    def save_archive(self, tag: str | None, name: str, file: Path, progress: Progress | None) -> None:
        _download(self._url(tag, name), file, progress)

    def _url(self, tag: str | None, name: str) -> str:
        release = f"download/{quote(tag, safe='')}" if tag else "latest/download"
        return f"{self.address}/{release}/{name}"


def _read(url: str) -> tuple[list[str], bytes | None]:
    """The paths that were asked, and the small file if there is one."""
    with get(url) as response:
        paths = [each.url.path for each in (*response.history, response)]
        if response.status_code != 200:
            return paths, None
        content = b""
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > limits.SMALL_FILE_BYTES:
                break
        return paths, content


def _download(url: str, partial: Path, progress: Progress | None) -> None:
    def size() -> int:
        return partial.stat().st_size

    def attempt() -> None:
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
    """Each try starts from `url`, because the signed address that it redirects to expires."""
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
