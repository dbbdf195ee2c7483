"""The globs that a caller gives: one that chooses files, and one that leaves some out."""

import math
import os
import re
from collections.abc import Callable

from betools.errors import InvalidError
from betools.limits import GLOB_ALTERNATIVES
from betools.messages import say
from betools.search.wildcards import Wildcards

_WILD = re.compile(r"[*?]|\[.+\]|\{.*,.*\}")
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")


def is_glob(text: str) -> bool:
    return bool(_WILD.search(text))


class Glob:
    """The folder where a walk starts, and which files under it are meant.

    `*.py` has no slash, so it means that name at any depth, as it does to git and ripgrep.
    """

    def __init__(self, text: str, is_folder: Callable[[str], bool]) -> None:
        parts = text.replace(os.sep, "/").split("/")
        fixed = 0
        # A folder may really be named `[id]`.
        while fixed < len(parts) - 1 and (
            not is_glob(parts[fixed]) or is_folder("/".join(parts[: fixed + 1]))
        ):
            if parts[fixed].count("{") > parts[fixed].count("}"):
                break
            fixed += 1
        self.folder = "".join(part + "/" for part in parts[:fixed]) or "."
        lines = []
        for choice in alternatives("/".join(parts[fixed:]), text):
            line = "/" + choice if fixed or "/" in choice else "/**/" + choice
            lines.append(line + "**" if line.endswith("/") else line)
            if not is_glob(line.rpartition("/")[2]):
                # In `packages/*/src`, the last name may be a folder's.
                lines.append(line + "/**")
        self._wildcards = Wildcards(map(os.fsencode, lines), by_bytes=False)
        self._depth = max(math.inf if "**" in line else line.count("/") for line in lines)

    def admits(self, path: str, is_folder: bool) -> bool:
        """Tell whether a file matches, or a folder may hold one that does. The path starts at `folder`."""
        if is_folder:
            return path.count("/") + 1 < self._depth
        return bool(self._wildcards.verdict(path, False))


class Exclusion:
    """A glob of files and folders to leave out, which means what a line of .gitignore does.

    Its path may start at the folder that is walked, at the base folder, or at the root.
    """

    def __init__(self, text: str, folder_names: list[str]) -> None:
        """`folder_names` holds the other spellings of the walked folder, each with a slash at its end."""
        self._prefixes = ["", *folder_names]
        # ripgrep's users write `!tests`, and a list with commas is a common guess.
        choices = alternatives(text.replace(os.sep, "/"), text)
        globs = {part.strip().removeprefix("!") for each in choices for part in (each, *each.split(","))}
        # A folder may really be named `[id]`.
        globs |= {glob.replace("[", r"\[").replace("]", r"\]") for glob in globs}
        lines = [_as_ignore_line(glob) for glob in globs if glob]
        self._wildcards = Wildcards(map(os.fsencode, lines), by_bytes=False)

    def matches(self, path: str, is_folder: bool) -> bool:
        """Tell whether to leave out an entry. Its path starts at the folder that is walked."""
        return any(self._wildcards.verdict(prefix + path, is_folder) for prefix in self._prefixes)


def _as_ignore_line(glob: str) -> str:
    if glob.startswith("./"):
        return glob[1:]
    # A leading `#` or `!` would mean something else in a line of its own.
    return glob if "/" in glob.rstrip("/") and glob[0] not in "#!" else "**/" + glob


def alternatives(pattern: str, text: str) -> list[str]:
    """Expand the braces in a pattern. `text` is the glob as it was typed, for the message."""
    done, pending = [], [pattern]
    while pending:
        if found := _BRACES.search(each := pending.pop()):
            pending += [
                each[: found.start()] + choice + each[found.end() :] for choice in found[1].split(",")
            ]
        else:
            done.append(each)
        if len(done) + len(pending) > GLOB_ALTERNATIVES:
            raise InvalidError(say("search.glob_too_wide", glob=text, limit=GLOB_ALTERNATIVES))
    return done
