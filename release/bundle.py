"""What goes into the frozen program. Runs inside PyInstaller, called from program.spec."""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.utils import compile_pymodule

from release.dependencies import import_names, runtime_distributions
from release.licences import write_licences
from release.origin import record_origin
from release.project import PACKAGE_FOLDERS, PROGRAM, ROOT, version

# PyInstaller's description of a file: its name in the bundle, its source path and its kind.
Entry = tuple[str, str, str]

# Reached only through imports that the program never runs. Each costs size and install time.
UNUSED_MODULES = (
    "_bz2",
    "_lzma",
    "_zstd",
    "anyio",
    "bz2",
    "compression.bz2",
    "compression.lzma",
    "compression.zstd",
    "curses",
    "doctest",
    "ftplib",
    "httpx._main",
    "lzma",
    "multiprocessing",
    "pdb",
    "pydoc",
    "pygments.formatters",
    "pygments.styles",
    "readline",
    "statistics",
    "tkinter",
    "tracemalloc",
    # msgspec imports this one if it is there, and it imports `inspect`: a tenth of a command's time.
    "typing_extensions",
    "unittest",
    "webbrowser",
    "xmlrpc",
)

# Loaded by a computed name, which PyInstaller cannot follow.
IMPORTED_LATE = (
    "Crypto.PublicKey._edwards",
    "Crypto.PublicKey._montgomery",
    "Crypto.PublicKey._nist_ecc",
    "pathspec",
    "pygments.lexers",
    "re2",
    "socksio",
)

# Libraries that are left to the user's system, by the start of their names.
SYSTEM_LIBRARIES = (
    # RE2 needs these. The builder's would need the builder's glibc, and every glibc system has its own.
    "libstdc++.so",
    "libgcc_s.so",
    # Windows 10 and later use their own C runtime, even where a program brings one.
    "ucrtbase.dll",
    "api-ms-win-",
)


def bundle(arguments: list[str], work_folder: str) -> None:
    entry_script, *flags = arguments
    with_product = "--with-product" in flags
    distributions = runtime_distributions()
    owners = import_names()
    runtime_modules = {module for module, names in owners.items() if names & distributions.keys()}
    own_modules = {folder.name for folder in PACKAGE_FOLDERS}
    # Optional imports must not pull in whatever else the builder happens to have installed.
    strangers = owners.keys() - runtime_modules - own_modules - sys.stdlib_module_names

    analysis = Analysis(
        [entry_script],
        pathex=[str(folder.parent) for folder in PACKAGE_FOLDERS],
        hiddenimports=_imported_by_name(runtime_modules) if with_product else [],
        excludes=[*UNUSED_MODULES, *sorted(strangers)],
        # An archive inside the executable is reopened at each late import, which breaks a running
        # server once an upgrade has swapped the executable. Plain files also load faster.
        noarchive=True,
        # This leaves out docstrings and asserts, which keeps the Windows archive under its size limit.
        optimize=2,
    )
    # The stock run-time hooks import inspect, zipfile and pkgutil at every start, for features
    # (source lookup, listing an archive's modules) that plain files do not need.
    scripts = [script for script in analysis.scripts if not script[0].startswith("pyi_rth_")]
    files = [entry for entry in (*analysis.binaries, *analysis.datas) if is_shipped(entry)]
    if with_product:
        generated = Path(work_folder, "generated")
        write_licences(generated / "licences", distributions.values())
        record_origin(generated / "betools_installer")
        files += _data_under(generated, generated)
        for folder in PACKAGE_FOLDERS:
            files += _data_under(folder, folder.parent)

    loader = PYZ(analysis.pure)
    idle_hook = compile_pymodule("idle_hook", str(ROOT / "release" / "idle_hook.py"), work_folder, optimize=0)
    loader.dependencies = [
        (name, idle_hook if name == "pyimod03_ctypes" else source, kind)
        for name, source, kind in loader.dependencies
    ]
    executable = EXE(
        loader,
        scripts,
        [("X utf8", None, "OPTION")],
        name=PROGRAM,
        exclude_binaries=True,
        contents_directory=f"{PROGRAM}-{version()}-{fingerprint([*scripts, *files])}",
    )
    COLLECT(executable, files, name=PROGRAM)


def fingerprint(entries: Iterable[Entry]) -> str:
    """Name a build by its content, so that two different builds can lie side by side."""
    digest = hashlib.sha256()
    for name, source, kind in sorted(entries):
        content = source.encode() if kind == "SYMLINK" else Path(source).read_bytes()
        digest.update(name.encode() + b"\0" + hashlib.sha256(content).digest())
    return digest.hexdigest()[:10]


def is_shipped(entry: Entry) -> bool:
    name, _source, kind = entry
    path = Path(name)
    is_system_library = name.lower().startswith(SYSTEM_LIBRARIES)
    # What pip adds to a package's metadata differs from one virtual environment to the next.
    is_install_record = path.parts[0].endswith(".dist-info") and path.name != "METADATA"
    # A macOS framework has two more links to its library. Nothing loads them, and each would be a copy.
    is_framework_link = kind == "SYMLINK" and path.parts[0].endswith(".framework")
    return not (is_system_library or is_install_record or is_framework_link)


def _imported_by_name(runtime_modules: set[str]) -> list[str]:
    """List the modules that are loaded late. PyInstaller's hooks add the lexers and encodings."""
    own = [
        ".".join(path.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__")
        for folder in PACKAGE_FOLDERS
        for path in folder.rglob("*.py")
        if path.name != "__main__.py"
    ]
    grammars = [module for module in runtime_modules if module.startswith("tree_sitter")]
    return sorted([*own, *grammars, *IMPORTED_LATE])


def _data_under(folder: Path, base: Path) -> list[Entry]:
    return [
        (str(path.relative_to(base)), str(path), "DATA")
        for path in folder.rglob("*")
        if path.is_file() and path.suffix not in (".py", ".pyc", ".typed") and not path.name.startswith(".")
    ]
