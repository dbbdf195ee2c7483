"""How a check fails."""

from betools_installer.errors import InstallError


def refusal(key: str) -> InstallError:
    return InstallError("signature_invalid", key)


def require(condition: object, key: str) -> None:
    if not condition:
        raise refusal(key)
