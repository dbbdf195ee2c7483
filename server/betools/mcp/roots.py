"""The folders that the server may touch: those of `--root`, or the working folder and the client's."""

import os
from collections.abc import Collection, Sequence

from betools.budget import FOR_MODEL
from betools.errors import os_errors
from betools.fs.real import RootedFileSystem
from betools.locate.addresses import path_of_uri
from betools.mcp.checkouts import checkout_of
from betools.session.files import is_nested
from betools.session.session import Session


class Roots:
    def __init__(self, given: Sequence[str], served: Collection[str]) -> None:
        self.takes_offers = not given
        self._served = served
        self._session: Session | None = None
        with os_errors("."):
            self._fs = RootedFileSystem(*given or ["."])
        self._started_in = self._fs.resolve(".")
        # Clients start a server there when its config belongs to no project.
        is_top = self._started_in == os.path.dirname(self._started_in)
        self._is_no_project = not given and (
            is_top or self._started_in == os.path.realpath(os.path.expanduser("~"))
        )
        self._doubts_base = self._is_no_project
        self._checkout = None if self._is_no_project else checkout_of(self._started_in)
        self._offered: list[str] = []

    @property
    def base(self) -> str | None:
        """Where relative names start, unless that is probably not what the model expects."""
        return None if self._is_no_project and self._doubts_base else self._fs.resolve(".")

    @property
    def session(self) -> Session:
        """Made on first use, so that no state is stored for a folder that the client's roots replace."""
        if self._session is None:
            self._session = Session(self._fs, "server", self._served, budget=FOR_MODEL)
        self._session.doubts_base = self._doubts_base
        return self._session

    def accept(self, answer: object) -> None:
        """Takes the result of `roots/list`, in place of any earlier one."""
        offered = _folders_in(answer)
        own = [] if offered and self._is_no_project else [self._started_in]
        folders = [each for each in dict.fromkeys((*own, *offered)) if os.path.isdir(each)]
        if offered == self._offered or not folders:
            return
        base = self._entered_worktree(offered) or folders[0]
        self._fs, self._offered = RootedFileSystem(*folders, folder=base), offered
        if offered:
            self._doubts_base = not any(_is_within(base, each) for each in offered)
        else:
            self._doubts_base = self._is_no_project
        if self._session:
            self._session.move_to(self._fs)

    def _entered_worktree(self, offered: list[str]) -> str | None:
        """The folder in another checkout of our repository, if the client has left ours for it."""
        if self._checkout is None or any(_is_within(self._started_in, each) for each in offered):
            return None
        for folder in offered:
            other = checkout_of(folder)
            if other and other.repository == self._checkout.repository and other.top != self._checkout.top:
                return folder
        return None


def _folders_in(answer: object) -> list[str]:
    roots = answer.get("roots") if isinstance(answer, dict) else None
    uris = [each.get("uri") for each in roots if isinstance(each, dict)] if isinstance(roots, list) else []
    paths = [path_of_uri(uri, os.path.isdir) for uri in uris if isinstance(uri, str)]
    return [os.path.realpath(path) for path in paths if os.path.isabs(path) and os.path.isdir(path)]


def _is_within(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder).rstrip(os.sep)
    return path == folder or (len(path) > len(folder) and is_nested(path, folder))
