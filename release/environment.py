"""The checkout's virtual environment. Needs only the standard library."""

import hashlib
import subprocess
import sys
from pathlib import Path

from release.project import ROOT, run

VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def run_module(*words: str | Path) -> int:
    """Run `python -m WORDS` in the environment, making or refreshing that first."""
    _prepare()
    return subprocess.run([PYTHON, "-m", *words], cwd=ROOT).returncode


def _prepare() -> None:
    # An editable install points at the checkout, so moving that makes the environment stale too.
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / "installed-from.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing the project and its tools into {VENV} ...", file=sys.stderr)
    run(sys.executable, "-m", "venv", VENV)
    run(PYTHON, "-m", "pip", "install", "--editable", ".[dev]")
    stamp.write_text(wanted)
