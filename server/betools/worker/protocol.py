"""What the two processes say to each other. Both run the same release, so messages are plain pickles."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from betools._version import __version__
from betools.structure.results import ByteEdit

NAME = b"better-edit-tools parser"
GREETING = NAME + f" {__version__}\n".encode()
"""The worker's first words. After an upgrade, the executable may be of another release than its caller."""


class Question(NamedTuple):
    method: str
    """The name of the `Syntax` method to call."""
    arguments: tuple[object, ...] = ()


class Check(NamedTuple):
    """An edit of the text, which the worker repeats on its own copy."""

    edits: list[ByteEdit]
    inserted: list[bytes]
    identity: bytes
    """The identity of the text after the edit."""


class Call(NamedTuple):
    """A function that needs no text. The other fields of its message are empty."""

    function: Callable[..., object]
    arguments: tuple[object, ...]


class Message(NamedTuple):
    """A request about one text. The worker answers with its result, a `GaveUp`, or `Lack.DATA`."""

    request: Question | Check | Call
    path: str
    identity: bytes
    """Tells this text from others at its path. It is empty for a text that is not worth keeping."""
    data: bytes | None
    """The text. It is left out where the worker probably has it already."""
    seconds: float
    """The worker ends itself if it takes longer."""
    head: bytes | None = None
    """If the data is only an excerpt, this is the start of its file, whose shebang may name the language."""


class Lack(Enum):
    DATA = auto()
