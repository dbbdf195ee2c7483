"""Random batches of every operation, on files with modes and links, undone and redone."""

import os
import random
import stat
import sys
from contextlib import suppress

import pytest

import betools
from betools import Edit
from tests.editor.programs import git

NAMES = ["a", "b", "c", "d", "d/e", "d/f", "link"]


def entries(folder):
    """Each file's content and whether it may be run, and each link's target."""
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            found[name] = os.readlink(path)
        elif path.is_file() and not name.startswith(".git/"):
            found[name] = path.read_bytes(), bool(path.stat().st_mode & stat.S_IXUSR)
    return found


def random_edit(chance):
    file, other, line = chance.choice(NAMES), chance.choice(NAMES), chance.randint(1, 3)
    text = chance.choice(["", "x", "x\ny\n", "same\n", f"{chance.random()}\n"])
    return chance.choice(
        [
            Edit("write", file, text),
            Edit("remove", file),
            Edit("copy", file, to=other),
            Edit("chmod", file, executable=line > 1),
            Edit("rename", file, to=other),
            Edit("replace", f"{file}:{line}", text),
            Edit("insert", f"{file}:{line - 1}", text),
            Edit("indent", f"{file}:{line}", indent=1),
            Edit("move", f"{file}:{line}", to=f"{other}:{chance.choice(['0', '1-1', 'ALL'])}"),
        ]
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symlinks")
@pytest.mark.parametrize("seed", [0, 1, 2, 64, 95])
def test_every_state_comes_back_by_undo_redo_and_the_total_diff(project, seed):
    chance = random.Random(seed)
    git("init")
    for name, data in (("a", b"1\n2\n3\n"), ("b", b"same\r\nsame\r\nend"), ("c", b"")):
        (project / name).write_bytes(data)
    os.chmod("b", 0o755)
    os.symlink("a", "link")
    states = [entries(project)]
    for _ in range(40):
        with suppress(betools.EditError):
            if betools.batch([random_edit(chance) for _ in range(chance.randint(1, 3))]).event_id:
                states.append(entries(project))
        assert entries(project) == states[-1]
    assert len(states) > 2

    diff = betools.trx("diff").diff.encode()
    for state in states[-2::-1]:
        betools.trx("rollback")
        assert entries(project) == state
    for state in states[1:]:
        betools.trx("redo")
        assert entries(project) == state
    betools.trx("rollback", step=len(states))
    assert entries(project) == states[0]
    git("apply", "--allow-empty", stdin=diff)
    assert entries(project) == states[-1]
