"""Tags and versions."""

import re

from packaging.version import InvalidVersion, Version

from betools_installer.errors import InstallError


def tag_from(text: str) -> str | None:
    """Return the tag that a user means by `text`, or None for the latest."""
    text = text.strip()
    if text.lower() in ("", "latest"):
        return None
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,99}", text):
        raise InstallError("invalid", "tag.invalid", tag=text)
    return re.sub(r"^V?(?=\d)", "v", text)


def version_in(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None


def is_newer(candidate: str, installed: str) -> bool:
    new, old = version_in(candidate), version_in(installed)
    return new is not None and old is not None and new > old


def is_of_the_original(tag: str | None) -> bool:
    """Tell whether `tag` is a release of the Go program that this one succeeds."""
    version = version_in(tag or "")
    return version is not None and version <= Version("0.14.0")
