"""Undo and redo in any order: of lines while git changes the file, and of whole trees."""

import itertools
import os
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import betools
from tests.editor.agents import Agent
from tests.editor.programs import git
from tests.editor.test_properties import SEEDED, settings
from tests.editor.trees import make, mark, picture

agents = st.integers(0, 1)
COMMITTED = range(6)


class Made(NamedTuple):
    event_id: str
    agent: int
    removed: frozenset
    added: frozenset


def text_of(lines):
    return "".join(f"line {line}\n" for line in lines)


class Undoing(RuleBasedStateMachine):
    """Every line that ever existed keeps its place in `order`, so each undo has just one right result."""

    def __init__(self):
        super().__init__()
        self.agents = [Agent(), Agent()]
        self.agents[0]("trx", action="commit")
        Path(".git/refs/stash").unlink(missing_ok=True)
        shutil.rmtree(".git/logs", ignore_errors=True)
        Path("f").write_bytes(text_of(COMMITTED).encode())
        self.order, self.alive = list(COMMITTED), set(COMMITTED)
        self.identities = itertools.count(len(COMMITTED))
        self.done, self.undone, self.stashed = [], [], None
        self.is_newest_untouched = False

    def lines(self):
        return [line for line in self.order if line in self.alive]

    def places_before(self, index):
        """Among lines that are gone, one is as good as another: an undo may not guess which was meant."""
        lines, position = self.lines(), self.order.index
        first = position(lines[index - 1]) + 1 if index else 0
        places = range(first, (position(lines[index]) if index < len(lines) else len(self.order)) + 1)
        # A replacement stays beside what it replaced.
        edits = [sorted(map(position, each.added | each.removed)) for each in self.done + self.undone]
        return [n for n in places if not any(edit[0] < n <= edit[-1] for edit in edits)] or places

    @rule(data=st.data(), agent=agents, removes=st.integers(0, 2), adds=st.integers(0, 2))
    def edit(self, data, agent, removes, adds):
        lines = self.lines()
        start = data.draw(st.integers(0, len(lines)))
        removed = lines[start : start + removes]
        added = [next(self.identities) for _ in range(adds if removed else adds or 1)]
        if removed:
            place = self.order.index(removed[0])
            tool, address = "replace", f"f:{start + 1}-{start + len(removed)}"
        else:
            place = data.draw(st.sampled_from(self.places_before(start)))
            tool, address = "insert", f"f:{start}"
        self.agents[agent]("read", file="f")
        checked = {"old": text_of(removed)} if removed else {}
        result = self.agents[agent](tool, file=address, content=text_of(added), **checked)
        self.order[place:place] = added
        self.alive = self.alive - set(removed) | set(added)
        self.done.append(Made(result.event_id, agent, frozenset(removed), frozenset(added)))
        self.is_newest_untouched = True

    def reverse(self, agent, made, action, **arguments):
        """Returns whether it was done. If so, it must have been possible."""
        goes, comes = (made.added, made.removed) if action == "rollback" else (made.removed, made.added)
        try:
            result = self.agents[agent]("trx", action=action, **arguments)
        except betools.ConflictError:
            assert not (self.is_newest_untouched and made is self.done[-1])
            return False
        assert [each.event_id for each in result.snapshots] == [made.event_id]
        assert self.alive & (goes | comes) in (goes, comes)
        self.alive, self.is_newest_untouched = self.alive - goes | comes, False
        source, destination = (self.done, self.undone) if action == "rollback" else (self.undone, self.done)
        source.remove(made)
        destination.append(made)
        return True

    @precondition(lambda self: self.done)
    @rule(data=st.data(), agent=agents)
    def undo_any(self, data, agent):
        made = data.draw(st.sampled_from(self.done))
        self.reverse(agent, made, "rollback", event_id=made.event_id)

    @precondition(lambda self: self.done)
    @rule(agent=agents)
    def undo_ones_own(self, agent):
        own = [each for each in self.done if each.agent == agent]
        if own:
            self.reverse(agent, own[-1], "rollback")
        else:
            with pytest.raises(betools.NotFoundError):
                self.agents[agent]("trx", action="rollback")

    @precondition(lambda self: self.undone)
    @rule(data=st.data(), agent=agents)
    def redo_any(self, data, agent):
        made = data.draw(st.sampled_from(self.undone))
        self.reverse(agent, made, "redo", event_id=made.event_id)

    @precondition(lambda self: self.lines() != list(COMMITTED))
    @rule(stashes=st.booleans())
    def let_git_take_the_changes(self, stashes):
        git(*(["stash"] if stashes else ["checkout", "f"]))
        self.stashed = self.alive if stashes else self.stashed
        self.alive, self.is_newest_untouched = set(COMMITTED), False

    @precondition(lambda self: self.stashed is not None and self.lines() == list(COMMITTED))
    @rule()
    def pop_the_stash(self):
        git("stash", "pop")
        self.alive, self.stashed, self.is_newest_untouched = self.stashed, None, False

    @invariant()
    def the_file_is_what_the_model_says(self):
        assert Path("f").read_bytes().decode() == text_of(self.lines())


def test_an_undo_or_redo_is_exact_or_refused(project):
    (project / "f").write_bytes(text_of(COMMITTED).encode())
    git("init")
    git("add", "f")
    git("commit", "-m", "Start")
    run_state_machine_as_test(Undoing, settings=settings(SEEDED, max_examples=40, stateful_step_count=20))


