"""Gathers the licences of what a build bundles."""

import platform
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from release.project import PROGRAM, ROOT, ReleaseError

LICENCE_FILE = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)


def write_licences(folder: Path, distributions: Iterable[metadata.Distribution]) -> None:
    folder.mkdir(parents=True)
    shutil.copyfile(ROOT / "LICENSE", folder / f"{PROGRAM}.txt")
    shutil.copyfile(ROOT / "release" / "native-libraries.txt", folder / "native-libraries.txt")
    shutil.copyfile(_python_licence(), folder / f"python-{platform.python_version()}.txt")
    # PyInstaller's bootloader is the executable itself.
    for distribution in [*distributions, metadata.distribution("pyinstaller")]:
        name = f"{distribution.name.lower()}-{distribution.version}.txt"
        (folder / name).write_bytes(licence_of(distribution))


def licence_of(distribution: metadata.Distribution) -> bytes:
    """Read the licence files of a distribution's wheel or, if it has none, what its metadata declares."""
    texts = [
        file.read_binary()
        for file in sorted(distribution.files or [])
        if file.parts[0].endswith(".dist-info") and LICENCE_FILE.match(file.name)
    ]
    if texts:
        return b"\n\n".join(texts)
    declared = [
        f"{field}: {value}\n"
        for field in ("License-Expression", "License", "Author", "Author-email", "Project-URL")
        for value in distribution.metadata.get_all(field, [])
    ]
    if not any(line.startswith("License") for line in declared):
        raise ReleaseError(f"{distribution.name} states no licence, so it cannot be bundled.")
    return "".join(declared).encode()


def _python_licence() -> Path:
    # Installers for Windows put it beside python.exe, and conda's rename it.
    places = [
        *Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt"),
        *sorted(Path(sys.base_prefix).glob("LICENSE*.txt")),
    ]
    if not places:
        raise ReleaseError(f"This Python ({sys.base_prefix}) has no LICENSE.txt; build with one that has.")
    return places[0]
