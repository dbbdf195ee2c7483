"""Shows, undoes, redoes and forgets edits, and takes and restores checkpoints."""

from collections.abc import Iterator
from typing import Literal

from betools.calls.declaration import tool
from betools.fs.base import FileSystem
from betools.messages import say
from betools.replies.rendering import Style
from betools.requests import Count, Id, StrPath
from betools.results.history import Snapshot, TrxResult
from betools.session.session import Session

_SNAPSHOTS_SHOWN = 20
_UNDONE_SHOWN = 5
_RESTORED_SHOWN = 50


def _rows(result: TrxResult, style: Style) -> Iterator[str]:
    facts = {
        "committed": result.committed,
        "rolled_back": result.rolled_back,
        "redone": result.redone,
        "restored": len(result.restored),
    }
    heading = [f"{name}={count}" for name, count in facts.items() if count]
    if result.diff and not heading:
        # Nothing else, so that it can be piped to `git apply`.
        yield style.paint(result.diff.removesuffix("\n"))
        return
    yield " ".join([*heading, say("result.preview")] if result.preview else heading)
    if not (heading or result.snapshots or result.checkpoints):
        yield say("checkpoint.same", name=result.checkpoint) if result.checkpoint else say("trx.nothing")
    yield from result.restored[:_RESTORED_SHOWN]
    if len(result.restored) > _RESTORED_SHOWN:
        yield say("result.more_restored", count=len(result.restored) - _RESTORED_SHOWN)
    for each in result.snapshots[:_SNAPSHOTS_SHOWN]:
        yield f"{_row(each)} {say('result.own')}" if each.own and not heading else _row(each)
    if len(result.snapshots) > _SNAPSHOTS_SHOWN:
        yield say("result.older", count=len(result.snapshots) - _SNAPSHOTS_SHOWN)
    yield from (say("result.undone", edit=_row(each)) for each in result.undone[:_UNDONE_SHOWN])
    for info in result.checkpoints:
        row = f"checkpoint={info.name} files={info.files}"
        yield f"{row} {say('result.own')}" if info.own and not result.checkpoint else row
    yield style.paint(result.diff.removesuffix("\n"))


def _row(snapshot: Snapshot) -> str:
    return f"event_id={snapshot.event_id} {snapshot.tool} {snapshot.summary}"


@tool(_rows, example="rollback --step 2")
def trx(
    session: Session,
    action: Literal["status", "rollback", "redo", "diff", "commit", "checkpoint", "restore"] = "status",
    *,
    step: Count | None = None,
    event_id: Id | None = None,
    name: Id | None = None,
    file: StrPath | None = None,
    preview: bool = False,
    fs: FileSystem | None = None,
) -> TrxResult:
    """List, undo, redo, diff or forget edits, or take, restore or diff a checkpoint.

    `step` counts edits from the newest, `event_id` names one edit, and `name` a checkpoint.
    `file` narrows a diff or a restore to one file or folder.
    """
    from betools.history.actions import run_action

    return run_action(session, action, step=step, event_id=event_id, name=name, file=file, preview=preview)
