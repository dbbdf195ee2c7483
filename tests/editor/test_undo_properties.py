"""Two agents edit, undo and redo in any order, while git changes the file under them."""

import itertools
import shutil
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
