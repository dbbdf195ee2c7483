"""A version of a file, as the worker is asked about it."""

from collections.abc import Callable
from typing import NamedTuple

from betools.limits import MIB
from betools.text.document import Landmark
from betools.worker.protocol import Check, Message, Question

WHOLE_BYTES = 2 * MIB
"""A larger file is checked, and asked about one line, in excerpts."""
SMALL_BYTES = 64 * 1024
"""No sound parser needs seconds for this much."""
_HEAD_BYTES = 200


class SourceText(NamedTuple):
    path: str
    identity: bytes
    """A value that differs whenever the data does."""
    data: bytes
    """The text, in UTF-8."""
    landmarks: Callable[[], list[Landmark]] = list
    """Lists the named parts that no grammar finds."""

    def message(self, request: Question | Check, seconds: float) -> Message:
        return Message(request, self.path, self.identity, self.data, seconds)

    def message_about(self, excerpt: bytes, request: Question | Check, seconds: float) -> Message:
        return Message(request, self.path, b"", excerpt, seconds, self.data[:_HEAD_BYTES])
