"""The machine's platform, and the names and folder that follow from it."""

import platform
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from platformdirs.unix import Unix
from platformdirs.windows import Windows

from betools_installer.errors import InstallError

PROGRAM = "better-edit-tools"

_SYSTEMS = {"linux": "linux", "darwin": "darwin", "win32": "windows"}
_ARCHITECTURES = {"x86_64": "amd64", "amd64": "amd64", "aarch64": "arm64", "arm64": "arm64"}


class Target(NamedTuple):
    os: str
    arch: str

    @property
    def executable(self) -> str:
        return f"{PROGRAM}.exe" if self.os == "windows" else PROGRAM

    @property
    def archives(self) -> list[str]:
        """List the archive's names, the preferred one first. The original has zip files for Windows."""
        endings = ("tar.gz", "zip") if self.os == "windows" else ("tar.gz",)
        return [f"{PROGRAM}-{self.os}-{self.arch}.{ending}" for ending in endings]

    @property
    def default_folder(self) -> Path:
        # macOS shares Linux's folder, where the original's users have the program already.
        folders = Windows if self.os == "windows" else Unix
        return folders(PROGRAM, appauthor=False).user_data_path / "bin"


def target_for(system: str, machine: str, libc: str = "") -> Target:
    """Choose the release for a machine, or refuse it. `system` is spelled as in `sys.platform`."""
    if system not in _SYSTEMS or machine.lower() not in _ARCHITECTURES:
        raise InstallError("unsupported_platform", "platform.unsupported", system=system, machine=machine)
    if system == "linux" and libc != "glibc":
        raise InstallError("unsupported_platform", "platform.no_glibc")
    return _named_as_releases_are(system, machine)


def this_target() -> Target:
    """Choose the release for this machine, or refuse it."""
    return target_for(sys.platform, _machine(), platform.libc_ver()[0] if sys.platform == "linux" else "")


def this_machine() -> Target:
    """Describe this machine even if it has no release, since pip may have installed the program on it."""
    return _named_as_releases_are(sys.platform, _machine())


def _named_as_releases_are(system: str, machine: str) -> Target:
    return Target(_SYSTEMS.get(system, system), _ARCHITECTURES.get(machine.lower(), machine))


def _machine() -> str:
    """Ask for the hardware's architecture. An emulated interpreter reports the one it was built for."""
    if sys.platform == "win32":
        import winreg

        path = r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key:
            return str(winreg.QueryValueEx(key, "PROCESSOR_ARCHITECTURE")[0])
    if sys.platform == "darwin":
        answer = subprocess.run(["/usr/sbin/sysctl", "-n", "hw.optional.arm64"], capture_output=True)
        if answer.stdout.strip() == b"1":
            return "arm64"
    return platform.machine()
