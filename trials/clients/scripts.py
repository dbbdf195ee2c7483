"""What the model does, and what must be on disk after each call."""

import re
from pathlib import Path

from trials.clients.apis import Call
from trials.clients.launching import SERVER
from trials.clients.model import Script

FILE = "app.py"
BEFORE, AFTER = 'def greet():\n    return "hello"\n', 'def greet():\n    return "你好"\n'


def expect(holds: object, reply: str) -> None:
    if not holds:
        raise AssertionError(reply)


def load_tools() -> Script:
    """Claude Code shows a tool only once it has been searched for."""
    ours = ",".join(f"mcp__{SERVER}__be-{name}" for name in ("read", "edit", "trx"))
    yield Call("ToolSearch", {"query": f"select:{ours},EnterWorktree,ExitWorktree"})


def read_edit_undo(name: str, meant: Path) -> Script:
    reply = yield Call("be-read", {"file": name})
    view = re.search(r"view=(\d+)", reply)
    expect(view and '2\t    return "hello"' in reply, reply)
    edits = [["2", AFTER.splitlines()[1]]]
    reply = yield Call("be-edit", {"file": name, "view": view[1], "edits": edits})
    expect(meant.read_text("utf-8") == AFTER and "warning" not in reply, reply)
    reply = yield Call("be-trx", {"action": "rollback"})
    expect(meant.read_text("utf-8") == BEFORE, reply)


def in_project(project: Path, other: Path) -> Script:
    yield from read_edit_undo(FILE, project / FILE)
    reply = yield Call("be-read", {"file": str(other / FILE)})
    expect("outside_root" in reply, reply)


def in_added_folder(project: Path, other: Path) -> Script:
    yield from read_edit_undo(str(other / FILE), other / FILE)
    yield from read_edit_undo(FILE, project / FILE)


def in_worktree(project: Path, other: Path) -> Script:
    yield from read_edit_undo(FILE, project / FILE)
    yield Call("EnterWorktree", {"name": "trial"})
    inside = project / ".claude/worktrees/trial" / FILE
    yield from read_edit_undo(FILE, inside)
    yield from read_edit_undo(str(inside), inside)
    yield Call("ExitWorktree", {"action": "remove"})
    yield from read_edit_undo(FILE, project / FILE)
