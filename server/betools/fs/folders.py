"""Everything that a folder holds, with no regard to ignore rules."""

from collections import deque
from collections.abc import Iterator

from betools.fs.base import FileSystem, Kind
from betools.fs.repositories import join


def everything_under(fs: FileSystem, top: str, *, strict: bool = True) -> Iterator[tuple[str, Kind]]:
    """Give each path under a folder, level by level, following no link.

    Unless `strict`, a folder that cannot be listed counts as empty.
    """
    waiting = deque([top])
    while waiting:
        folder = waiting.popleft()
        try:
            entries = fs.list_folder(folder)
        except OSError:
            if strict:
                raise
            continue
        for name in sorted(entries):
            path = join(folder, name)
            yield path, entries[name]
            if entries[name] == "folder":
                waiting.append(path)
