"""Reads the tracked paths out of git's index, whose format is described in gitformat-index(5).

dulwich reads it too, but that part of it would add 1 MB to the archive, takes as long for 10,000 entries
as a whole search does, and passes over a split index.
"""

import struct
from collections.abc import Callable, Iterator
from functools import lru_cache

_HEADER = struct.Struct(">4sLL")
_EXTENSION = struct.Struct(">4sL")
_STAT_BYTES = 40
_EXTENDED_FLAG = 0x40
_WORD_BITS = 64


def tracked_paths(read: Callable[[str], bytes], hash_bytes: int) -> list[bytes]:
    """List the paths of an index in order. `read` gives the content of a file in the git folder.

    Raises `ValueError` if the index is damaged, or of a version that we do not know.
    """
    data = read("index")
    if not data:
        return []
    try:
        paths, link = _parse(data, hash_bytes)
        shared_id = link[:hash_bytes]
        if not any(shared_id):
            return paths
        # A split index holds only what has changed since a shared one was written.
        shared, _ = _parse(read(f"sharedindex.{shared_id.hex()}"), hash_bytes)
        deleted = set(_set_bits(link[hash_bytes:], len(shared)))
    except (struct.error, IndexError) as error:
        raise ValueError(error) from None
    kept = [path for position, path in enumerate(shared) if position not in deleted]
    # An entry that replaces a shared one has no name of its own.
    return sorted(kept + [path for path in paths if path])


@lru_cache(maxsize=4)
def _parse(data: bytes, hash_bytes: int) -> tuple[list[bytes], bytes]:
    """Return the paths, and the extension that links a split index to its shared one."""
    signature, version, count = _HEADER.unpack_from(data)
    if signature != b"DIRC" or version not in (2, 3, 4):
        raise ValueError(f"index version {version}")
    paths, path, position = [], b"", _HEADER.size
    for _ in range(count):
        flags = position + _STAT_BYTES + hash_bytes
        start = flags + (4 if data[flags] & _EXTENDED_FLAG else 2)
        if version == 4:
            # The entry says how much to drop from the end of the path before it, and what to add.
            dropped, start = _varint(data, start)
            end = data.index(0, start)
            path = path[: len(path) - dropped] + data[start:end]
            position = end + 1
        else:
            # One to eight NULs pad the entry to a multiple of eight bytes.
            end = data.index(0, start)
            path = data[start:end]
            position += (end - position + 8) // 8 * 8
        paths.append(path)
    while position + _EXTENSION.size <= len(data) - hash_bytes:
        name, size = _EXTENSION.unpack_from(data, position)
        position += _EXTENSION.size + size
        if name == b"link":
            return paths, data[position - size : position]
    return paths, b""


def _varint(data: bytes, position: int) -> tuple[int, int]:
    """Return a number in git's offset encoding, and the position after it."""
    value = data[position] & 0x7F
    while data[position] & 0x80:
        position += 1
        value = (value + 1) << 7 | data[position] & 0x7F
    return value, position + 1


def _set_bits(bitmap: bytes, size: int) -> Iterator[int]:
    """Yield the positions below `size` that are set in an EWAH bitmap.

    Each marker word stands for a run of equal words, and counts the literal words that follow it.
    """
    if not bitmap:
        return
    _, word_count = struct.unpack_from(">LL", bitmap)
    words = struct.unpack_from(f">{word_count}Q", bitmap, 8)
    index = position = 0
    while index < word_count:
        marker = words[index]
        run_bits, literal_count = (marker >> 1 & 0xFFFFFFFF) * _WORD_BITS, marker >> 33
        if marker & 1:
            yield from range(position, min(position + run_bits, size))
        position += run_bits
        for word in words[index + 1 : index + 1 + literal_count]:
            yield from (position + bit for bit in range(_WORD_BITS) if word >> bit & 1)
            position += _WORD_BITS
        index += 1 + literal_count
