"""Turns a script into a program that needs no Python."""

import os
import sys
from pathlib import Path

from release import elf
from release.project import BUILD_TIME, PROGRAM, ROOT, run

ENTRY_SCRIPT = ROOT / "server" / "betools" / "__main__.py"
EXECUTABLE = f"{PROGRAM}.exe" if sys.platform == "win32" else PROGRAM


def freeze(work_folder: Path, entry_script: Path = ENTRY_SCRIPT) -> Path:
    """Build under `work_folder`, and return the executable, which lies beside its one contents folder.

    Any other script gets the same settings, and only the modules that it imports.
    """
    work_folder = work_folder.resolve()
    environment = {
        **os.environ,
        "PYINSTALLER_CONFIG_DIR": str(work_folder / "cache"),
        "PYTHONHASHSEED": "0",
        "SOURCE_DATE_EPOCH": str(BUILD_TIME),
    }
    options = ["--noconfirm", "--clean", "--log-level=ERROR"]
    options += [f"--distpath={work_folder / 'dist'}", f"--workpath={work_folder / 'work'}"]
    spec = ROOT / "release" / "program.spec"
    spec_arguments = [str(entry_script.resolve())]
    if entry_script == ENTRY_SCRIPT:
        spec_arguments.append("--with-product")
    run(sys.executable, "-m", "PyInstaller", *options, spec, "--", *spec_arguments, env=environment)
    program_folder = work_folder / "dist" / PROGRAM
    if sys.platform == "linux":
        elf.strip_debug_info(program_folder)
    return program_folder / EXECUTABLE
