"""Renews what a release is built from: the dependencies' versions and hashes, and Sigstore's trusted root."""

import tempfile
from pathlib import Path

from release.project import ROOT, ReleaseError, run

CONSTRAINTS = ROOT / "release" / "constraints.txt"
TRUSTED_ROOT = ROOT / "installer" / "betools_installer" / "sigstore" / "trusted_root.json"
HEADER = "# What release builds install, on every platform. Written by `python -m release pin`.\n"
# In uv's words, as the release workflow installs them. To uv, "darwin" means macOS 13.
WHEEL_PLATFORMS = [
    f"{machine}-{system}"
    for system in ("manylinux_2_28", "apple-darwin", "pc-windows-msvc")
    for machine in ("x86_64", "aarch64")
]

_RESOLVE = ("uv", "pip", "compile", "--python-version", "3.13", "--no-python-downloads")

# sigstore-python fetches the root through TUF, which checks it against the keys of Sigstore's keepers.
_PRINT_ROOT_PATH = """
import sys
from sigstore.models import DEFAULT_TUF_URL, TrustUpdater
print(TrustUpdater(DEFAULT_TUF_URL, sys.argv[1] == "packaged").get_trusted_root_path())
"""


def pin(packaged_root: bool) -> None:
    pins = run(
        *(*_RESOLVE, "pyproject.toml", "--group", "release"),
        *("--universal", "--generate-hashes", "--no-header", "--no-annotate"),
    )
    _require_wheels(pins)
    CONSTRAINTS.write_bytes((HEADER + pins).encode())
    newest_sigstore = ("uv", "run", "--no-project", "--isolated", "--upgrade", "--with", "sigstore", "python")
    TRUSTED_ROOT.write_bytes(current_root(newest_sigstore, packaged_root))


def _require_wheels(pins: str) -> None:
    """The newest version of a package may have dropped a platform, which would only show at the release."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, CONSTRAINTS.name)
        file.write_bytes(pins.encode())
        for platform in WHEEL_PLATFORMS:
            try:
                run(*_RESOLVE, file, "--only-binary", ":all:", "--python-platform", platform)
            except ReleaseError as error:
                advice = "Hold that package back in the `release` group of pyproject.toml."
                raise ReleaseError(f"{error}\nA wheel for {platform} is missing. {advice}") from error


def current_root(python: tuple[str, ...], packaged: bool) -> bytes:
    """`python` is a command that runs an interpreter with sigstore-python."""
    try:
        path = run(*python, "-c", _PRINT_ROOT_PATH, "packaged" if packaged else "current")
    except ReleaseError as error:
        advice = "Where Sigstore is out of reach, --packaged-root takes the copy inside sigstore-python."
        raise ReleaseError(f"{error}\nThe trusted root was not renewed. {advice}") from error
    return Path(path.strip()).read_bytes()
