"""The sessions of the library, whose callers name a file system and never a session."""

import threading
import weakref
from functools import lru_cache

from betools.commit.signals import leave_handlers_alone
from betools.errors import os_errors
from betools.fs.base import FileSystem
from betools.fs.real import RealFileSystem
from betools.session.session import Session
from betools.state.database import database_path

_by_file_system: dict[int, Session] = {}
"""By identity, since a file system may be unhashable, or equal to another."""
living_sessions: weakref.WeakSet[Session] = weakref.WeakSet()
making_sessions = threading.RLock()


def session_for(fs: FileSystem | None) -> Session:
    """Give the session of a file system, which lasts as long as it does. None means the working folder."""
    with making_sessions, os_errors("."):
        if fs is None:
            real = RealFileSystem()
            return _real_session(real.resolve("."), database_path(real.workspace))
        if id(fs) not in _by_file_system:
            _by_file_system[id(fs)] = _new_session(weakref.proxy(fs))
            weakref.finalize(fs, _by_file_system.pop, id(fs))
        return _by_file_system[id(fs)]


@lru_cache(maxsize=8)
def _real_session(folder: str, _state_path: str | None) -> Session:
    return _new_session(RealFileSystem(folder))


def _new_session(fs: FileSystem) -> Session:
    leave_handlers_alone()
    session = Session(fs, "library")
    living_sessions.add(session)
    return session
