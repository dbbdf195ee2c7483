"""Which addresses may be asked."""

import ipaddress
from urllib.parse import urlsplit

from betools_installer.errors import InstallError


def releases_url(text: str) -> str:
    text = text.strip().rstrip("/")
    try:
        url = urlsplit(text)
        well_formed = url.hostname and url.port != 0 and text.isprintable()
    except ValueError:
        well_formed = False
    # The address is printed and kept in the receipt, so it must hold no secret.
    if not well_formed or "@" in url.netloc or "?" in text or "#" in text:
        raise InstallError("invalid", "source.malformed")
    if not is_protected(url.scheme, url.hostname or ""):
        raise InstallError("invalid", "source.not_https", source=text)
    return text


def is_protected(scheme: str, host: str) -> bool:
    return scheme == "https" or (scheme == "http" and _is_loopback(host))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
