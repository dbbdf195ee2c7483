import pytest

import betools


@pytest.fixture
def fs():
    return betools.MemoryFileSystem()


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(tmp_path / "state"))
    return tmp_path / "state"
