"""Keeps one worker: starts it when it is first needed, and replaces it when it is lost."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from betools.structure.results import GaveUp
from betools.worker.channel import Channel, Job, WorkerLost
from betools.worker.launch import Launcher, launchers
from betools.worker.protocol import Message


class Supervisor:
    """Keeps one worker running. Threads may share it, and a fork of the caller gets a worker of its own."""

    def __init__(self, *, is_own_program: bool) -> None:
        self._is_own_program = is_own_program
        self._lock = threading.Lock()
        self._channel: Channel | None = None
        self._untried: list[Launcher] = []
        atexit.register(self.close)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._disown)

    def start(self) -> None:
        with suppress(GaveUp):
            self._open_channel()

    def begin(self, message: Message) -> Callable[[], object]:
        """Send a message, and return a function that waits for the answer.

        That may raise WorkerLost or GaveUp.
        """
        try:
            channel = self._open_channel()
        except GaveUp:
            return lambda: self.ask(message)
        job = channel.submit(message)
        return lambda: channel.wait(job)

    def ask(self, message: Message) -> object:
        while True:
            channel = self._open_channel()
            with suppress(WorkerLost):
                return channel.wait(channel.submit(message))

    def submit(self, message: Message) -> Job:
        """Send a message, whose answer the caller will only look for. This may raise GaveUp."""
        return self._open_channel().submit(message)

    def tell(self, message: Message) -> None:
        with suppress(GaveUp):
            self._open_channel().submit_when_idle(message)

    def close(self) -> None:
        with self._lock:
            if self._channel:
                self._channel.close()
            self._channel = None

    def _open_channel(self) -> Channel:
        with self._lock:
            last = self._channel
            if last and last.is_open:
                return last
            if last:
                last.close()
            if last is None or last.has_greeted:
                self._untried = launchers(is_own_program=self._is_own_program)
            self._channel = None
            while self._untried:
                with suppress(OSError, RuntimeError):
                    self._channel = Channel(self._untried.pop(0))
                    return self._channel
            raise GaveUp("crash")

    def _disown(self) -> None:
        self._lock = threading.Lock()
        if self._channel:
            self._channel.disown()
        self._channel = None
