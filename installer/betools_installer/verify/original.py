"""The Go program that this one succeeds is another program, so it is installed only on request."""

from betools_installer.errors import InstallError
from betools_installer.verify.release import Request
from betools_installer.versions import is_of_the_original


class OriginalNotNamedError(InstallError):
    """The source's latest release is the original's, and the user did not name its tag."""

    def __init__(self, version: str, source: str) -> None:
        super().__init__("not_found", "source.only_the_original", version=version, source=source)
        self.version = version


def refuse_unnamed_original(version: str | None, request: Request) -> None:
    """Refuse a release by its tag or, where the source gives none, by its program's version."""
    if version and request.tag is None and is_of_the_original(version):
        raise OriginalNotNamedError(version.removeprefix("v"), request.source.address)
