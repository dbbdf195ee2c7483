"""The one error that the installer raises."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from betools_installer.language import speaking
from betools_installer.messages import say

Code = Literal[
    "unsupported_platform",
    "invalid",
    "not_found",
    "network",
    "checksum_missing",
    "checksum_mismatch",
    "signature_missing",
    "signature_invalid",
    "signature_unknown",
    "bad_archive",
    "self_check_failed",
    "permission",
    "busy",
]


class InstallError(Exception):
    """`code` names the condition; `str()` says in English what was wrong and what to do next."""

    def __init__(self, code: Code, key: str, /, **values: object) -> None:
        super().__init__(code, key)
        self.code = code
        self._key = key
        self._values = values

    def message(self, language: str = "en") -> str:
        # A value may be another error of ours, the reason for this one.
        values = {
            name: value.message(language) if isinstance(value, InstallError) else value
            for name, value in self._values.items()
        }
        with speaking(language):
            return say(self._key, **values)

    def __str__(self) -> str:
        return self.message()


@contextmanager
def disk_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        raise InstallError("invalid", "folder.in_the_way", path=error.filename or folder) from error
    except OSError as error:
        path, reason = error.filename or folder, error.strerror or error
        raise InstallError("permission", "folder.unusable", path=path, reason=reason) from error
