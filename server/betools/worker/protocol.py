"""What the two processes say to each other. Both run the same release, so messages are plain pickles."""

from enum import Enum, auto
from typing import NamedTuple

from betools._version import __version__
from betools.structure.results import ByteEdit

NAME = b"better-edit-tools parser"
GREETING = NAME + f" {__version__}\n".encode()
"""The worker's first words. After an upgrade, the executable may be of another release than its caller."""


class Question(NamedTuple):
    method: str
    """Of `Syntax`."""
    arguments: tuple[object, ...] = ()


class Check(NamedTuple):
    """An edit of the text, which the worker repeats on its own copy."""

    edits: list[ByteEdit]
    inserted: list[bytes]
    identity: bytes
    """Of the result."""


class Message(NamedTuple):
    """The answer is the request's result, a `GaveUp`, or `Lack.DATA`."""

    request: Question | Check
    path: str
    identity: bytes
    """Tells this text from others at its path. Empty for one that is not worth keeping."""
    data: bytes | None
    """Left out where the worker probably has it."""
    seconds: float
    """The worker ends itself if it takes longer."""
    head: bytes | None = None
    """Where the data is only an excerpt, the start of its file, which may name the language."""


class Lack(Enum):
    DATA = auto()
