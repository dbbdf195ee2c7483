import os
import shutil
import subprocess
import sys

import pytest

import betools


@pytest.fixture
def put(project):
    def write(files):
        for name, data in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_bytes(data.encode() if isinstance(data, str) else data)

    return write


@pytest.fixture(params=["real", "rooted", "memory"])
def make_fs(request, project, put):
    """Makes each kind of file system in turn, holding the given files."""

    def make(files):
        if request.param == "memory":
            return betools.MemoryFileSystem(files)
        put(files)
        return betools.RealFileSystem() if request.param == "real" else betools.RootedFileSystem(project)

    return make


@pytest.fixture
def run(project):
    """Runs the command line, and returns the finished process."""

    def command(*words, stdin=""):
        words = [sys.executable, "-m", "betools", *words]
        return subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8", timeout=60)

    return command


@pytest.fixture
def git(project):
    """Runs git in the working folder, which becomes a repository, and returns its output."""
    if not shutil.which("git"):
        pytest.skip("needs git")

    def run(*words):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=false"]
        environment = {**os.environ, "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(
            ["git", *settings, *words], cwd=project, env=environment, check=True, capture_output=True
        ).stdout

    run("init", "-q")
    return run
