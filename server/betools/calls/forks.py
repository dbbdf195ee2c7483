"""Lets the program that uses the library fork at any moment, and gives the child a library that works.

The package registers these hooks as soon as it is imported. The server and the command line need none:
their only fork is the parser, which closes all that it inherits.
"""

import sys
import threading
import time
from functools import cached_property

from betools.calls.library import living_sessions, making_sessions
from betools.fs import descriptors, locks
from betools.session.session import Session
from betools.state.database import close_all_for_fork, resume_all_after_fork

_PATIENCE_SECONDS = 0.5
"""How long a fork waits for the calls of other threads. It cannot wait for good: one may wait for it."""

_paused: list[Session] = []


def before() -> None:
    """Fork between calls if possible, since a call that is under way may hold the lock of an import."""
    making_sessions.acquire()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for session in living_sessions:
        if session.turn.acquire(timeout=max(0, deadline - time.monotonic())):
            _paused.append(session)
    close_all_for_fork()
    descriptors.opening.acquire()


def after_in_parent() -> None:
    descriptors.opening.release()
    resume_all_after_fork()
    while _paused:
        _paused.pop().turn.release()
    making_sessions.release()


def after_in_child() -> None:
    """Free what the parent's other threads held, since they do not exist here."""
    locks.close_inherited()
    descriptors.close_inherited()
    abandoned = [session for session in living_sessions if session not in _paused]
    for session in abandoned:
        session.turn = threading.RLock()
        session.warnings.take()
    if abandoned and sys.version_info < (3, 12):
        _free_cached_properties()
    after_in_parent()


def _free_cached_properties() -> None:
    """Give each `cached_property` a new lock. In Python 3.11, all instances of its class share one."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("betools.")]
    classes = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
    for each in classes:
        for attribute in vars(each).values():
            if isinstance(attribute, cached_property):
                vars(attribute)["lock"] = threading.RLock()
