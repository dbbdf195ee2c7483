"""Parses the ways of naming a file and lines in it, such as `a.py:3-9` and `a.py::load`."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from betools.errors import EditError, InvalidError, OutsideRootError, PermissionDeniedError, os_errors
from betools.messages import say
from betools.requests import Target
from betools.session.files import FileName
from betools.session.session import Session

_NUMBERS = r"([0-9]{1,18})(?:-([0-9]{1,18}))?"
_SUFFIX = re.compile(rf"(.+):(?:{_NUMBERS}|(ALL))", re.DOTALL)
_RANGE = r"(?:-[0-9]{1,18}|[0-9]{1,18}(?:-[0-9]{1,18})?)"
_RANGES = re.compile(rf"(.+):({_RANGE}(?:, ?{_RANGE})*)", re.DOTALL)
_WILDCARD = re.compile(r"[*?]|\{.*,.*\}")
"""Brackets alone do not make a glob here, since `[id].tsx` is far more often a file that is missing."""
MOST_RANGES = 100
_NEAR_MISS = re.compile(r"(.+?)(?::|#L)(?:[-0-9,:+ L]{0,40}|all)", re.DOTALL)
_LOOKS_LIKE_A_PLACE = re.compile(r"\.[^/\\]*$|[/*]$")
_URI = re.compile(r"file:(?://(?:localhost(?=/))?|(?=/))(?:/(?=[A-Za-z](?::|%3A)[/\\]))?", re.IGNORECASE)

Numbers = tuple[int, int]
"""The first and the last line of a range, counted from 1, as the caller typed them."""


class Sought(Target, frozen=True):
    """A target, with what the rest of its call says about the lines that it means."""

    is_address: bool = False
    """It was typed as `path::name`, where a whole name wins over the end of a longer one."""
    text: str = ""
    """An edit's `old`, or else its content. Unless that has a doc comment, the target's own is left alone."""
    first_line: int | None = None
    """The first number of a range that was given as well, which says whether the doc comment is meant."""


class Address(NamedTuple):
    file: FileName
    numbers: Numbers | None = None
    whole: bool = False
    target: Sought | None = None
    """This is never of kind "line", since such a target becomes `numbers`."""
    is_range: bool = False
    """Whether it was typed as `:A-B`. A destination `:3-3` replaces line 3, while `:3` inserts after it."""

    @property
    def names_lines(self) -> bool:
        return bool(self.numbers or self.whole or self.target)

    def with_numbers(self, numbers: Numbers) -> "Address":
        if numbers[1] < numbers[0]:
            raise InvalidError(say("address.backwards", start=numbers[0], end=numbers[1]))
        if self.whole or self.numbers not in (None, numbers):
            first = "ALL" if self.numbers is None else spell(self.numbers)
            raise InvalidError(say("address.disagree", first=first, second=spell(numbers)))
        return self._replace(numbers=numbers)

    def with_target(self, target: Target | None) -> "Address":
        if target is None:
            return self
        value = str(target.value).strip()
        if target.kind == "line" and (found := re.fullmatch(_NUMBERS, value)):
            return self.with_numbers((int(found[1]), int(found[2] or found[1])))
        if target.kind == "line" or not value:
            raise InvalidError(say("address.bad_target", kind=target.kind, value=value))
        if self.target and (
            self.target.kind != target.kind or not f".{self.target.value}".endswith(f".{value}")
        ):
            raise InvalidError(say("address.disagree", first=self.target.value, second=value))
        return self._replace(target=self.target or Sought(target.kind, value))

    def for_edit(self, content: str, old: str | None) -> "Address":
        """Tell the target what an edit puts in its place, which decides whether its doc comment goes too."""
        if self.target is None:
            return self
        first_line = self.numbers[0] if self.numbers else None
        return self._replace(target=replace(self.target, text=old or content, first_line=first_line))


class Addresses:
    """Parses the addresses of one call, asking the file system about each name once."""

    def __init__(self, session: Session) -> None:
        self.session, self._fs = session, session.fs
        self._files: dict[str, FileName] = {}

    def parse(self, text: str) -> Address:
        text = self.plain_name(text)
        place, name = self.split_name(text)
        if name is None:
            return self._parse_plain(text)
        if not place:
            raise InvalidError(say("address.name_without_file", name=name))
        return Address(self._noted(self._file(place)), target=Sought("function", name, is_address=True))

    def parse_ranges(self, text: str) -> tuple[Address, list[Numbers]]:
        """Parse the address of a read, which may also end in several ranges or in `:-N`, and give those."""
        found = _RANGES.fullmatch(text)
        is_plain = not found or _SUFFIX.fullmatch(text) or self.split_name(text)[1]
        if not found or is_plain or self._is_there(found[1], text):
            return self.parse(text), []
        return Address(self._noted(self._file(found[1]))), ranges_in(found[2], found[1])

    def is_many(self, name: str) -> bool:
        """Tell whether a name is meant as a folder, or as a glob that no file is named after."""
        if name.endswith("/") or self._is_folder(name):
            return True
        if not _WILDCARD.search(name) or self.split_name(name)[1]:
            return False
        numbered = _RANGES.fullmatch(name) or _SUFFIX.fullmatch(name)
        return not numbered and not self._is_there(name, name)

    def split_name(self, text: str) -> tuple[str, str | None]:
        """Split `place::name`, whose place may be empty. The name is None for any other text.

        A file or folder that really has `::` in its name wins. So does a new name such as `File::Spec.3`,
        whose first part neither exists nor looks like a file, and one such as `./a.py::x` with no `a.py`.
        """
        place, separator, name = text.partition("::")
        if not separator:
            return text, None
        numbered = _SUFFIX.fullmatch(text)
        entry = f"{place}::{name.partition('/')[0]}"
        if any(self._is_there(place, each) for each in (entry, numbered[1] if numbered else entry)):
            return text, None
        is_insisted_on = place.startswith(("./", f".{os.sep}")) and not _WILDCARD.search(place)
        looks_like_a_place = not place or (_LOOKS_LIKE_A_PLACE.search(place) and not is_insisted_on)
        if "/./" in place or not (
            looks_like_a_place or self._is_there(place, place) or self._is_folder(place)
        ):
            return text, None
        if not name.strip():
            raise InvalidError(say("address.malformed", text=text, file=place or "path"))
        return place, name.strip()

    def entry(self, text: str) -> FileName:
        """Resolve the name of a whole file. If that is a symlink, the link itself is meant."""
        file = self.whole(text, follows_link=False)
        found = _SUFFIX.fullmatch(file.name)
        place = found[1] if found else self.split_name(file.name)[0]
        if place != file.name and not self._fs.exists(file.path):
            raise InvalidError(say("address.whole_only", text=file.name, file=place))
        return file

    def whole(self, text: str, *, follows_link: bool = True) -> FileName:
        """Resolve a name in which a suffix such as `:12` is not a range."""
        name = self.plain_name(text)
        if name.endswith("/"):
            raise InvalidError(say("file.is_folder", file=name))
        with os_errors(name):
            path = self._fs.resolve(name) if follows_link else self._fs.resolve_entry(name)
        return self._noted(FileName(name, path, may_be_link=not follows_link))

    def plain_name(self, text: str) -> str:
        """Give the name as typed, or the path of a `file://` URI. An empty name or a NUL is refused."""
        name = text if "\0" in text else path_of_uri(text, self._exists)
        if not name or "\0" in name:
            raise InvalidError(say("file.bad_name", file=text))
        return name

    def _exists(self, text: str) -> bool:
        found = _SUFFIX.fullmatch(text)
        with suppress(EditError, OSError):
            names = (text, found[1]) if found else (text,)
            return any(self._fs.exists(self._fs.resolve(name)) for name in names)
        return False

    def _parse_plain(self, text: str) -> Address:
        found = _SUFFIX.fullmatch(text)
        if not found or self._fs.exists(self._beside(found[1], text)):
            return Address(self._noted(self._file(text)))
        if (inner := _SUFFIX.fullmatch(found[1])) and not self._is_there(inner[1], found[1]):
            # This refuses a compiler's `a.py:3:5` under its whole name.
            self._file(text)
        address = Address(self._noted(self._file(found[1])), whole=bool(found[4]), is_range=bool(found[3]))
        return address.with_numbers((int(found[2]), int(found[3] or found[2]))) if found[2] else address

    def _noted(self, file: FileName) -> FileName:
        if self.session.doubts_base and not os.path.isabs(file.name) and not file.name.startswith("~/"):
            name = file.name.removesuffix(f"{os.sep}.")
            self.session.warn(say("file.relative", file=name, path=file.path))
        return file

    def _is_folder(self, name: str) -> bool:
        with suppress(EditError, OSError):
            path = self._fs.resolve(name)
            # A private folder is a folder too. The walk refuses it, and names the rule.
            with suppress(PermissionDeniedError):
                self._fs.list_folder(path)
            return True
        return False

    def _is_there(self, name: str, text: str) -> bool:
        """Tell whether `text`, which is `name` with a suffix, names a file or a folder."""
        with suppress(EditError, OSError):
            return self._fs.exists(self._beside(name, text))
        return False

    def _beside(self, name: str, text: str) -> str:
        """Make the path that the text would have if its suffix were part of the file's name."""
        folder = name.removesuffix(os.path.basename(name))
        try:
            return self._file(f"{folder}.").path.rstrip("/") + "/" + text[len(folder) :]
        except OutsideRootError:
            # A root may be a single file, whose folder is out of reach.
            return self._file(name).path + text[len(name) :]

    def _file(self, name: str) -> FileName:
        if name not in self._files:
            if name.endswith("/"):
                raise InvalidError(say("file.is_folder", file=name))
            with os_errors(name):
                path = self._fs.resolve(name)
            # Or `write` would take a mistyped range for the name of a new file.
            near = _NEAR_MISS.fullmatch(name)
            if near and not self._fs.exists(path) and self._fs.exists(self._file(near[1]).path):
                ranges = _RANGES.fullmatch(name)
                is_for_read = ranges and ranges[1] == near[1] and not _SUFFIX.fullmatch(name)
                key = "address.only_read" if is_for_read else "address.malformed"
                raise InvalidError(say(key, text=name, file=near[1]))
            self._files[name] = FileName(name, path)
        return self._files[name]


