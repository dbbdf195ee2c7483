"""One HTTP GET: through the environment's proxy, trusting the system's certificates, never downgraded."""

import os
import ssl
import time
import urllib.request
from collections.abc import Container, Iterator
from contextlib import ExitStack, closing, contextmanager
from email.utils import mktime_tz, parsedate_tz

import httpx
import truststore
from socksio import SOCKSError

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.fetch.addresses import is_protected
from betools_installer.target import PROGRAM


class TryAgain(Exception):
    """A failure that may pass. `seconds` is the pause that the server asked for."""

    def __init__(self, reason: str, seconds: float = 0) -> None:
        super().__init__(reason)
        self.seconds = seconds


@contextmanager
def get(url: str, offset: int = 0, absent: Container[int] = (404,)) -> Iterator[httpx.Response]:
    """Follow redirects, and give the unread response. Its status is 200, 206, 416 or one of `absent`."""
    headers = {"User-Agent": PROGRAM, "Accept-Encoding": "identity"}
    if offset:
        headers["Range"] = f"bytes={offset}-"
    with _network_errors(url), ExitStack() as stack:
        request = httpx.Request("GET", url, headers=headers)
        history: list[httpx.Response] = []
        while True:
            client = stack.enter_context(_client_for(request.url))
            response = stack.enter_context(closing(client.send(request, stream=True)))
            if response.next_request is None:
                break
            history.append(response)
            request = response.next_request
            if len(history) > limits.REDIRECTS:
                raise InstallError("network", "network.redirect_loop", url=url)
            scheme, host = request.url.scheme, request.url.host
            if not is_protected(scheme, host) or (response.url.scheme, scheme) == ("https", "http"):
                raise InstallError("network", "network.downgrade", url=url, to=f"{scheme}://{host}")
        response.history = history
        if response.status_code not in absent:
            _require_answer(response, url)
        yield response


def _client_for(url: httpx.URL) -> httpx.Client:
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if url.scheme == "https" and (authorities := os.environ.get("SSL_CERT_FILE")):
        try:
            trust.load_verify_locations(authorities)
        except OSError as error:
            raise InstallError("invalid", "network.bad_authorities", path=authorities) from error
    try:
        return httpx.Client(
            verify=trust, proxy=_proxy_for(url), trust_env=False, timeout=limits.SILENCE_SECONDS
        )
    except (ValueError, httpx.InvalidURL):
        # Not chained or quoted, because the proxy's address may hold a password.
        raise InstallError("invalid", "network.bad_proxy") from None


def _proxy_for(url: httpx.URL) -> str | None:
    """Read the proxy variables. httpx's own reading fails on `NO_PROXY=[::1]` and on `socks://`."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or any(map(urllib.request.proxy_bypass, (url.host, url.netloc.decode()))):
        return None
    scheme, _, rest = proxy.strip().rpartition("://")
    return "://".join(({"": "http", "socks": "socks5h"}.get(scheme, scheme), rest))


def _require_answer(response: httpx.Response, url: str) -> None:
    status = response.status_code
    if status in (200, 206, 416):
        return
    if status == 511:  # "Network Authentication Required"
        raise InstallError("network", "network.web_page", url=url, status=status)
    # After a redirect, 403 is how a signed address expires; asking again gives a fresh one.
    throttled_or_expired = status == 403 and (response.history or "Retry-After" in response.headers)
    if status >= 500 or status in (408, 425, 429) or throttled_or_expired:
        raise TryAgain(f"HTTP {status}", _seconds_in(response.headers.get("Retry-After", "")))
    is_page = response.headers.get("Content-Type", "").startswith("text/html")
    raise InstallError(
        "network", "network.web_page" if is_page else "network.refused", url=url, status=status
    )


def _seconds_in(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else 0


@contextmanager
def _network_errors(url: str) -> Iterator[None]:
    try:
        yield
    except (httpx.InvalidURL, UnicodeError) as error:
        raise InstallError("invalid", "source.malformed") from error
    except (httpx.RequestError, SOCKSError) as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, ssl.SSLCertVerificationError):
            cause = cause.__cause__ or cause.__context__
        if cause:
            raise InstallError("network", "network.untrusted", url=url, reason=cause) from error
        raise TryAgain(f"{type(error).__name__}: {error}".rstrip(": ")) from error
