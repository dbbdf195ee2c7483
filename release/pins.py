"""Renews what a release is built from: the dependencies' versions and hashes, and Sigstore's trusted root."""

from pathlib import Path

from release.project import ROOT, ReleaseError, run

CONSTRAINTS = ROOT / "release" / "constraints.txt"
TRUSTED_ROOT = ROOT / "installer" / "betools_installer" / "sigstore" / "trusted_root.json"
HEADER = "# What release builds install, on every platform. Written by `python -m release pin`.\n"

# sigstore-python fetches the root through TUF, which checks it against the keys of Sigstore's keepers.
_PRINT_ROOT_PATH = """
import sys
from sigstore.models import DEFAULT_TUF_URL, TrustUpdater
print(TrustUpdater(DEFAULT_TUF_URL, sys.argv[1] == "packaged").get_trusted_root_path())
"""


def pin(packaged_root: bool) -> None:
    pins = run(
        *("uv", "pip", "compile", "pyproject.toml", "--group", "release"),
        *("--universal", "--python-version", "3.13", "--generate-hashes", "--no-header", "--no-annotate"),
    )
    CONSTRAINTS.write_bytes((HEADER + pins).encode())
    newest_sigstore = ("uv", "run", "--no-project", "--isolated", "--upgrade", "--with", "sigstore", "python")
    TRUSTED_ROOT.write_bytes(current_root(newest_sigstore, packaged_root))


def current_root(python: tuple[str, ...], packaged: bool) -> bytes:
    """`python` is a command that runs an interpreter with sigstore-python."""
    try:
        path = run(*python, "-c", _PRINT_ROOT_PATH, "packaged" if packaged else "current")
    except ReleaseError as error:
        advice = "Where Sigstore is out of reach, --packaged-root takes the copy inside sigstore-python."
        raise ReleaseError(f"{error}\nThe trusted root was not renewed. {advice}") from error
    return Path(path.strip()).read_bytes()