def path_of_uri(text: str, exists: Callable[[str], bool]) -> str:
    """Turn a `file://` URI, percent-encoded or not, into a path. Other text is returned as it is."""
    found = _URI.match(text)
    if not found or exists(text):
        return text
    name = text[found.end() :]
    if "%" not in name or exists(name):
        return name
    from urllib.parse import unquote

    return unquote(name, errors="surrogateescape")


def ranges_in(text: str, name: str) -> list[Numbers]:
    """Parse `1-30,505,-15`. The last N lines are given as (-N, -1)."""
    parts = text.split(",")
    if not _RANGES.fullmatch(f"{name}:{text}") or any(re.fullmatch(" ?-0+", part) for part in parts):
        raise InvalidError(say("address.malformed", text=f"{name}:{text}", file=name))
    if len(parts) > MOST_RANGES:
        raise InvalidError(say("read.too_many", count=len(parts), limit=MOST_RANGES))
    ranges = []
    for part in parts:
        first, _, last = part.strip().partition("-")
        ranges.append((int(first), int(last or first)) if first else (-int(last), -1))
        if ranges[-1][1] < ranges[-1][0]:
            raise InvalidError(say("address.backwards", start=first, end=last))
    return ranges


def spell(numbers: Numbers) -> str:
    return str(numbers[0]) if numbers[0] == numbers[1] else f"{numbers[0]}-{numbers[1]}"
