"""The file names in a diff's headers."""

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
    """From a `---` or `+++` line. None stands for no file."""
    name = unquoted(_TIME.sub("", line[4:]).strip())
    return None if name in ("/dev/null", "a/dev/null", "b/dev/null") else name


def git_name(line: str) -> str:
    """From a `diff --git` line that has the same name twice, which may hold spaces; else empty."""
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
    """What a `---` and `+++` pair means without git's other headers."""
    if old is None or new is None or old == new:
        name = old or new or ""
        # Alone, `a/x` may be a file in a folder named a.
        if _PREFIX.match(name) and (name[0] in "ab" or exists(name[2:])) and not (old and exists(name)):
            name = name[2:]
        return old and name, new and name
    if _PREFIX.match(old) and _PREFIX.match(new) and old[0] != new[0]:
        old, new = old[2:], new[2:]
        if not exists(new):
            return old, new
    # As from `diff -u x.orig x`, `diff -u x x.new` or `diff -ru before after`.
    candidates = [old, new] if new.startswith(old) else [new, old]
    if (inner := old.partition("/")[2]) == new.partition("/")[2] != "":
        candidates = [inner, old, new]
    name = next(filter(exists, candidates), candidates[0])
    return name, name
