"""An install folder: its layout, its lock, and what it really holds."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from betools_installer import limits
from betools_installer.digests import digest_of
from betools_installer.errors import InstallError, disk_errors
from betools_installer.folder.packaged_apps import as_others_see_it
from betools_installer.folder.probe import reported_version
from betools_installer.folder.receipt import Build, Receipt, load_receipt, save_receipt
from betools_installer.paths import is_safe_name
from betools_installer.target import PROGRAM, Target


class InstallFolder:
    def __init__(self, path: Path, target: Target) -> None:
        self.target = target
        self._lay_out(path)
        self.reload()

    def _lay_out(self, path: Path) -> None:
        self.path = as_others_see_it(path)
        self.executable = self.path / self.target.executable
        self.state = self.path / f".{PROGRAM}"
        self.downloads = self.state / "downloads"
        self.displaced = self.state / "displaced"
        """The previous version's files that the current one replaced, each named by its digest."""
        self.scratch = self.state / "scratch"
        self.staged = self.scratch / "staged"
        self.receipt_file = self.state / "receipt.json"
        self.lock_file = self.path / f".{PROGRAM}.lock"

    def reload(self) -> None:
        with disk_errors(self.path):
            self.receipt = load_receipt(self.receipt_file)
            # The files tell whether a killed run got as far as the switch.
            if pending := self.receipt.pending:
                if self.damaged_files(pending):
                    self.receipt.retired.append(pending)
                    self.receipt.pending = None
                else:
                    self.promote(pending)

    def require_current(self) -> Build:
        if self.receipt.current is None:
            raise InstallError("not_found", "folder.no_install", path=self.path)
        return self.receipt.current

    @contextmanager
    def locked(self) -> Iterator[None]:
        with disk_errors(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            # Only a folder that exists shows whether Windows has redirected it.
            self._lay_out(self.path)
            try:
                lock = FileLock(self.lock_file).acquire(limits.LOCK_SECONDS)
            except Timeout as error:
                raise InstallError("busy", "folder.busy", path=self.path) from error
            with lock:
                try:
                    self.reload()
                    yield
                finally:
                    # An empty folder keeps no lock file. On Windows this fails, and filelock removes it.
                    with suppress(OSError):
                        if not self.state.exists():
                            self.lock_file.unlink()

    def save(self) -> None:
        self.scratch.mkdir(parents=True, exist_ok=True)
        self.receipt.home = os.path.expanduser("~")
        save_receipt(self.receipt_file, self.receipt, self.scratch / self.receipt_file.name)

    def forget(self) -> None:
        self.receipt = Receipt()
        self.receipt_file.unlink(missing_ok=True)

    def promote(self, build: Build) -> None:
        """Note in the receipt that `build` is now the one that runs."""
        receipt, name = self.receipt, self.target.executable
        replaced = dropped = receipt.current
        if (
            replaced
            and replaced.files.get(name) != build.files[name]
            and self.can_restore_executable(replaced)
        ):
            # The replaced build is kept for a rollback, in place of the one before it.
            dropped = receipt.previous
            receipt.previous = replaced
        if dropped and dropped.files != build.files:
            receipt.retired.append(dropped)
        receipt.current, receipt.pending = build, None

    def can_restore_executable(self, build: Build) -> bool:
        digest = build.files.get(self.target.executable)
        return bool(digest and (self.displaced / digest).is_file())

    def damaged_files(self, build: Build) -> list[str]:
        damaged = [name for name, digest in build.files.items() if digest_of(self.path / name) != digest]
        return damaged or ([] if os.access(self.executable, os.X_OK) else [self.target.executable])

    def is_unpacked_by_hand(self) -> bool:
        """Tell whether a program is here that the receipt does not know, as opposed to an altered one."""
        if not self.executable.is_file():
            return False
        current, contents = self.receipt.current, self._contents_folder()
        return current is None or (contents is not None and contents.name not in current.entries)

    def take_over(self) -> None:
        """Make a working program that the receipt does not know, as after `tar xzf`, the current one."""
        receipt, name = self.receipt, self.target.executable
        digest = None if self.executable.is_symlink() else digest_of(self.executable)
        if digest is None or (receipt.current and receipt.current.files.get(name) == digest):
            return
        try:
            version = reported_version(self.executable)
        except InstallError:
            return
        if receipt.current:
            if receipt.current.version == version:
                return  # An altered copy of the recorded program is damage, not another install.
            receipt.retired.append(receipt.current)
        files = {**self._contents_of_executable(), name: digest}
        receipt.current = Build(version, files, source=receipt.source, once=receipt.is_source_temporary)

    def _contents_folder(self) -> Path | None:
        """Find the contents folder that a frozen executable names. The original program has none."""
        pattern = rb"pyi-contents-directory (%b[\w.+-]+)\0" % PROGRAM.encode()
        match = re.search(pattern, self.executable.read_bytes())
        return self.path / match[1].decode() if match else None

    def _contents_of_executable(self) -> dict[str, str]:
        contents = self._contents_folder()
        paths = contents.rglob("*") if contents else ()
        digests = {path.relative_to(self.path).as_posix(): digest_of(path) for path in paths}
        return {name: digest for name, digest in digests.items() if digest and is_safe_name(name)}
