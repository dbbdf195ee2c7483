"""What the server may touch: the folders of `--root`, or else the working folder and the client's roots."""

import os
import re
import sys
from collections.abc import Collection, Sequence

from betools.budget import FOR_MODEL
from betools.errors import os_errors
from betools.fs.real import RealFileSystem
from betools.fs.repositories import checkout_of
from betools.locate.addresses import path_of_uri
from betools.privacy.file_system import GuardedFileSystem
from betools.privacy.flags import Flags
from betools.session.files import is_nested
from betools.session.session import Session

_URI_WITH_HOST = re.compile(r"file://(?!localhost/|[A-Za-z](?::|%3A))(?=[^/])", re.IGNORECASE)


class Roots:
    def __init__(self, given: Sequence[str], served: Collection[str], flags: Flags) -> None:
        self.takes_offers = not given
        self._served, self._flags = served, flags
        self._session: Session | None = None
        with os_errors("."):
            self._fs = GuardedFileSystem(given or ["."], flags)
        self._started_in = self._fs.resolve(".")
        # Clients start a server in `/` or the home folder when its config belongs to no project.
        is_top = self._started_in == os.path.dirname(self._started_in)
        is_home = self._started_in == os.path.realpath(os.path.expanduser("~"))
        self._is_no_project = not given and (is_top or is_home)
        self._doubts_base = self._is_no_project
        self._disk = RealFileSystem(self._started_in)
        self._checkout = None if self._is_no_project else checkout_of(self._disk, self._started_in)
        self._offered: list[str] = []

    @property
    def base(self) -> str | None:
        """The folder where relative names start; None if the model probably expects another."""
        return None if self._is_no_project and self._doubts_base else self._fs.resolve(".")

    def session_for_call(self) -> Session:
        """Give the session, under the present roots and rules.

        It is made on first use, so that no state is stored for a folder that the client's roots replace.
        """
        self._fs.privacy.start_call()
        if self._session is None:
            self._session = Session(self._fs, "server", self._served, budget=FOR_MODEL)
        elif self._session.fs is not self._fs:
            self._session.move_to(self._fs)
        self._session.start_call()
        self._session.privacy = self._fs.privacy
        self._session.doubts_base = self._doubts_base
        return self._session

    def accept(self, answer: object) -> None:
        """Take the result of `roots/list` in place of any earlier one. Anything else means no roots."""
        offered = _paths_in(answer)
        if offered == self._offered:
            return
        folders = [each for each in offered if os.path.isdir(each)]
        files = [each for each in offered if each not in folders]
        if folders and (self._is_no_project or not os.path.isdir(self._started_in)):
            own = []
        else:
            own = [self._started_in]
        roots = list(dict.fromkeys([*own, *folders, *files]))
        base = self._entered_worktree(folders) or roots[0]
        self._fs, self._offered = GuardedFileSystem(roots, self._flags, folder=base), offered
        if folders:
            self._doubts_base = not any(_is_within(base, each) for each in folders)
        else:
            self._doubts_base = self._is_no_project

    def _entered_worktree(self, offered: list[str]) -> str | None:
        """Find the folder in another checkout of our repository, if the client has left ours for it."""
        if self._checkout is None or any(_is_within(self._started_in, each) for each in offered):
            return None
        for folder in offered:
            other = checkout_of(self._disk, folder)
            if other and self._checkout.is_other_worktree(other):
                return folder
        return None


def path_of_root(uri: str, *, has_shares: bool = sys.platform == "win32") -> str:
    """Give the path of a root's URI. On Windows, `file://host/share` is the UNC path `//host/share`."""
    if has_shares:
        uri = _URI_WITH_HOST.sub("file:////", uri, count=1)
    return path_of_uri(uri, os.path.exists)


def _paths_in(answer: object) -> list[str]:
    """Give the files and folders that an answer names and that exist."""
    roots = answer.get("roots") if isinstance(answer, dict) else None
    uris = [each.get("uri") for each in roots if isinstance(each, dict)] if isinstance(roots, list) else []
    paths = [path_of_root(uri) for uri in uris if isinstance(uri, str)]
    usable = [path for path in paths if os.path.isabs(path) and (os.path.isdir(path) or os.path.isfile(path))]
    return [os.path.realpath(path) for path in usable]


def _is_within(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder).rstrip(os.sep)
    return path == folder or (len(path) > len(folder) and is_nested(path, folder))
