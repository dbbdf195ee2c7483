"""File names that are probably not what their author meant."""

import os
import re
import sys
from contextlib import suppress

from betools.fs.base import FileSystem
from betools.messages import say

_VARIABLE = re.compile(
    r"(?:\$(?:env:)?([A-Za-z_]\w*)|\$[{(]([A-Za-z_]\w*)[})]|%([A-Za-z_]\w*)%|.*/\$\{?([A-Z_]{2,})\}?)[/\\]+"
)
"""Further down a path only capitals count, since web frameworks have folders such as `routes/$id`."""
_DEEPEST = 200
"""Look-alikes are sought by recursion, a folder at a time."""
_URL = re.compile(r"[A-Za-z]{2,}://")
_OTHER_DRIVE = re.compile(
    r"/(?:(?:mnt/|cygdrive/)?[A-Za-z]|home|Users)/" if sys.platform == "win32" else r"[A-Za-z]:[/\\]|\\\\"
)


def slip_in(name: str, base: str) -> str:
    """Say in a sentence what the name of a missing file probably means. Return nothing if it looks sound."""
    if name.startswith(("./", f".{os.sep}")) or "/./" in name:
        return ""
    trimmed = "/".join(part.strip() for part in name.split("/"))
    if trimmed != name:
        return say("slip.space", name=name, meant=trimmed)
    if found := _VARIABLE.match(name):
        variable = found[found.lastindex or 0]
        folder = base if variable in ("PWD", "pwd", "workspaceFolder") else found[0].rpartition("$")[0]
        if variable in ("HOME", "USERPROFILE"):
            folder = os.path.expanduser("~")
        meant = os.path.join(folder, name[found.end() :]) if folder else name[found.end() :]
        return say("slip.variable", name=name, meant=meant.replace("\\", os.sep))
    if _URL.match(name):
        return say("slip.url", name=name, base=base)
    if _OTHER_DRIVE.match(name):
        return say("slip.drive", name=name, base=base)
    if "\\" in name and sys.platform != "win32":
        return say("slip.backslash", name=name, meant=name.replace("\\", "/"))
    return ""


def insisting(name: str) -> str:
    """Spell a name so that it is taken as it is, without being questioned as a slip."""
    if not os.path.isabs(name) and not name.startswith("~/"):
        return f"./{name}"
    return "/./".join(os.path.split(name))


class LookAlikes:
    """Finds the file that a missing one's name resembles, listing each folder once."""

    def __init__(self, fs: FileSystem) -> None:
        self._fs = fs
        self._folders: dict[str, dict[str, str]] = {}

    def of(self, name: str, path: str) -> str | None:
        """Name the look-alike of a missing file, in the style of `name` where that is possible."""
        real = self._respelled(path) if path.count("/") + path.count("\\") < _DEEPEST else None
        if real is None or real == path:
            return None
        if os.path.dirname(real) == os.path.dirname(path):
            return name.removesuffix(os.path.basename(name)) + os.path.basename(real)
        return real

    def _respelled(self, path: str) -> str | None:
        """Respell the first missing part of a path, which may be a folder, as the disk has it."""
        folder, last = os.path.split(path)
        if not last or self._fs.exists(path):
            return path
        parent = folder if self._entries(folder) else self._respelled(folder)
        if parent is None:
            return None
        twin = self._entries(parent).get(_key(last))
        if twin is None and parent == folder:
            return None
        return parent.rstrip("/\\") + path[len(folder.rstrip("/\\"))] + (twin or last)

    def _entries(self, folder: str) -> dict[str, str]:
        if folder not in self._folders:
            self._folders[folder] = {}
            with suppress(OSError):
                self._folders[folder] = {_key(each): each for each in self._fs.list_folder(folder)}
        return self._folders[folder]


def _key(name: str) -> str:
    from betools.text.likeness import looks

    return looks(name).casefold().strip("'\"")
