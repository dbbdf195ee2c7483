"""One JSON message a line, on the standard streams."""

import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO, NamedTuple

from betools.limits import MESSAGE_BYTES, MIB
from betools.replies.rendering import json_bytes

_PIECE_BYTES = MIB // 16
_EDGE_BYTES = 1024
_POLL_SECONDS = 0.005


class Oversized(NamedTuple):
    """The two ends of a line that is too long, since the request's id is at one of them."""

    head: bytes
    tail: bytes


class Streams:
    """The requests and the replies. Only one thread may use them at a time."""

    def __init__(self, requests: int, replies: BinaryIO) -> None:
        self._requests, self._replies = requests, replies
        self._lines: deque[bytes | Oversized] = deque()
        self._queued_bytes = 0
        self._unseen: deque[bytes | Oversized] = deque()
        """The newest of `_lines`, which `look_ahead` has not returned yet."""
        self._partial = bytearray()
        self._head = b""
        """The start of the partial line, once that line is too long to keep."""
        self.is_closed = False

    def receive(self) -> bytes | Oversized | None:
        """Wait for the next line. Return None once the client has closed its end."""
        while not self._lines and not self.is_closed:
            self._read()
        if not self._lines:
            return None
        if len(self._unseen) == len(self._lines):
            self._unseen.popleft()
        line = self._lines.popleft()
        self._queued_bytes -= len(line)
        return line

    def look_ahead(self, seconds: float = 0) -> list[bytes]:
        """Return the waiting lines that were not returned before. If there are none, wait that long."""
        while not self.is_closed and self._queued_bytes < MESSAGE_BYTES:
            if not _is_readable(self._requests, 0 if self._unseen else seconds):
                break
            self._read()
            seconds = 0
        lines, self._unseen = self._unseen, deque()
        return [line for line in lines if isinstance(line, bytes)]

    def waiting(self) -> list[bytes]:
        """Return the lines that wait their turn and that `look_ahead` has returned."""
        seen = islice(self._lines, len(self._lines) - len(self._unseen))
        return [line for line in seen if isinstance(line, bytes)]

    def withdraw(self, line: bytes) -> None:
        """Take one of the `waiting` lines out of the queue."""
        self._lines.remove(line)
        self._queued_bytes -= len(line)

    def send(self, message: object) -> None:
        self._replies.write(json_bytes(message) + b"\n")
        self._replies.flush()

    def _read(self) -> None:
        try:
            data = os.read(self._requests, _PIECE_BYTES)
        except BlockingIOError:
            _is_readable(self._requests, 1)
            return
        except OSError:
            data = b""
        *ended, rest = data.split(b"\n")
        for piece in ended:
            self._extend(piece)
            self._end_line()
        self._extend(rest)
        if not data:
            self.is_closed = True
            if self._partial:
                self._end_line()

    def _extend(self, piece: bytes) -> None:
        self._partial += piece
        if self._head or len(self._partial) > MESSAGE_BYTES:
            self._head = self._head or bytes(self._partial[:_EDGE_BYTES])
            self._partial = self._partial[-_EDGE_BYTES:]

    def _end_line(self) -> None:
        # Windows PowerShell starts a pipe with a BOM.
        text = bytes(self._partial).removeprefix(b"\xef\xbb\xbf").rstrip(b"\r")
        line = Oversized(self._head, text) if self._head else text
        self._partial, self._head = bytearray(), b""
        self._lines.append(line)
        self._unseen.append(line)
        self._queued_bytes += len(line)


@contextmanager
def standard_streams() -> Iterator[Streams]:
    # From here on, whatever else prints, in Python or in C, goes to stderr.
    with open(os.dup(sys.stdout.fileno()), "wb") as replies:
        os.dup2(sys.stderr.fileno() if sys.stderr else os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        yield Streams(sys.stdin.fileno(), replies)


def _is_readable(descriptor: int, seconds: float) -> bool:
    if sys.platform != "win32":
        import select

        return bool(select.select([descriptor], [], [], seconds)[0])

    import _winapi
    import msvcrt

    deadline = time.monotonic() + seconds
    while True:
        try:
            if _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0]:
                return True
        except OSError:
            # This is a closed pipe, a file or a console. Only a read from a console would wait.
            return not os.isatty(descriptor)
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
