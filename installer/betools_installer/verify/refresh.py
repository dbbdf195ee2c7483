"""Fetches Sigstore's present trusted root from its TUF repository.

TUF (The Update Framework) starts from the keys that we ship, and follows each signed change of them.
So the repository's host, or a mirror, can withhold a root but cannot forge one.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from asn1crypto import pem
from filelock import FileLock
from securesystemslib.exceptions import UnverifiedSignatureError
from securesystemslib.signer import KEY_FOR_TYPE_AND_SCHEME, Signature, SSlibKey  # type: ignore[attr-defined]
from tuf.api.exceptions import DownloadError, DownloadHTTPError, RepositoryError
from tuf.ngclient.fetcher import FetcherInterface
from tuf.ngclient.updater import Updater

from betools_installer import limits
from betools_installer.errors import InstallError
from betools_installer.fetch.addresses import releases_url
from betools_installer.fetch.http import read_small_file
from betools_installer.paths import trust_cache
from betools_installer.sigstore.root import TrustedRoot, read_root
from betools_installer.sigstore.signatures import is_signed

SIGSTORE_TUF_URL = "https://tuf-repo-cdn.sigstore.dev"
SHIPPED_KEYS = Path(__file__).with_name("tuf_root.json")


class RefreshError(Exception):
    """The repository is out of reach, or what it serves does not pass TUF's checks."""


def refreshed_root() -> TrustedRoot:
    url, cache = _repository_url(), trust_cache()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        # The cache remembers the versions that were seen, which is how TUF notices older ones.
        with FileLock(cache / "lock", timeout=limits.LOCK_SECONDS):
            updater = Updater(
                metadata_dir=str(cache),
                metadata_base_url=url,
                target_dir=str(cache),
                target_base_url=f"{url}/targets",
                fetcher=_Fetcher(),
                bootstrap=SHIPPED_KEYS.read_bytes(),
            )
            target = updater.get_targetinfo("trusted_root.json")
            if target is None:
                raise RepositoryError("trusted_root.json is not listed")
            return read_root(Path(updater.find_cached_target(target) or updater.download_target(target)))
    except (DownloadError, RepositoryError, InstallError, OSError) as error:
        # python-tuf wraps our own network errors, which say more than its wrapper does.
        reason = error.__cause__ if isinstance(error.__cause__, InstallError) else error
        raise RefreshError(reason) from error


def _repository_url() -> str:
    try:
        return releases_url(os.environ.get("BETTER_EDIT_TOOLS_TUF_URL") or SIGSTORE_TUF_URL)
    except InstallError as error:
        raise InstallError("invalid", "signature.bad_tuf_url") from error


class _Fetcher(FetcherInterface):
    """Gives python-tuf the proxies, certificates and retries of every other download."""

    def _fetch(self, url: str) -> Iterator[bytes]:
        # TUF asks for the next root until there is none. Some hosts say that with 403.
        content = read_small_file(url, absent=(403, 404)).content
        if content is None:
            raise DownloadHTTPError(f"{url} does not exist", 404)
        return iter([content])


class _EcdsaKey(SSlibKey):
    """securesystemslib's own ECDSA needs the `cryptography` package, which is too large to ship."""

    def verify_signature(self, signature: Signature, data: bytes) -> None:
        try:
            _kind, _headers, key = pem.unarmor(self.keyval["public"].encode())
            is_sound = is_signed(
                data, bytes.fromhex(signature.signature), key, self.get_hash_algorithm_name()
            )
        except (ValueError, TypeError, LookupError):
            is_sound = False
        if not is_sound:
            raise UnverifiedSignatureError(f"The signature by {self.keyid} does not hold")


for _key_type, _scheme in KEY_FOR_TYPE_AND_SCHEME:
    if _scheme.startswith("ecdsa-"):
        KEY_FOR_TYPE_AND_SCHEME[_key_type, _scheme] = _EcdsaKey
