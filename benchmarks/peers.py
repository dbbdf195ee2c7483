"""The three servers, each asked for the same thing in its own way."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.client import Client
from benchmarks.sources import LineEdit

FILE = "module.py"


class Peer:
    """A running server with a project and a home folder of its own."""

    def __init__(self, client: Client, folder: Path) -> None:
        self.client, self.folder, self.file = client, folder, folder / FILE

    def read(self, first: int, last: int) -> None:
        self.client.call("be-read", file=f"{FILE}:{first}-{last}")

    def replace(self, edit: LineEdit) -> None:
        self.client.call("be-replace", file=f"{FILE}:{edit.number}", content=edit.new)

    def replace_all(self, edits: list[LineEdit]) -> None:
        """In as few calls as the server allows."""
        for edit in edits:
            self.replace(edit)


class Ours(Peer):
    """Edits with the id of its last read, as its instructions tell a model to."""

    def __init__(self, client: Client, folder: Path) -> None:
        super().__init__(client, folder)
        self._view: dict[str, str] = {}

    def read(self, first: int, last: int) -> None:
        text = self.client.call("be-read", file=f"{FILE}:{first}-{last}")
        self._view = dict(re.findall(r"\b(view|viewed_code_id)=(\S+)", text.partition("\n")[0]))

    def replace(self, edit: LineEdit) -> None:
        self.client.call("be-replace", file=f"{FILE}:{edit.number}", content=edit.new, **self._view)

    def replace_all(self, edits: list[LineEdit]) -> None:
        steps = [{"op": "replace", "file": f"{FILE}:{edit.number}", "content": edit.new} for edit in edits]
        self.client.call("be-batch", edits=steps, **self._view)


class Reference(Peer):
    def read(self, first: int, last: int) -> None:
        # It has no ranges, only a head and a tail.
        self.client.call("read_text_file", path=FILE, head=last)

    def replace(self, edit: LineEdit) -> None:
        self.replace_all([edit])

    def replace_all(self, edits: list[LineEdit]) -> None:
        self.client.call("edit_file", path=FILE, edits=[{"oldText": e.old, "newText": e.new} for e in edits])


_KINDS = {"ours": Ours, "original": Peer, "reference": Reference}


def environment_for(home: Path | str) -> dict[str, str]:
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


@contextmanager
def running(commands: dict[str, list[str]], text: str = "") -> Iterator[dict[str, Peer]]:
    """Starts each server on its own copy of the text."""
    with ExitStack() as stack:
        peers = {}
        for name, command in commands.items():
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            folder = home / "project"
            folder.mkdir()
            (folder / FILE).write_text(text)
            peers[name] = _KINDS[name](
                stack.enter_context(Client(command, folder, environment_for(home))), folder
            )
        yield peers
