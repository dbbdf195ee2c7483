"""An agent that makes a commit's changes one by one, and half the time counts lines in the wrong reply.

It reads each place before it starts, and again just before its edit. So every number that it sends has
been shown under the view that it sends, and only the new text can give a slip away.
"""

from collections.abc import Iterator
from random import Random

import betools
from benchmarks.tokens.commits import Change, Edit

_CHANGES_A_FILE = 8
_NAME = "file"
"""It names no language, which spares the syntax check. The guard reads no syntax."""


def work(hunks: list[Edit], chance: Random) -> Iterator[tuple[str, str]]:
    """Give each edit's kind, and whether it was made or refused."""
    changes = [change for hunk in hunks for change in hunk.changes]
    if len(changes) < 2:
        return
    changes = chance.sample(changes, min(_CHANGES_A_FILE, len(changes)))
    fs = betools.MemoryFileSystem({_NAME: "".join(hunks[0].old)})
    for change in changes:
        _read(fs, change, 0)
    for turn, change in enumerate(changes):
        shift = sum(
            len(each.lines) - (each.end - each.start) for each in changes[:turn] if each.start < change.start
        )
        kind = "insertions" if change.start == change.end else "replacements" if change.lines else "deletions"
        total = _read(fs, change, shift).total
        if shift and 0 < change.end <= total and chance.random() < 0.5:
            yield f"Slipped {kind}", _attempt(fs, change, 0)
        elif turn:
            yield f"Right {kind}", _attempt(fs, change, shift)
        # Whatever came of the attempt, the agent goes on from the right text.
        old = "".join(hunks[0].old[change.start : change.end])
        text = "".join(change.lines)
        address = f"{_NAME}:{_lines(change, shift).rstrip('+')}"
        edit = betools.Edit("replace", address, text, old) if old else betools.Edit("insert", address, text)
        try:
            betools.batch([edit], brief=True, fs=fs)
        except betools.SuspectError as error:
            betools.batch(source=f"chip://{error.chip}", fs=fs)


def _attempt(fs: betools.MemoryFileSystem, change: Change, shift: int) -> str:
    view = _read(fs, change, shift).viewed_code_id
    try:
        betools.edit(_NAME, view, [(_lines(change, shift), "".join(change.lines))], preview=True, fs=fs)
    except betools.StaleError:
        return "refused"
    except betools.SuspectError:
        pass
    return "made"


def _read(fs: betools.MemoryFileSystem, change: Change, shift: int) -> betools.ReadResult:
    """Read the lines whose numbers the edit will send."""
    for line in (min(change.start + 1, change.end), change.end):
        result = betools.read(f"{_NAME}:{max(1, line + shift)}", fs=fs)
    return result


def _lines(change: Change, shift: int) -> str:
    if change.start == change.end:
        return f"{change.start + shift}+"
    return f"{change.start + shift + 1}-{change.end + shift}"
