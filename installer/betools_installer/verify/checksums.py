"""A release's list of checksums, however it was saved."""

import codecs
import re

from betools_installer import limits
from betools_installer.digests import DIGEST_PATTERN
from betools_installer.errors import InstallError
from betools_installer.fetch.source import CHECKSUMS, is_web_page


def find_listed(checksums: bytes, names: list[str], source: str) -> tuple[str, str]:
    """Return the first of `names` that is listed, and its digest."""
    if is_web_page(checksums):
        raise InstallError("checksum_missing", "source.web_page", name=CHECKSUMS, source=source)
    if len(checksums) > limits.SMALL_FILE_BYTES:
        limit = limits.SMALL_FILE_BYTES // limits.MIB
        raise InstallError("checksum_missing", "checksum.too_large", source=source, limit=limit)
    # Windows PowerShell's `>` writes UTF-16.
    encoding = "utf-16" if checksums.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    lines = [line.strip() for line in checksums.decode(encoding, "replace").splitlines()]
    for name in names:
        pattern = re.compile(rf"({DIGEST_PATTERN})[ \t]+\*?{re.escape(name)}")
        digests = {match[1].lower() for match in map(pattern.fullmatch, lines) if match}
        if len(digests) > 1:
            raise InstallError("checksum_mismatch", "checksum.contradicts", name=name, source=source)
        if digests:
            return name, digests.pop()
    raise InstallError("checksum_missing", "checksum.not_listed", name=names[0], source=source)
