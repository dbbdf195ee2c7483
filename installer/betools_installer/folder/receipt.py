"""The record of what the installer put into a folder."""

import json
import os
from pathlib import Path

import msgspec

from betools_installer.errors import InstallError
from betools_installer.paths import is_safe_name
from betools_installer.verify.signer import Signer

FORMAT = 1
"""A new field with a default needs no new format: older programs skip it, but refuse a higher number."""


class Build(msgspec.Struct, frozen=True):
    version: str
    files: dict[str, str]
    """SHA-256 by path below the install folder, with forward slashes."""
    tag: str | None = None
    sha256: str | None = None
    source: str | None = None
    signer: Signer | None = None

    def __post_init__(self) -> None:
        # These paths get deleted one day.
        if not all(map(is_safe_name, self.files)) or not all(map(str.isalnum, self.files.values())):
            raise ValueError("unsafe path")

    @property
    def entries(self) -> set[str]:
        """Its names in the install folder itself."""
        return {name.partition("/")[0] for name in self.files}


class Receipt(msgspec.Struct):
    format: int = FORMAT
    home: str | None = None
    """The home folder of the user who installed."""
    current: Build | None = None
    previous: Build | None = None
    pending: Build | None = None
    """Recorded before its first file is placed, so that a killed run leaves nothing unaccounted for."""
    retired: list[Build] = []
    """To be pruned once no running program uses them."""
    signers: dict[str, Signer] = {}
    """By source, the signer that its releases must have. Not in a build, which a rollback would replace."""

    @property
    def builds(self) -> list[Build]:
        return [build for build in (self.current, self.previous, self.pending, *self.retired) if build]

    @property
    def source(self) -> str | None:
        return next((build.source for build in (self.current, self.previous) if build and build.source), None)


def load_receipt(path: Path) -> Receipt:
    """An absent or damaged receipt reads as an empty one, so that installing can repair it."""
    try:
        # json rather than msgspec's own codec, which refuses the lone surrogates of non-UTF-8 paths.
        record = json.loads(path.read_bytes())
        found = record["format"]
        if found > FORMAT:
            raise InstallError("invalid", "receipt.newer", path=path, found=found, known=FORMAT)
        return msgspec.convert(record, Receipt)
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError, msgspec.MsgspecError):
        return Receipt()


def save_receipt(path: Path, receipt: Receipt, draft: Path) -> None:
    with draft.open("w", encoding="ascii") as file:
        file.write(json.dumps(msgspec.to_builtins(receipt)))
        file.flush()
        os.fsync(file.fileno())
    os.replace(draft, path)
