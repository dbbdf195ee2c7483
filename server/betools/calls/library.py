"""The sessions of the library, whose callers name a file system and never a session."""

import threading
import weakref
from functools import lru_cache

from betools.errors import os_errors
from betools.fs.base import FileSystem
from betools.fs.real import RealFileSystem
from betools.session.session import Session
from betools.state.database import database_path

_sessions: dict[int, Session] = {}
"""By identity, since a file system may be unhashable, or equal to another."""
_making = threading.RLock()


def session_for(fs: FileSystem | None) -> Session:
    """It lasts as long as the file system. Without one, the working folder's real files are meant."""
    with _making, os_errors("."):
        if fs is None:
            real = RealFileSystem()
            return _real_session(real.resolve("."), database_path(real.workspace))
        if id(fs) not in _sessions:
            _sessions[id(fs)] = Session(weakref.proxy(fs), "library")
            weakref.finalize(fs, _sessions.pop, id(fs))
        return _sessions[id(fs)]


@lru_cache(maxsize=8)
def _real_session(folder: str, _state_path: str | None) -> Session:
    return Session(RealFileSystem(folder), "library")
