"""The files that a `path` argument means: one file, or those of a folder or a glob."""

import errno
import os
from collections.abc import Iterator

from betools.errors import EditError, InvalidError, TooLargeError, os_errors
from betools.fs.repositories import join
from betools.locate.addresses import Address, Addresses
from betools.messages import say
from betools.search.globs import Glob, is_glob
from betools.search.pattern import Pattern
from betools.search.replacing import plain_text
from betools.search.walk import walk
from betools.session.files import FileName, as_text
from betools.text.codec import codec_for, wide_encoding_of
from betools.text.document import Document

_NAMES_SHOWN = 10
_PEEK_BYTES = 8000
_UTF8 = codec_for("utf-8-sig", b"")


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
        self._text_suffixes: set[str] = set()
        self._seeks_non_ascii = pattern is not None and not pattern.text.isascii()
        is_plain = pattern and not (
            encoding or self._seeks_non_ascii or pattern.is_regex or pattern.spans_lines
        )
        self._in_raw_bytes = pattern if is_plain else None
        """A pattern that a UTF-8 file's bytes must hold as they are, so that most files need no more."""
        self._base = self._fs.resolve(os.curdir)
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

    def __iter__(self) -> Iterator[tuple[FileName, bytes]]:
        """The one file, or the text files that hold a match, each with its text as patterns see it.

        No lock is taken. Raises `TooLargeError` at the limit of a walk or of the pattern.
        """
        if self.address:
            file = self.address.file
            document = self._session.open(file, self._encoding).document
            if self._seeks_non_ascii and not document.decodes:
                self._unsearched[file.name] = say("search.undecodable", encoding=document.codec.name)
            yield file, text_of(document)
            return
        with os_errors(self.name):
            for path in walk(self._fs, self._folder.path, self._base, self._glob, self._pass_over):
                self._has_files = True
                try:
                    text = None if self._starts_as_binary(path) else self._text_in(path, self._fs.read(path))
                except (OSError, EditError) as error:
                    self._pass_over(path, error)
                    continue
                if text is not None and (self._pattern is None or self._pattern.occurs_in(text)):
                    yield FileName(self._name_of(path), path), text

    def open(self, file: FileName) -> Document | None:
        """As it is now. None if a file of a walk has gone, or is no longer text."""
        if self.address:
            return self._session.open(file, self._encoding).document
        try:
            document = self._session.files.read(file)
            encoding = self._encoding or wide_encoding_of(document.data)
            return as_text(document, file.name, encoding) if document.exists else None
        except EditError as error:
            self._pass_over(file.path, error)
            return None

    def report(self) -> None:
        if self._unsearched:
            names = [f"{name} ({reason})" for name, reason in self._unsearched.items()]
            self._session.warn(say("search.unsearched", count=len(names), files=listed(names)))
        elif not self.address and not self._has_files:
            self._session.warn(say("search.no_files", path=self.name))

    def _starts_as_binary(self, path: str) -> bool:
        """Spares reading a film whole. A suffix that has once been text is not peeked at again."""
        suffix = path.rpartition(".")[2]
        if self._encoding or suffix in self._text_suffixes:
            return False
        start = self._fs.peek(path, _PEEK_BYTES)
        if b"\0" not in start:
            self._text_suffixes.add(suffix)
        return b"\0" in start and not wide_encoding_of(start)

    def _text_in(self, path: str, data: bytes) -> bytes | None:
        """None for a binary file. Most files are passed over, so this makes no `Document`."""
        if self._in_raw_bytes and not self._in_raw_bytes.occurs_in(data) and not wide_encoding_of(data):
            return None
        pattern = self._pattern
        codec = codec_for(self._encoding, data) if self._encoding else _UTF8
        if not codec.is_wide and (wide := wide_encoding_of(data)):
            document = Document(data, codec_for(wide, data))
            if not document.decodes:
                return None
            if pattern is None:
                return b""
            if pattern.occurs_in(text_of(document)):
                self._unsearched[self._name_of(path)] = say("search.wide", encoding=wide)
            return None
        if not codec.is_wide and b"\0" in data:
            return None
        if self._seeks_non_ascii and not data.isascii() and not codec.decodes(data):
            self._unsearched[self._name_of(path)] = say("search.undecodable", encoding=codec.name)
        return plain_text(data.removeprefix(codec.bom), codec)

    def _pass_over(self, path: str, error: OSError | EditError) -> None:
        if not isinstance(error, FileNotFoundError):
            self._unsearched[self._name_of(path)] = _reason(error)

    def _name_of(self, path: str) -> str:
        """A name that the other tools take for this path."""
        name = path if self._session.doubts_base else path.removeprefix(join(self._base, ""))
        if name == path:
            return path
        name = name.replace(os.sep, "/")
        return f"./{name}" if name.startswith("~/") else name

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


def text_of(document: Document) -> bytes:
    return plain_text(document.data.removeprefix(document.codec.bom), document.codec)


def _reason(error: OSError | EditError) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return say("search.too_large") if isinstance(error, TooLargeError) else error.message
