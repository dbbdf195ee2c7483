"""Runs one refactoring, judges it by the project's own check, and brings the project back."""

import json
import os
import re
import subprocess
import sys
import time
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import betools
from benchmarks.refactoring.tasks import Task

CHECK_SECONDS = 600
ROPE_SECONDS = 120
SKIPPED_FOLDERS = {".git", "node_modules", ".venv"}

Snapshot = dict[Path, bytes | None]
"""Each file's bytes, and None for each folder."""


class Outcome(Enum):
    DONE = "Passes, nothing left"
    PASSES_WITH_LEFT = "Passes, lines left"
    NEEDS_LEFT = "Fails, lines left"
    BROKEN = "Fails, nothing left"
    REFUSED = "Refused"


class Trial(NamedTuple):
    task: Task
    outcome: Outcome
    seconds: float
    is_undone: bool = True
    advised: Outcome | None = None
    """After a refusal that named another call, the outcome of that call."""


class Trials:
    """Tells on stderr of each trial that does not pass."""

    def __init__(self, project: Path, command: str) -> None:
        self._project, self._command = project, command
        self._fs = betools.RealFileSystem(project)
        self._original = self._snapshot()

    def check(self) -> str:
        """Run the check, and remove what it wrote. Give the end of its output if it fails."""
        before = self._snapshot()
        done = subprocess.run(
            self._command,
            shell=True,
            cwd=self._project,
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=CHECK_SECONDS,
        )
        self._restore(before)
        ending = "\n".join(done.stdout.decode(errors="replace").splitlines()[-6:])
        return f"exit {done.returncode}\n{ending}" if done.returncode else ""

    def with_our_tool(self, task: Task) -> Trial:
        start = time.perf_counter()
        try:
            result = betools.refactor(task.address, name=task.name, to=task.to, fs=self._fs)
        except betools.EditError as error:
            trial = Trial(
                task, Outcome.REFUSED, time.perf_counter() - start, self._snapshot() == self._original
            )
            _tell(task, trial.outcome, f"{error.code}: {error.message}")
            advice = re.search(
                rf"{re.escape(task.file)}::({re.escape(task.definition)},[\w$,]+)", error.message
            )
            if advice is None:
                return trial
            second = self.with_our_tool(task._replace(definition=advice[1]))
            return trial._replace(advised=second.outcome, is_undone=trial.is_undone and second.is_undone)
        seconds, failure = time.perf_counter() - start, self.check()
        outcome = _outcome(failure, bool(result.left))
        if failure:
            _tell(
                task,
                outcome,
                "\n".join([failure, *(f"left {each.file}:{each.line}" for each in result.left[:5])]),
            )
        betools.trx("rollback", fs=self._fs)
        is_undone = self._snapshot() == self._original
        if not is_undone:
            _tell(task, outcome, "The undo was not exact.")
            self._restore(self._original)
        return Trial(task, outcome, seconds, is_undone)

    def with_rope(self, task: Task, python: str) -> Trial:
        """Its seconds leave out its start, as ours do. The files are put back for it."""
        script = Path(__file__).with_name("rope_task.py")
        try:
            done = subprocess.run(
                [python, script, json.dumps(task._asdict())],
                cwd=self._project,
                capture_output=True,
                text=True,
                timeout=ROPE_SECONDS,
            )
            answer = json.loads(done.stdout)
        except subprocess.TimeoutExpired:
            answer = {"seconds": ROPE_SECONDS, "error": "It took too long."}
        failure = answer["error"] or self.check()
        outcome = Outcome.REFUSED if answer["error"] else _outcome(failure, has_left=False)
        if failure:
            _tell(task, outcome, f"rope: {failure}")
        self._restore(self._original)
        return Trial(task, outcome, answer["seconds"])

    def _snapshot(self) -> Snapshot:
        found: Snapshot = {}
        for folder, folders, files in os.walk(self._project):
            folders[:] = [name for name in folders if name not in SKIPPED_FOLDERS]
            found[Path(folder)] = None
            paths = (Path(folder, name) for name in files)
            found |= {path: path.read_bytes() for path in paths if not path.is_symlink()}
        return found

    def _restore(self, wanted: Snapshot) -> None:
        present = self._snapshot()
        for path in sorted(present.keys() - wanted.keys(), reverse=True):
            path.rmdir() if present[path] is None else path.unlink()
        for path, data in wanted.items():
            if data is None:
                path.mkdir(exist_ok=True)
            elif present.get(path) != data:
                path.write_bytes(data)


def _outcome(failure: str, has_left: bool) -> Outcome:
    if failure:
        return Outcome.NEEDS_LEFT if has_left else Outcome.BROKEN
    return Outcome.PASSES_WITH_LEFT if has_left else Outcome.DONE


def _tell(task: Task, outcome: Outcome, detail: str) -> None:
    print(f"{outcome.value}: {task}\n    " + detail.replace("\n", "\n    "), file=sys.stderr, flush=True)
