"""The one form of every edit: splices on a document, which give hunks of lines and patches of bytes."""

from collections.abc import Sequence
from typing import NamedTuple

from betools.text.document import Document, Span
from betools.text.sequences import common_ends


class Splice(NamedTuple):
    """Puts `added` whole lines, each with its newline, in place of a span."""

    span: Span
    data: bytes
    added: int
    origin: int | None = None
    """The line where the same lines stood, when they are moved within the file."""


class Hunk(NamedTuple):
    old: Span
    new: Span
    origin: int | None = None


class BytePatch(NamedTuple):
    offset: int
    old: bytes
    new: bytes


class Change(NamedTuple):
    before: Document
    after: Document
    hunks: list[Hunk]
    patches: list[BytePatch]
    abridged: tuple[bytes, bytes] | None = None
    """Short stand-ins for the two contents of a large notebook. The history keeps them, and no copy."""


def splice(before: Document, splices: Sequence[Splice], *, unterminated: bool) -> Change:
    """Apply sorted, disjoint splices. If they reach the end, `unterminated` drops the final newline."""
    hunks, patches, shift = [], [], 0
    for span, data, added, origin in splices:
        if span.start < span.end or added:
            hunks.append(Hunk(span, Span(span.start + shift, span.start + shift + added), origin))
            shift += added - (span.end - span.start)
            start = before.offset(span.start)
            patches.append(BytePatch(start, before.data[start : before.offset(span.end)], data))
    if unterminated and hunks and hunks[-1].old.end == before.total:
        _leave_unterminated(before, patches)
    if patches and not before.data:
        patches.insert(0, BytePatch(0, b"", before.codec.bom))
    start, end = (patches[0].offset, patches[-1].offset + len(patches[-1].old)) if patches else (0, 0)
    return Change(before, before.edited(apply_patches(before.data, patches), start, end), hunks, patches)


def rewrite(before: Document, after: Document) -> Change:
    hunk = Hunk(Span(0, before.total), Span(0, after.total))
    old, new = before.data, after.data
    head, tail = common_ends(old, new)
    patch = BytePatch(head, old[head : len(old) - tail], new[head : len(new) - tail])
    return Change(before, after, [hunk], [patch])


def apply_patches(data: bytes, patches: Sequence[BytePatch]) -> bytes:
    view, position = memoryview(data), 0
    pieces: list[bytes | memoryview] = []
    for offset, old, new in patches:
        pieces += view[position:offset], new
        position = offset + len(old)
    return b"".join([*pieces, view[position:]])


def apply_all(data: bytes, changes: Sequence[Sequence[BytePatch]]) -> bytes:
    """Apply the patches of one change after another, on a single copy of the data."""
    if not changes:
        return data
    buffer = bytearray(data)
    for patches in changes:
        for offset, old, new in reversed(patches):
            buffer[offset : offset + len(old)] = new
    return bytes(buffer)


def invert_patches(patches: Sequence[BytePatch]) -> list[BytePatch]:
    inverse, shift = [], 0
    for offset, old, new in patches:
        inverse.append(BytePatch(offset + shift, new, old))
        shift += len(new) - len(old)
    return inverse


def _leave_unterminated(before: Document, patches: list[BytePatch]) -> None:
    """Join the patches that reach the end of the file into one that leaves no final newline."""
    codec, start, tail = before.codec, len(before.data), b""
    while patches and patches[-1].offset + len(patches[-1].old) == start:
        start, _, new = patches.pop()
        tail = new + tail
    if start == len(before.data) and before.unterminated:
        tail = before.closing_newline + tail
    elif not tail and (last := before.line_at(start) - 1) >= 0:
        # The line above becomes the last one. Nothing else patches it, or it would have been joined.
        start = before.offset(last)
        tail = before.slice(Span(last, last + 1))
    bare = tail.removesuffix(codec.crlf if tail.endswith(codec.crlf) else codec.lf)
    # A blank last line exists only through its newline.
    if bare and not bare.endswith(codec.lf):
        tail = bare
    patches.append(BytePatch(start, before.data[start:], tail))
