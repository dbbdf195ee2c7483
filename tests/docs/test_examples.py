"""Runs the examples of the manual, the READMEs and `--help` as they are written."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import betools
from betools.cli import editor

ROOT = Path(__file__).parents[2]
PAGES = [
    path.relative_to(ROOT).as_posix()
    for pattern in ("README*.md", "docs/*/*.md")
    for path in sorted(ROOT.glob(pattern))
]
VIEW = "482913"
"""In an example, this stands for the view that the last read gave."""
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def in_shell(command, binary, folder):
    environment = os.environ | {"PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-c", command], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


@needs_sh
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_the_commands_print_what_the_page_shows(binary, tmp_path, page):
    transcript = "".join(blocks(page, "console"))
    steps = re.findall(r"^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE)
    assert steps
    view = VIEW
    for command, shown in steps:
        printed = in_shell(command.replace("\n> ", "\n").replace(VIEW, view), binary, tmp_path)
        if VIEW in shown:
            view = re.search(r"view=(\d{6})", printed)[1]
            shown = shown.replace(VIEW, view)
        assert re.fullmatch(".+".join(map(re.escape, shown.split("…"))), printed), printed


@pytest.mark.parametrize("page", ["docs/en/python.md", "docs/zh/python.md"])
def test_the_python_examples_give_what_the_page_shows(page):
    examples = doctest.DocTestParser().get_doctest("".join(blocks(page, "pycon")), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


@needs_sh
@pytest.mark.parametrize("command", editor.commands(), ids=lambda command: command.name)
def test_the_example_in_each_help_works(binary, tmp_path, command):
    fs = betools.RealFileSystem(tmp_path)
    betools.write("app.py", "def main():\n" + "    return 0\n" * 40, fs=fs)
    others = {"util.py": "a = 1\nb = 2\n", "draft.md": "# Notes\n", "index.html": "<p>\n\ntext\n</p>\n"}
    betools.write(files=[betools.FileContent(*each) for each in others.items()], fs=fs)
    betools.write("src/main.py", "load(load_config())\n", fs=fs)
    (tmp_path / "fix.diff").write_text("--- a/util.py\n+++ b/util.py\n@@ -1 +1 @@\n-a = 1\n+a = 2\n")
    example = command.example.replace(VIEW, betools.read("app.py", fs=fs).viewed_code_id[:6])
    assert in_shell(f"better-edit-tools {example}", binary, tmp_path)
