"""The results of trx."""

import msgspec

from betools.results.base import Result


class Snapshot(msgspec.Struct, kw_only=True):
    """One edit that can be rolled back."""

    event_id: str
    tool: str
    files: list[str]
    summary: str
    created_at: int
    own: bool = False
    """Whether the caller made it."""


class CheckpointInfo(msgspec.Struct, kw_only=True):
    """One checkpoint that can be restored."""

    name: str
    files: int
    created_at: int
    own: bool = False
    """Whether the caller took it."""


class TrxResult(Result, kw_only=True):
    snapshots: list[Snapshot] = []
    """Newest first: the history for "status", and else the edits that the action was about."""
    rolled_back: int = 0
    committed: int = 0
    redone: int = 0
    undone: list[Snapshot] = []
    """For "status": what could be redone."""
    diff: str = ""
    """For "diff", and for a preview."""
    preview: bool = False
    checkpoint: str = ""
    """The name of the checkpoint that was taken, restored or diffed."""
    checkpoints: list[CheckpointInfo] = []
    """Newest first: all of them for "status", and the new one for "checkpoint"."""
    restored: list[str] = []
    """For "restore": the files that it brought back or removed, and empty folders with a slash."""
