import pytest

from betools import __version__
from tests.installer.release_host import ReleaseHost


@pytest.fixture(autouse=True)
def host(home, release_dir, monkeypatch):
    """Serves the real release to every install, so that no test can reach the default address or Sigstore."""
    with ReleaseHost() as host:
        host.publish_folder(f"v{__version__}", release_dir)
        monkeypatch.setenv("BETTER_EDIT_TOOLS_RELEASES", host.url)
        monkeypatch.setenv("BETTER_EDIT_TOOLS_TUF_URL", f"{host.origin}/no-tuf")
        yield host


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty working folder outside the checkout."""
    folder = tmp_path / "我的 project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def anyio_backend():
    return "asyncio"
