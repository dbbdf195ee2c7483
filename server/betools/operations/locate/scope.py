"""The files that a `path` argument means: one file, or those of a folder or a glob."""

import errno
import os
from collections.abc import Iterator
from typing import NamedTuple

from betools.errors import EditError, InvalidError, TooLargeError, os_errors
from betools.messages import say
from betools.operations.files import FileName, document_of, in_encoding, is_binary
from betools.operations.locate.addresses import Address, Addresses
from betools.search.globs import Glob, is_glob
from betools.search.ignoring import join
from betools.search.pattern import Pattern
from betools.search.replacing import plain_text
from betools.search.walk import walk
from betools.text.codec import codec_for, wide_encoding_of
from betools.text.document import Document

_NAMES_SHOWN = 10


class Searchable(NamedTuple):
    file: FileName
    document: Document
    text: bytes
    """As patterns see it."""


class Scope:
    """Keeps count of what it could not search, for `report`."""

    def __init__(
        self, addresses: Addresses, path: str, encoding: str | None, pattern: Pattern | None
    ) -> None:
        self._session = addresses.session
        self._fs, self._encoding, self._pattern = self._session.fs, encoding, pattern
        self._unsearched: dict[str, str] = {}
        self._glob: Glob | None = None
        self._has_files = False
        codec_for(encoding, b"")
        self.name = name = addresses.plain_name(path)
        self.address: Address | None = None
        """Where the path is one file."""
        if not self._is_folder(name):
            address = addresses.parse(name.rstrip("/"))
            if self._fs.exists(address.file.path) or not is_glob(name):
                self.address = address
                return
            self._glob = Glob(name, self._is_folder)
            name = self._glob.folder
        self._folder = addresses.whole(os.path.join(name, os.curdir))._replace(name=name)
        if not self._is_folder(name):
            raise self._session.files.missing(self._folder)

    def __iter__(self) -> Iterator[Searchable]:
        """The text files in path order, read with no lock. Raises `TooLargeError` at the limit of a walk."""
        if self.address:
            found = self.open(self.address.file)
            yield from [found] if found else []
            return
        base = self._fs.resolve(os.curdir)
        prefix = "" if self._session.doubts_base else join(base, "")

        def on_error(path: str, error: OSError) -> None:
            self._unsearched[_name_of(path, prefix) + "/"] = error.strerror or str(error)

        with os_errors(self.name):
            for path in walk(self._fs, self._folder.path, base, self._glob, on_error):
                self._has_files = True
                if found := self.open(FileName(_name_of(path, prefix), path)):
                    yield found

    def open(self, file: FileName) -> Searchable | None:
        """A walk passes over a file that would be an error if it were named."""
        if self.address:
            document = self._session.open(file, self._encoding).document
        else:
            try:
                document = self._text_of(file, self._fs.read(file.path))
            except FileNotFoundError:
                return None
            except (OSError, EditError) as error:
                self._unsearched[file.name] = _reason(error)
                return None
            if not document.exists:
                return None
        if self._pattern and not self._pattern.text.isascii() and not document.decodes:
            self._unsearched[file.name] = say("search.undecodable", encoding=document.codec.name)
        return Searchable(
            file, document, plain_text(document.data[len(document.codec.bom) :], document.codec)
        )

    def report(self) -> None:
        if self._unsearched:
            names = [f"{name} ({reason})" for name, reason in self._unsearched.items()]
            self._session.warn(say("search.unsearched", count=len(names), files=listed(names)))
        elif not self.address and not self._has_files:
            self._session.warn(say("search.no_files", path=self.name))

    def _text_of(self, file: FileName, data: bytes) -> Document:
        """A binary file counts as missing."""
        document = Document(data, codec_for(self._encoding, data))
        if not is_binary(document):
            return document
        if wide := wide_encoding_of(data):
            document = in_encoding(document, wide)
            if self._pattern is None:
                return document
            if document.decodes and self._pattern.occurs_in(plain_text(data, document.codec)):
                self._unsearched[file.name] = say("search.wide", encoding=wide)
        return document_of(None)

    def _is_folder(self, name: str) -> bool:
        with os_errors(name):
            path = self._fs.resolve(name)
            try:
                self._fs.list_folder(path)
            except OSError as error:
                if error.errno == errno.ENOTSUP and (name == os.curdir or name.endswith("/")):
                    raise InvalidError(say("search.no_folders", reason=error.strerror)) from None
                if isinstance(error, PermissionError):
                    raise
                return False
        return True


def listed(names: list[str]) -> str:
    return ", ".join([*names[:_NAMES_SHOWN], "…"] if len(names) > _NAMES_SHOWN else names)


def _name_of(path: str, prefix: str) -> str:
    """A name that the other tools take for this path."""
    name = path.removeprefix(prefix)
    if name == path:
        return path
    name = name.replace(os.sep, "/")
    return f"./{name}" if name.startswith("~/") else name


def _reason(error: OSError | EditError) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return say("search.too_large") if isinstance(error, TooLargeError) else error.message
