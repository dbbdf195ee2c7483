"""From an address, as a user or a receipt gives it, to its source."""

import os

from betools_installer.fetch.addresses import releases_url
from betools_installer.fetch.local import FolderSource
from betools_installer.fetch.source import Source
from betools_installer.paths import StrPath, absolute


def source_at(address: StrPath) -> Source:
    text = os.fspath(address)
    if "://" not in text:
        return FolderSource(str(absolute(text)))
    # httpx is the slowest import here, and a local folder does not need it.
    from betools_installer.fetch.http import HttpSource

    return HttpSource(releases_url(text))
