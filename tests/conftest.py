"""Fixtures for every suite: one shared release build, and a home folder that is not the user's."""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parent.parent
# Names a folder made by `python -m release build`, to test that instead of building.
REUSE_VARIABLE = "BETOOLS_TEST_RELEASE"
PERSONAL_PREFIXES = ("BETTER_EDIT_", "XDG_", "WIN_PD_OVERRIDE_", "LC_", "GITHUB_", "SUDO_", "RELEASE_")


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """A folder that all xdist workers of one run share."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def release_dir(run_folder):
    """The folder with this machine's archive and checksums.txt. Tests must not change it."""
    if reused := os.environ.get(REUSE_VARIABLE):
        return Path(reused).resolve()
    folder = run_folder / "release"
    with FileLock(run_folder / "release.lock"):
        if not (folder / "checksums.txt").exists():
            subprocess.run([sys.executable, "-m", "release", "build", "--out", folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="session")
def release_archive(release_dir):
    (archive,) = release_dir.glob("better-edit-tools-*.tar.gz")
    return archive


@pytest.fixture(scope="session")
def binary(release_archive, run_folder):
    """The frozen program, unpacked by hand. Tests must not change its folder."""
    folder = run_folder / "unpacked"
    with FileLock(run_folder / "unpacked.lock"):
        if not folder.exists():
            with tarfile.open(release_archive) as tar:
                tar.extraction_filter = lambda member, _folder: member
                tar.extractall(folder)
    return folder / ("better-edit-tools.exe" if sys.platform == "win32" else "better-edit-tools")


@pytest.fixture(autouse=True)
def home(tmp_path_factory):
    """An empty home folder, and none of the settings or proxies of whoever runs the tests."""
    folder = tmp_path_factory.mktemp("home")
    local_app_data = str(folder / "AppData" / "Local")
    # Not the `monkeypatch` fixture, which a test's own undo() would empty.
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(PERSONAL_PREFIXES) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.delenv("NO_COLOR", raising=False)
        patch.setenv("LANG", "C.UTF-8")
        patch.setenv("HOME", str(folder))
        patch.setenv("USERPROFILE", str(folder))
        patch.setenv("APPDATA", str(folder / "AppData" / "Roaming"))
        patch.setenv("LOCALAPPDATA", local_app_data)
        # On Windows platformdirs asks the system, not LOCALAPPDATA, unless this is set.
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", local_app_data)
        yield folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty working folder on disk."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def authority(home, tmp_path_factory, monkeypatch):
    """A Sigstore of the tests' own, which the program trusts in place of the public one."""
    from tests.installer.authority import Authority

    authority, root_file = Authority(), tmp_path_factory.mktemp("trust") / "trusted_root.json"
    root_file.write_text(json.dumps(authority.trusted_root()))
    monkeypatch.setenv("BETTER_EDIT_TOOLS_TRUST_ROOT", str(root_file))
    return authority
