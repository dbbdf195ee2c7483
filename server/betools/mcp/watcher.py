"""Listens to the client while a call runs: answers its pings, notices a cancellation and reports progress."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from betools.mcp.client import Client
from betools.mcp.stdio import Streams
from betools.messages import say
from betools.session.worker_link import parser_for

LONG_CALL_SECONDS = 0.5
"""Until a call has run this long, the client's messages wait their turn."""
PROGRESS_SECONDS = 1.0

_POLL_SECONDS = 0.1


class Cancelled(BaseException):
    """Ends a call that the client has withdrawn. It is no `Exception`, so that nothing reports it."""


class _Call:
    def __init__(self, identifier: object, progress_token: object) -> None:
        self.identifier = identifier
        self.progress_token = progress_token if type(progress_token) in (int, str) else None
        self.started = time.monotonic()
        self.next_progress = self.started + LONG_CALL_SECONDS


class Watcher:
    """Tools run on the main thread, where signals arrive. A second thread has the streams meanwhile."""

    def __init__(self, streams: Streams, client: Client) -> None:
        self._streams, self._client = streams, client
        self._call: _Call | None = None
        self._turn = threading.Lock()
        """Guards `_call` and, while there is one, the streams and the client."""
        self._call_began = threading.Event()
        self._has_started = False

    @contextmanager
    def watching(self, identifier: object, progress_token: object) -> Iterator[None]:
        """Watch over the call that runs in this block. Raise `Cancelled` if nobody wants its reply."""
        self.start()
        self._call = _Call(identifier, progress_token)
        self._call_began.set()
        try:
            yield
        finally:
            with self._turn:
                self._call = None
            if self._client.has_cancelled(identifier):
                raise Cancelled

    def confirm_wanted(self) -> None:
        """Raise `Cancelled` if the client has withdrawn the call that is running."""
        with self._turn:
            if self._call and self._client.has_cancelled(self._call.identifier):
                raise Cancelled

    def start(self) -> None:
        """Start the parser's worker and then the thread, since only a process with one thread forks."""
        if self._has_started:
            return
        from betools.worker.channel import start_deaf

        self._has_started = True
        parser_for("server").start()
        # Where no thread can be had, calls still run, and a cancellation is still seen before the commit.
        with suppress(RuntimeError):
            start_deaf(threading.Thread(target=self._watch, name="betools-watcher", daemon=True))

    def _watch(self) -> None:
        """Sleep until a call begins, then look in now and then. A quick call is over by the first look."""
        # The main thread finds a closed pipe by itself, when it replies.
        with suppress(OSError, ValueError):
            while self._call_began.wait():
                time.sleep(_POLL_SECONDS)
                self._call_began.clear()
                with self._turn:
                    if self._call:
                        self._call_began.set()
                        self._attend(self._call)

    def _attend(self, call: _Call) -> None:
        now = time.monotonic()
        if now < call.started + LONG_CALL_SECONDS:
            return
        is_cancelled = self._client.has_cancelled(call.identifier)
        self._client.answer_pings()
        if call.progress_token is not None and not is_cancelled and now >= call.next_progress:
            call.next_progress = now + PROGRESS_SECONDS
            seconds = round(now - call.started, 1)
            # No tool knows its total in advance, so the measure of progress is time.
            params = {
                "progressToken": call.progress_token,
                "progress": seconds,
                "message": say("mcp.progress", seconds=seconds),
            }
            self._streams.send({"jsonrpc": "2.0", "method": "notifications/progress", "params": params})
