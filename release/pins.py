"""Renews what a release is built from: the dependencies' versions and hashes, and Sigstore's two roots."""

import tempfile
from pathlib import Path

from release.project import ROOT, ReleaseError, run

CONSTRAINTS = ROOT / "release" / "constraints.txt"
TRUSTED_ROOT = ROOT / "installer" / "betools_installer" / "sigstore" / "trusted_root.json"
TUF_ROOT = ROOT / "installer" / "betools_installer" / "verify" / "tuf_root.json"
HEADER = "# What release builds install, on every platform. Written by `python -m release pin`.\n"
# The platforms whose wheels the workflows install, by uv's names. To uv, "darwin" means macOS 13.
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

# The keys from which a refresh starts. Any older ones would do, since TUF follows each change of them.
_PRINT_TUF_ROOT = """
import sys
from sigstore._utils import read_embedded
from sigstore.models import DEFAULT_TUF_URL
sys.stdout.buffer.write(read_embedded("root.json", DEFAULT_TUF_URL))
"""


def pin(packaged_root: bool) -> None:
    options = ["--universal", "--generate-hashes", "--no-header", "--no-annotate"]
    pins = run(*_RESOLVE, "pyproject.toml", "--group", "release", *options)
    _require_wheels(pins)
    CONSTRAINTS.write_bytes((HEADER + pins).encode())
    newest_sigstore = ("uv", "run", "--no-project", "--isolated", "--upgrade", "--with", "sigstore", "python")
    TRUSTED_ROOT.write_bytes(current_root(newest_sigstore, packaged_root))
    TUF_ROOT.write_bytes(tuf_root(newest_sigstore))


def _require_wheels(pins: str) -> None:
    """Fail now if a package's newest version has dropped a platform, rather than during the release."""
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
    """Get the trusted root. `python` is a command that runs an interpreter with sigstore-python."""
    try:
        path = run(*python, "-c", _PRINT_ROOT_PATH, "packaged" if packaged else "current")
    except ReleaseError as error:
        advice = "Where Sigstore is out of reach, --packaged-root takes the copy inside sigstore-python."
        raise ReleaseError(f"{error}\nThe trusted root was not renewed. {advice}") from error
    return Path(path.strip()).read_bytes()


def tuf_root(python: tuple[str, ...]) -> bytes:
    return run(*python, "-c", _PRINT_TUF_ROOT).encode()
