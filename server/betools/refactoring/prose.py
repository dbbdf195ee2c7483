"""Reads what stands around a word in a string, a comment, a document or a config file."""

import posixpath
import re
from typing import NamedTuple

from betools.refactoring.project import File, Project
from betools.structure.languages import is_never_checked

_REACH = 300
"""How many bytes before and after a word are looked at."""
_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*"
_QUALIFIERS = re.compile(rb"(?<![\w.])(?:%b(?:\.|::|#))+\Z" % _NAME)
_FILE_BEFORE = re.compile(rb"(?<![\w./@-])([\w./@-]+\.\w+)(?:::?|#)((?:%b(?:\.|::))*)\Z" % _NAME)
_OPEN_MARK = re.compile(rb"(?:`|\{@link(?:code|plain)? +|<code>)[~.!@]?(?:%b[.#])*\Z" % _NAME)
_CLOSE_MARK = re.compile(rb"(?:\.%b)*(?:\([^`\n]*\))?(?:`|\}|</code>)" % _NAME)
_FILE_SUFFIX = re.compile(rb"\.(?:md|rst|txt|html?|png|svg|json|ya?ml|toml|csv|pyi?|[cm]?[jt]sx?|sh)\b")
_LOCK_FILE = re.compile(r"(?:\.lock|-lock\.json|-lock\.yaml|npm-shrinkwrap\.json)\Z")
_DOCUMENT = re.compile(
    r"(?:\A|/)(?:AUTHORS|CHANGE[A-Z]*|COPYING|HISTORY|LICEN[CS]E|NEWS|NOTICE|README)\Z|\.rst\."
)
"""Documents whose suffix does not tell."""
_CONFIG_LANGUAGES = ("json", "yaml", "toml", "bash")


class FileReference(NamedTuple):
    """A file's path before a name, as in `shop/cart.py::Cart.add`."""

    path: str
    spelling: range
    names: tuple[str, ...]
    """Those between the path and the word."""


def before(text: bytes, start: int) -> bytes:
    """Give the part of the line before an offset."""
    return text[max(start - _REACH, 0) : start].rpartition(b"\n")[2]


def after(text: bytes, end: int) -> bytes:
    """Give the part of the line after an offset."""
    return text[end : end + _REACH].partition(b"\n")[0]


def qualifiers(text: bytes, start: int) -> list[str]:
    """Give the names that lead to a word, such as `Cart` in `Cart.add`."""
    found = _QUALIFIERS.search(before(text, start))
    return _names(found[0]) if found else []


def may_follow(owner: str, text: bytes, start: int) -> bool:
    """Tell whether a word may be a member of `owner`, also in a pattern such as `text\\.(load|save)`."""
    spelled = re.escape(owner.encode(errors="surrogateescape"))
    member = rb"(?<!\w)%b(?:::|#|(?:\\*\.|\[\.\])(?:[({](?:\?:)?(?:\w+[|,] ?)*)?)\Z" % spelled
    return bool(owner) and re.search(member, before(text, start)) is not None


def file_reference(project: Project, file: File, start: int) -> FileReference | None:
    """Read the path of one of the project's files before a word."""
    line = before(file.text, start)
    found = _FILE_BEFORE.search(line)
    path = found and file_named(project, file, found[1].decode())
    if not found or not path:
        return None
    offset = start - len(line)
    return FileReference(path, range(offset + found.start(1), offset + found.end(1)), (*_names(found[2]),))


def file_named(project: Project, file: File, spelling: str) -> str | None:
    """Find the file that a path means, from the folder of the file that holds it or from one above."""
    for folder in folders_above(file.path):
        if (path := posixpath.normpath(posixpath.join(folder, spelling))) in project.paths:
            return path
    return None


def folders_above(path: str) -> list[str]:
    """List the folders around a path, from its own to the project's root, which is ""."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]


def relative(path: str, folder: str, *, like: str) -> str:
    """Spell a path from a folder, with a leading `./` if the spelling `like` has a dot there."""
    spelling = posixpath.relpath(f"/{path}", f"/{folder}")
    return f"./{spelling}" if like.startswith(("./", "../")) and not spelling.startswith("../") else spelling


def split_suffixes(path: str) -> tuple[str, str]:
    """Split a path before all its suffixes, such as `.d.ts`."""
    folder, slash, name = path.rpartition("/")
    stem, dot, suffixes = name.partition(".")
    return folder + slash + stem, dot + suffixes


def is_in_code_marks(text: bytes, start: int, end: int) -> bool:
    """Tell whether a word is written as code, as in `load`, :func:`load` or {@link load}."""
    line = before(text, start)
    mark = _OPEN_MARK.search(line)
    if not mark or not _CLOSE_MARK.match(after(text, end)):
        return False
    # In "`a`load`b`" the marks around the word belong to its neighbours.
    return not mark[0].startswith(b"`") or len(re.findall(rb"`+", line)) % 2 == 1


def is_quoted(text: bytes, start: int, end: int) -> bool:
    """Tell whether a range is the whole of a string."""
    return text[start - 1 : start] == text[end : end + 1] and text[end : end + 1] in (b'"', b"'")


def is_in_file_name(text: bytes, start: int, end: int) -> bool:
    """Tell whether a word is part of a path or a URL, and so names something that is not renamed."""
    is_in_path = b"/" in (text[start - 1 : start], text[end : end + 1])
    return is_in_path or _FILE_SUFFIX.match(text, end) is not None or is_in_url(text, start)


def is_in_url(text: bytes, start: int) -> bool:
    return b"://" in re.split(rb"[\s\"'<>()]", before(text, start))[-1]


def is_in_hyphenated_name(text: bytes, start: int, end: int) -> bool:
    """Tell whether a word is only a part of a name such as `myst-parser`."""
    return bool(re.search(rb"\w-\Z", before(text, start)) or re.match(rb"-\w", after(text, end)))


def is_program(file: File) -> bool:
    """Tell whether a file is code, whose names have meanings of their own, and no document or config."""
    language = file.language
    if language is None:
        return False
    return language.name in ("vue", "svelte") or (
        language.family == "code" and language.name not in _CONFIG_LANGUAGES
    )


def is_document(file: File) -> bool:
    """Tell whether a file is only for people to read."""
    is_prose = is_never_checked(file.path) and not file.path.endswith((".cfg", ".ini"))
    return is_prose or _DOCUMENT.search(file.path) is not None


def is_lock_file(file: File) -> bool:
    """Tell whether a package manager wrote the file, whose names are then those of packages."""
    return _LOCK_FILE.search(file.path) is not None


def _names(chain: bytes) -> list[str]:
    return [name.decode(errors="replace") for name in re.findall(_NAME, chain)]
