"""How a check fails."""

from betools_installer.errors import InstallError


class UnknownKeyError(Exception):
    """The bundle names a log or an authority that the trusted root lacks. A newer root may have it."""


def refusal(key: str) -> InstallError:
    return InstallError("signature_invalid", key)


def require(condition: object, key: str) -> None:
    if not condition:
        raise refusal(key)
