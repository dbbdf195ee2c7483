import pytest

import betools


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty working folder on disk."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def fs():
    return betools.MemoryFileSystem()


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(tmp_path / "state"))
    return tmp_path / "state"
