import os
import shutil

import pytest

from betools._version import __version__
from betools_installer import install, limits
from tests.installer.release_host import ReleaseHost
from tests.installer.samples import PROGRAM, SCRIPTS, TARGET, publish


@pytest.fixture(autouse=True)
def host(home, monkeypatch):
    """Stands in for the default release address and for Sigstore, so that no test can reach either."""
    with ReleaseHost() as host:
        monkeypatch.setenv("BETTER_EDIT_TOOLS_RELEASES", host.url)
        monkeypatch.setenv("BETTER_EDIT_TOOLS_TUF_URL", f"{host.origin}/no-tuf")
        monkeypatch.setattr(limits, "BACKOFF_SECONDS", (0,) * len(limits.BACKOFF_SECONDS))
        yield host


@pytest.fixture(autouse=True)
def no_other_copy_on_path(monkeypatch):
    """An install would warn of it, and an active virtual environment has one."""
    folders = [each for each in os.get_exec_path() if not shutil.which(PROGRAM, path=each)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))


@pytest.fixture
def folder(home):
    return TARGET.default_folder


@pytest.fixture
def installed(host, folder):
    """The default folder, holding version 1.0.0."""
    publish(host, "1.0.0")
    install()
    host.ranges.clear()
    return folder


@pytest.fixture
def real_release(host, release_dir):
    """The host, with the frozen program and the install scripts as its latest release."""
    host.publish_folder(f"v{__version__}", release_dir)
    host.files[host.latest].update({script.name: script.read_bytes() for script in SCRIPTS.glob("install.*")})
    return host
