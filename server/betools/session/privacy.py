"""Which files a caller may see and change, within its roots."""

import os
import re
from collections.abc import Collection

_ENVIRONMENT_FILE = r"\.env(?:\..+)?"
_SSH_KEY = r"id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^.]*)?(?:\.bak|\.old)?|ssh_host_\w+_key"
_KEY_FILE = r".+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore)"
_SECRET = re.compile(f"{_ENVIRONMENT_FILE}|{_SSH_KEY}|{_KEY_FILE}", re.IGNORECASE | re.DOTALL)
_EXAMPLE = re.compile(r"[._-](?:example|sample|template|tmpl|tpl|dist)s?(?:[._-]|$)", re.IGNORECASE)


def is_secret(path: str) -> bool:
    """Tell whether a file's name marks it as a secret: an environment file or a private key."""
    name = path[max(path.rfind("/"), path.rfind(os.sep)) + 1 :]
    if not _SECRET.fullmatch(name):
        return False
    # Only environment files have examples: `www.example.com.key` is a real key.
    return not (name.lower().startswith(".env.") and _EXAMPLE.search(name))


class Privacy:
    """Forbids nothing, as suits the command line and the library. A server brings rules of its own.

    Every path here is one that the file system has resolved.
    """

    def hides(self, path: str, *, is_folder: bool = False) -> bool:
        """Tell whether the caller may not read the path. A walk passes over it."""
        return False

    def may_hide(self, folder: str, names: Collection[str]) -> Collection[str]:
        """Give at least those entries of a listed folder that `hides` does. Most need no other question."""
        return names

    def hides_lines(self, path: str) -> bool:
        """Tell whether a walk may name the file, but must show none of its lines."""
        return False

    def check_change(self, path: str, *, is_folder: bool = False) -> None:
        """Raise `PermissionDeniedError` if the caller may not change, create or remove the path.

        `is_folder` is for a folder that is not on the disk yet.
        """

    def check_folder(self, path: str, *, changes: bool) -> None:
        """Raise `PermissionDeniedError` if the folder holds something that the caller may not read.

        It is called before a whole folder is renamed, removed or copied. With `changes`, the caller
        must also be free to change all that the folder holds.
        """
