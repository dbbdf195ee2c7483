"""Reads the file names in a diff's headers."""

import codecs
import re
import sys
from collections.abc import Callable

_QUOTED = r'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*+"'
_TIME = re.compile(r"\t.*| +[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}.*")
_PREFIX = re.compile(r"[abciow12]/")
"""Git's usual two, and those of diff.mnemonicPrefix."""


def unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    name = codecs.escape_decode(text[1:-1].encode(errors="surrogateescape"))[0]
    # On Windows, os.fsdecode raises for bytes that are not UTF-8.
    return name.decode(sys.getfilesystemencoding(), "surrogateescape")


def header_name(line: str) -> str | None:
    """Read the name in a `---` or `+++` line. None stands for no file."""
    name = unquoted(_TIME.sub("", line[4:]).strip())
    if line.endswith("\t(nonexistent)"):
        # This is how svn spells it.
        return None
    return None if name in ("/dev/null", "a/dev/null", "b/dev/null") else name


def git_name(line: str) -> str:
    """Read the name that a `diff --git` line has twice, which may hold spaces. Empty if the two differ."""
    both = line.removeprefix("diff --git ")
    if quoted := re.fullmatch(f"({_QUOTED}) ({_QUOTED})", both):
        halves = [(unquoted(quoted[1]), unquoted(quoted[2]))]
    else:
        middle = len(both) // 2
        first, _, rest = both.partition(" ")
        halves = [(both[:middle], both[middle + 1 :]), (first, rest)]
    for old, new in halves:
        if old == new:
            return old
        if old.partition("/")[2] == new.partition("/")[2] != "":
            return old.partition("/")[2]
    return ""


def plain_names(
    old: str | None, new: str | None, exists: Callable[[str], bool]
) -> tuple[str | None, str | None]:
    """Settle which file a `---` and `+++` pair means. Without git's other headers it never means a rename.

    The two names come back different only if they leave that in doubt.
    """
    if old is None or new is None or old == new:
        name = old or new or ""
        # Alone, `a/x` may be a file in a folder named a.
        if _PREFIX.match(name) and (name[0] in "ab" or exists(name[2:])) and not (old and exists(name)):
            name = name[2:]
        return old and name, new and name
    if _PREFIX.match(old) and _PREFIX.match(new) and old[0] != new[0]:
        old, new = old[2:], new[2:]
        if not exists(new) and not new.startswith(old) and not old.startswith(new):
            return old, new
    # As from `diff -u x.orig x`, `diff -u x x.new` or `diff -ru before after`.
    candidates = [old, new] if new.startswith(old) else [new, old]
    if (inner := old.partition("/")[2]) == new.partition("/")[2] != "":
        candidates = [inner, old, new]
    name = next(filter(exists, candidates), candidates[0])
    return name, name
