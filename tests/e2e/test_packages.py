"""The pip routes. Dependencies are copied from this environment, so no index is asked."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from betools import __version__
from release.channels.listing import listing
from release.channels.pypi import build_packages
from release.dependencies import runtime_distributions
from release.project import ROOT
from tests.e2e.driving import output_of, result_of, version_of

NEEDS_GIT = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def wheel(folder):
    build_packages(folder, listing())
    (built,) = folder.glob(f"better_edit_tools-{__version__}-py3-none-any.whl")
    return built


def git_url(folder):
    """A repository of the working tree, which may be ahead of the checkout's last commit."""
    folder.mkdir()
    git = ("git", "-C", ROOT, f"--git-dir={folder}", f"--work-tree={ROOT}")
    output_of("git", "init", "--bare", folder)
    output_of(*git, "add", "pyproject.toml", "README.md", "LICENSE", "server", "installer")
    output_of(*git, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Test")
    return f"git+{folder.as_uri()}"


def pip_install(folder, requirement):
    """Returns the console script, in a new environment that holds only the declared dependencies."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    for distribution in runtime_distributions().values():
        for file in distribution.files:
            if file.parts[0] != ".." and file.suffix != ".pyc":
                (packages / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), packages / file)
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
    subprocess.run(
        [
            scripts / Path(sys.executable).name,
            "-m",
            "pip",
            "install",
            "--ignore-installed",
            *offline,
            requirement,
        ],
        # Lends pip and the build backend, for this one command.
        env={**os.environ, "PYTHONPATH": sysconfig.get_path("purelib")},
        check=True,
    )
    return scripts / "better-edit-tools"


@pytest.mark.parametrize("requirement_in", [wheel, pytest.param(git_url, marks=NEEDS_GIT)])
def test_a_pip_install_installs_the_release_and_edits(requirement_in, tmp_path):
    program = pip_install(tmp_path / "venv", requirement_in(tmp_path / "source"))
    assert version_of(result_of(program, "install")["path"]) == __version__

    Path("main.go").write_bytes(b"package main\n\nfunc main() {\n\trun()\n}\n")
    output_of(
        program, "replace", "--file", "main.go", "--target", "function:main", "--content", "func main() {}"
    )
    assert Path("main.go").read_bytes() == b"package main\n\nfunc main() {}\n"
