"""Opening a file as text, and keeping its line index between calls."""

import codecs
import os
import re
from typing import TYPE_CHECKING, NamedTuple

from betools.errors import BinaryFileError, NotFoundError, os_errors
from betools.fs.base import FileSystem
from betools.limits import MIB
from betools.messages import say
from betools.session.privacy import Privacy
from betools.structure.languages import language_of
from betools.text.codec import RAW, codec_for
from betools.text.document import Document

if TYPE_CHECKING:
    from betools.session.namesakes import Namesakes

_CACHED_FILES = 16
_CACHED_BYTES = 4 * MIB
"""The newest file aside."""
_WITH_A_NAME = re.compile(r"[^:#]+((?:::?|#)(.+))")


class FileName(NamedTuple):
    name: str
    """As the caller typed it, for messages."""
    path: str
    may_be_link: bool = False
    """Whether the path was resolved without following a symlink at its end."""


class Source(NamedTuple):
    path: str
    document: Document

    @property
    def key(self) -> str:
        """The name under which the state keeps this document's versions and views."""
        return self.path + self.document.form

    @property
    def syntax_name(self) -> str:
        """A name that tells the language of `document.utf8`."""
        return self.path + self.document.language_suffix


class Files:
    def __init__(self, fs: FileSystem) -> None:
        self._fs = fs
        self._recent: dict[str, Document] = {}
        self._privacy: Privacy | None = None
        self._namesakes: Namesakes | None = None

    def start_call(self, privacy: Privacy) -> None:
        """Forget which files the project had during the last call."""
        self._privacy, self._namesakes = privacy, None

    def open(self, file: FileName, encoding: str | None) -> Source:
        document = self.read(file)
        if not document.exists:
            raise self.missing(file)
        source = Source(file.path, as_text(document, file.name, encoding))
        self.remember(source)
        return source

    def read(self, file: FileName) -> Document:
        """Any bytes, or none. Always reads the file: neither its size nor its times prove it unchanged."""
        known = self._recent.get(file.path)
        with os_errors(file.name):
            if known and self._fs.holds(file.path, known.data):
                return known
            try:
                return document_of(self._fs.read(file.path))
            except FileNotFoundError:
                return document_of(None)

    def remember(self, source: Source) -> None:
        recent = self._recent
        recent.pop(source.path, None)
        room = _CACHED_BYTES - len(source.document.stored.data)
        while recent and (
            len(recent) >= _CACHED_FILES or sum(len(each.data) for each in recent.values()) > room
        ):
            del recent[next(iter(recent))]
        recent[source.path] = source.document.stored

    def missing(self, file: FileName) -> NotFoundError:
        from betools.session.file_names import LookAlikes, slip_in

        twin = LookAlikes(self._fs).of(file.name, file.path)
        named = _WITH_A_NAME.fullmatch(os.path.basename(file.path))
        place = file.path.removesuffix(named[1]) if named else file.path
        if twin and self._fs.exists(self._fs.resolve(twin)):
            advice = say("file.look_alike", twin=twin)
        elif named and self._fs.exists(place):
            advice = say("file.two_colons", file=file.name.removesuffix(named[1]), name=named[2])
        else:
            advice = (
                slip_in(file.name, self._fs.resolve(".")) or self._elsewhere(place) or say("file.check_path")
            )
        folder = os.path.dirname(file.path)
        return NotFoundError(say("file.missing_in", file=file.name, folder=folder, advice=advice))

    def _elsewhere(self, path: str) -> str:
        if self._privacy and not self._namesakes:
            from betools.session.namesakes import Namesakes

            self._namesakes = Namesakes(self._fs, self._privacy)
        return self._namesakes.sentence(path) if self._namesakes else ""


def document_of(data: bytes | None) -> Document:
    """Bytes that need not be text. None is a file that does not exist."""
    return Document(data or b"", codec_for(None, data or b""), exists=data is not None)


def in_encoding(document: Document, encoding: str | None) -> Document:
    codec = codec_for(encoding, document.data)
    return document if document.codec == codec else Document(document.data, codec, exists=document.exists)


def as_text(document: Document, name: str, encoding: str | None) -> Document:
    document = in_encoding(document, encoding)
    if is_binary(document, name):
        raise BinaryFileError(say("file.binary", file=name))
    if is_shown_as_cells(name, encoding):
        from betools.notebooks.listing import listing_of

        return listing_of(document) or document
    return document


def is_shown_as_cells(name: str, encoding: str | None) -> bool:
    return name.lower().endswith(".ipynb") and encoding != RAW and codec_for(encoding, b"").name == "utf-8"


def is_binary(document: Document, name: str) -> bool:
    """Tell whether the bytes are no text. A NUL says so, except in a language that we know."""
    data = document.data
    if document.codec.is_wide:
        return False
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    if b"\0" not in data:
        return False
    # A `.ts` file may be a film, which does not decode, or UTF-16, of which half is NULs.
    is_source = language_of(name, data) and document.decodes and data.count(b"\0") * 3 < len(data)
    return not is_source


def is_nested(first: str, second: str) -> bool:
    """Whether one of the paths is under the other."""
    shorter, longer = sorted((first, second), key=len)
    return longer.startswith((f"{shorter}/", shorter + os.sep))
