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
    once: bool = False
    """Whether `source` served this install only, so that updates do not come from it."""

    def __post_init__(self) -> None:
        # An uninstall deletes these paths, so none may lead out of the folder.
        if not all(map(is_safe_name, self.files)) or not all(map(str.isalnum, self.files.values())):
            raise ValueError("unsafe path")

    @property
    def entries(self) -> set[str]:
        """Return the files and folders that this build has directly in the install folder."""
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
    """By source, the signer that its releases must have. It is kept here so that a rollback leaves it."""

    @property
    def builds(self) -> list[Build]:
        return [build for build in (self.current, self.previous, self.pending, *self.retired) if build]

    @property
    def source(self) -> str | None:
        build = self._latest_with_source()
        return build.source if build else None

    @property
    def is_source_temporary(self) -> bool:
        build = self._latest_with_source()
        return build is not None and build.once

    def _latest_with_source(self) -> Build | None:
        return next((build for build in (self.current, self.previous) if build and build.source), None)


def load_receipt(path: Path) -> Receipt:
    """Read a receipt. An absent or damaged one reads as empty, so that installing can repair it."""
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
