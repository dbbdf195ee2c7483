"""Edits from the commits of a git repository. An edit is one hunk, made alone in the parent's file."""

import subprocess
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import NamedTuple

CONTEXT = 3
_EDITS_A_COMMIT = 3
"""So that one sweeping commit does not outweigh the rest."""
_LARGEST_FILE_BYTES = 500_000


class Change(NamedTuple):
    start: int
    end: int
    """The old lines, as a slice."""
    lines: list[str]


class Edit(NamedTuple):
    file: str
    old: list[str]
    """The whole file, with its line ends."""
    changes: list[Change]

    def result(self, start: int = 0, end: int | None = None) -> str:
        """What becomes of a slice of the old lines that holds every change."""
        lines = self.old[start:end]
        for change in reversed(self.changes):
            lines[change.start - start : change.end - start] = change.lines
        return "".join(lines)


def edits_in(repository: Path, commits: int, files: Counter[str]) -> Iterator[Edit]:
    """Sample hunks from the newest commits other than merges. `files` counts what became of each file."""
    chance = Random(1)
    for changed_files in commits_in(repository, commits, files):
        edits = [hunk for hunks in changed_files for hunk in hunks]
        yield from chance.sample(edits, min(_EDITS_A_COMMIT, len(edits)))


def commits_in(repository: Path, commits: int, files: Counter[str]) -> Iterator[list[list[Edit]]]:
    """Give all the hunks of each commit, file by file."""
    for commit in _git(repository, "rev-list", "--no-merges", f"-{commits}", "HEAD").decode().split():
        yield list(_files_of(repository, commit, files))


def _files_of(repository: Path, commit: str, files: Counter[str]) -> Iterator[list[Edit]]:
    fields = _git(repository, "diff-tree", "-r", "-z", "--no-commit-id", commit).split(b"\0")[:-1]
    for entry, name in zip(fields[::2], fields[1::2], strict=True):
        mode, _, *blobs, status = entry.decode().split()
        if status != "M" or not mode.startswith(":100"):
            files["added, deleted, renamed or not regular"] += 1
            continue
        old, new = (_lines(repository, blob) for blob in blobs)
        if old is None or new is None:
            files["absent, over 500 kB, or not UTF-8 with an LF after each line"] += 1
            continue
        files["used"] += 1
        hunks = []
        for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT):
            changes = [Change(i, end, new[j:stop]) for kind, i, end, j, stop in hunk if kind != "equal"]
            hunks.append(Edit(name.decode(), old, changes))
        yield hunks


def _lines(repository: Path, blob: str) -> list[str] | None:
    try:
        data = _git(repository, "cat-file", "blob", blob)
        text = data.decode()
    except (subprocess.CalledProcessError, UnicodeDecodeError):
        return None
    if (
        len(data) > _LARGEST_FILE_BYTES
        or not text.endswith("\n")
        or any(each in text for each in "\0\r\ufeff")
    ):
        return None
    return [f"{line}\n" for line in text.split("\n")[:-1]]


def _git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], stdout=subprocess.PIPE, check=True).stdout
