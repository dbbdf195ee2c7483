"""What a pending edit is doing to the disk. It is stored first, so that another process can settle it.

Entries say what an edit means. The work is their net effect, in an order that can be stopped anywhere.
"""

import msgspec

from betools.fs.base import Attributes


class Content(msgspec.Struct, frozen=True, omit_defaults=True):
    digest: bytes
    mode: int | None = None
    attributes: Attributes | None = None


class Rewrite(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file or link is written or removed. A side is None where there is none at the path."""

    path: bytes
    before: Content | None
    after: Content | None
    is_entry: bool = False
    """Whether another file or link takes the place of the one that is there."""


class Move(msgspec.Struct, frozen=True, omit_defaults=True, tag="move"):
    source: bytes
    target: bytes
    parks: bool = False
    """Whether the target is a temporary name, under which the file waits for its place."""


class MakeFolder(msgspec.Struct, frozen=True, omit_defaults=True, tag="make"):
    path: bytes
    mode: int | None = None
    attributes: Attributes | None = None


class RemoveFolder(msgspec.Struct, frozen=True, omit_defaults=True, tag="remove"):
    path: bytes
    mode: int | None = None
    attributes: Attributes | None = None
    is_optional: bool = False
    """Whether it simply stays if it may not be removed."""
    unlocks: bool = False
    """Whether it is made writable before the rewrites, if it is read-only."""


class Work(msgspec.Struct, frozen=True, omit_defaults=True):
    """The parts are done in this order. An edit of text has only `rewrites`."""

    folders: list[MakeFolder] = []
    """The new folders whose place is free, parents first."""
    rewrites: list[Rewrite] = []
    """They name their files as they are before anything moves."""
    departures: list[Move | RemoveFolder] = []
    """The deepest first. What moves to a place that is not yet free is parked."""
    marker: bytes | None = None
    """A temporary file, which says that the departures are done. A swap looks alike before and after."""
    arrivals: list[Move | MakeFolder] = []
    """What had to wait for the departures, parents first."""
