"""Turns a script into a program that needs no Python."""

import os
import sys
from pathlib import Path

from release import elf
from release.project import BUILD_TIME, PROGRAM, ROOT, run

ENTRY_SCRIPT = ROOT / "server" / "betools" / "__main__.py"
EXECUTABLE = f"{PROGRAM}.exe" if sys.platform == "win32" else PROGRAM


def freeze(work_folder: Path, entry_script: Path = ENTRY_SCRIPT) -> Path:
    """Returns the executable, which lies beside its one contents folder, under `work_folder`.

    Another script than the product's gets the same settings, and only the modules that it imports.
    """
    work_folder = work_folder.resolve()
    environment = {
        **os.environ,
        "PYINSTALLER_CONFIG_DIR": str(work_folder / "cache"),
        "PYTHONHASHSEED": "0",
        "SOURCE_DATE_EPOCH": str(BUILD_TIME),
    }
    run(
        *(sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=ERROR"),
        *("--distpath", work_folder / "dist", "--workpath", work_folder / "work"),
        *(ROOT / "release" / "program.spec", "--", entry_script.resolve()),
        *(["--with-product"] if entry_script == ENTRY_SCRIPT else []),
        env=environment,
    )
    program_folder = work_folder / "dist" / PROGRAM
    if sys.platform == "linux":
        elf.strip_debug_info(program_folder)
    return program_folder / EXECUTABLE