NAMES = ["a", "b", "a/x", "b/x", "d", "d/x", "d/e", "d/e/x", "n", "n/x", "link"]
CODE = "first = g( 'a',1 )\nsecond = g( 'b',2 )\n"


def formatted(code):
    return re.sub(rb"g\( '(\w+)',(\d+) \)", rb'g("\1", \2)', code)


def tree_now():
    """An undo brings a line back as it was typed, so code is compared in the formatter's layout."""
    return {
        name: seen._replace(content=formatted(seen.content)) if name.endswith(".py") else seen
        for name, seen in picture().items()
    }


def files_of(tree):
    return {name: (seen.content, seen.mode) for name, seen in tree.items() if seen.content is not None}


class UndoingTrees(RuleBasedStateMachine):
    """Every earlier tree must come back whole, however many steps are undone at once."""

    top = "."

    def __init__(self):
        super().__init__()
        os.chdir(tempfile.mkdtemp(dir=self.top))
        make({"a/x": "", "b/x": "", "d/x": ("", 0o700), "d/e/": ("", 0o700), "d/m.py": CODE, "twin": "1\n"})
        os.link("twin", "other twin")
        os.symlink("d", "link")
        for name in ("d/x", "d/e"):
            mark(name)
        self.fs = betools.RootedFileSystem(".")
        self.trees, self.rolled_back, self.checkpoint = [tree_now()], [], None
        self.numbers = itertools.count(3)

    def teardown(self):
        os.chdir(self.top)

    def attempt(self, edits):
        """A preview changes nothing, and is refused just when the batch is."""
        try:
            betools.batch(edits, preview=True, fs=self.fs)
        except betools.EditError as refusal:
            with pytest.raises(type(refusal)):
                betools.batch(edits, fs=self.fs)
        else:
            assert tree_now() == self.trees[-1]
            self.note(betools.batch(edits, fs=self.fs).event_id)

    def note(self, is_edit):
        if is_edit:
            self.trees.append(tree_now())
            self.rolled_back = []

    def existing(self, data):
        return data.draw(st.sampled_from([name for name in NAMES if name in self.trees[-1]] or NAMES))

    @rule(
        data=st.data(),
        ops=st.lists(st.sampled_from(["rename", "remove", "copy", "chmod", "write"]), min_size=1, max_size=3),
    )
    def batch(self, data, ops):
        edits = []
        for op in ops:
            file, other = self.existing(data), data.draw(st.sampled_from(NAMES))
            more = {
                "remove": {},
                "chmod": {"executable": data.draw(st.booleans())},
                "write": {"file": other, "content": data.draw(st.sampled_from(["", "same\n"]))},
            }
            edits.append({"op": op, "file": file, **more.get(op, {"to": other})})
        self.attempt(edits)

    @rule(data=st.data())
    def let_a_file_take_the_name_of_another(self, data):
        files = [name for name in NAMES if name in files_of(self.trees[-1])]
        file, other = data.draw(st.permutations(files if len(files) > 1 else NAMES))[:2]
        self.attempt([{"op": "remove", "file": other}])
        self.attempt([{"op": "rename", "file": file, "to": other}])

    @rule(name=st.sampled_from(["twin", "other twin"]))
    def edit_a_hard_linked_file(self, name):
        self.attempt([{"op": "insert", "file": f"{name}:0", "content": str(next(self.numbers))}])

    @precondition(lambda self: any(name.endswith(".py") for name in self.trees[-1]))
    @rule(
        data=st.data(),
        op=st.sampled_from(["replace", "insert", "delete"]),
        line=st.integers(1, 2),
        formats=st.booleans(),
    )
    def edit_code(self, data, op, line, formats):
        files = [name for name in self.trees[-1] if name.endswith(".py")]
        number = next(self.numbers)
        content = {} if op == "delete" else {"content": f"name{number} = g( 'c',{number} )"}
        self.attempt([{"op": op, "file": f"{data.draw(st.sampled_from(files))}:{line}", **content}])
        for file in map(Path, files if formats else ()):
            file.write_bytes(formatted(file.read_bytes()))

    @precondition(lambda self: len(self.trees) > 1)
    @rule(data=st.data())
    def roll_back(self, data):
        step = data.draw(st.integers(1, len(self.trees) - 1))
        assert betools.trx("rollback", step=step, fs=self.fs).rolled_back == step
        self.rolled_back.append(self.trees[-step:])
        del self.trees[-step:]

    @precondition(lambda self: self.rolled_back)
    @rule()
    def redo(self):
        betools.trx("redo", fs=self.fs)
        self.trees += self.rolled_back.pop()

    @rule()
    def take_or_restore_a_checkpoint(self):
        if self.checkpoint is None:
            betools.trx("checkpoint", fs=self.fs)
            self.checkpoint = files_of(tree_now())
            return
        # It is refused where a link now stands in place of a folder.
        with suppress(betools.ConflictError):
            self.note(betools.trx("restore", fs=self.fs).restored)
            assert files_of(tree_now()) == self.checkpoint

    @invariant()
    def the_tree_is_the_one_from_then(self):
        assert tree_now() == self.trees[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symlinks")
def test_every_tree_comes_back_with_its_modes_owners_and_links(project, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_PERSIST", "false")
    monkeypatch.setattr(UndoingTrees, "top", project)
    run_state_machine_as_test(
        UndoingTrees, settings=settings(SEEDED, max_examples=30, stateful_step_count=20)
    )
