"""The files that a `path` argument means: one file, or those of a folder or a glob."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from time import monotonic
from typing import NamedTuple

from betools.errors import EditError, InvalidError, OutsideRootError, TooLargeError, os_errors
from betools.fs.base import LINK_MODE, Kind
from betools.fs.repositories import join
from betools.fs.state_files import state_folder
from betools.locate.addresses import Address, Addresses
from betools.locate.left_out import LeftOut, Reason
from betools.locate.scouting import Scout, Scouted
from betools.locate.sifting import Listener, Sifter
from betools.messages import say
from betools.search.globs import Exclusion, Glob, is_glob
from betools.search.pattern import Pattern
from betools.search.walk import Run, Walk
from betools.session.files import FileName, as_text
from betools.text.codec import codec_for, wide_encoding_of
from betools.text.document import Document


class Entry(NamedTuple):
    name: str
    """What the other tools take for it: relative to the base folder where it can be, with forward slashes."""
    path: str
    kind: Kind
    """Either "file" or "link"."""

    @property
    def file(self) -> FileName:
        return FileName(self.name, self.path, may_be_link=self.kind == "link")


class Scope:
    """One file, or what a walk of a folder or a glob sees. For example:

        scope = Scope(Addresses(session), "src/**/*.py")
        names = [entry.name for entry in scope.entries()]
        callers = [file for file, text in scope.holding("load_config")]
        scope.report()

    Files come in the order of their paths, and no lock is taken. A walk raises `TooLargeError` at its limit.
    """

    def __init__(
        self, addresses: Addresses, path: str, *, exclude: str | None = None, encoding: str | None = None
    ) -> None:
        self._session = addresses.session
        self._fs, self._exclude, self._encoding = self._session.fs, exclude, encoding
        self._base = self._fs.resolve(os.curdir)
        self._base_prefix = join(self._base, "")
        self._glob: Glob | None = None
        self._has_entries = False
        self._close_calls: list[str] = []
        self.left_out = LeftOut()
        """What the latest walk did not look at."""
        self.walk_seconds = 0.0
        """How long the first whole walk took, with all that its caller did meanwhile."""
        codec_for(encoding, b"")
        self.name = name = addresses.plain_name(path)
        self.address: Address | None = None
        """Set where the path is one file."""
        if not self._is_folder(name):
            address = addresses.parse(name.rstrip("/"))
            if self._fs.exists(address.file.path) or not is_glob(name):
                self.address = address
                return
            self._glob = Glob(name, self._is_folder)
            name = self._glob.folder
        self.folder = addresses.whole(os.path.join(name, os.curdir))._replace(name=name)
        """Where the walk starts, if the path is not one file."""
        if not self._is_folder(name):
            raise self._session.files.missing(self.folder)

    def entries(self) -> Iterator[Entry]:
        """Yield every file and link, binary ones and secrets included, and reads none of them."""
        if self.address:
            file = self.address.file
            if not self._fs.exists(file.path):
                raise self._session.files.missing(file)
            yield Entry(file.name, file.path, "link" if self._fs.mode(file.path) == LINK_MODE else "file")
            return
        for paths, kind in self._walk():
            for path in paths:
                yield Entry(self._session.name_of(path), path, kind)

    def holding(self, word: str) -> Iterator[tuple[FileName, bytes]]:
        """Yield the text files in which the word stands whole, as `texts` does."""
        return self.texts(Pattern(word, word=True))

    def texts(self, pattern: Pattern, *, with_secrets: bool = False) -> Iterator[tuple[FileName, bytes]]:
        """Yield the one file, or the text files that hold a match, each with its text as UTF-8 with LF.

        A file whose lines privacy hides is left out, unless the caller asks for it and shows none of them.
        """
        if self.address:
            file = self.address.file
            document = self._session.open(file, self._encoding).document
            return iter([(file, self._sifter(pattern).text_of(file.path, document))])
        sifter = self._sifter(pattern)
        candidates = self._candidates(sifter, counts_lines=False)
        return self._texts(candidates, sifter, with_secrets, self._close_calls.append)

    def line_counts(self, pattern: Pattern) -> Iterator[tuple[str, int]]:
        """Yield the path of each file of the walk that has a match, secrets too, and how many lines have."""
        sifter = self._sifter(pattern)
        for path, found in self._candidates(sifter, counts_lines=True):
            if not isinstance(found, int):
                if (text := sifter.read_text(path, found)) is None:
                    continue
                found = pattern.count_lines(text)
            if found:
                yield path, found
            else:
                self._close_calls.append(path)

    def close_calls(self, pattern: Pattern) -> Iterator[tuple[FileName, bytes]]:
        """Search again, but only the files that the last search could not rule out by its clue."""
        if self.address:
            return self.texts(pattern)
        candidates = zip(self._close_calls, repeat(None))
        return self._texts(candidates, self._sifter(pattern), False, lambda path: None)

    def file_at(self, path: str) -> FileName:
        return FileName(self._session.name_of(path), path)

    def _candidates(self, sifter: Sifter, *, counts_lines: bool) -> Iterator[Scouted]:
        self._close_calls = []
        return Scout(self._session, sifter, counts_lines=counts_lines).candidates(self._files())

    def _files(self) -> Iterator[list[str]]:
        for paths, kind in self._walk():
            if kind == "file":
                yield paths
            else:
                for path in paths:
                    self._leave_out("link", path)

    def _texts(
        self,
        candidates: Iterable[Scouted],
        sifter: Sifter,
        with_secrets: bool,
        on_close_call: Callable[[str], None],
    ) -> Iterator[tuple[FileName, bytes]]:
        hides_lines = self._session.privacy.hides_lines
        for path, found in candidates:
            if found == 0:
                on_close_call(path)
            elif (text := sifter.read_text(path, None if isinstance(found, int) else found)) is None:
                continue
            elif not sifter.pattern.occurs_in(text):
                on_close_call(path)
            elif with_secrets or not hides_lines(path):
                yield self.file_at(path), text
            else:
                self._leave_out("secret", path)

    def _sifter(self, pattern: Pattern) -> Sifter:
        listener = Listener(self._leave_out, self._note_unsearched, self._note_failure)
        return Sifter(self._fs, pattern, self._encoding, listener)

    def open(self, file: FileName) -> Document | None:
        """Read a file as it is now. Returns None if a file of a walk has gone, or is not text."""
        if self.address:
            return self._session.open(file, self._encoding).document
        try:
            document = self._session.files.read(file)
            encoding = self._encoding or wide_encoding_of(document.data)
            return as_text(document, file.name, encoding) if document.exists else None
        except EditError as error:
            self._note_failure(file.path, error)
            return None

    def report(self, *, with_left_out: bool = False) -> None:
        """Warn of the files that could not be searched, and of a walk that saw none.

        `with_left_out` adds one line about what was passed over on purpose.
        """
        is_empty = not self.address and not self._has_entries
        warnings = [self.left_out.failure_summary()]
        if is_empty:
            warnings.append(say("search.no_files", path=self.name))
        if is_empty or with_left_out:
            warnings.append(self.left_out.summary())
        if with_left_out and self._exclude and "excluded" not in self.left_out.names:
            warnings.append(say("search.excluded_nothing", glob=self._exclude))
        for warning in filter(None, warnings):
            self._session.warn(warning)

    def _walk(self) -> Iterator[Run]:
        self.left_out, started = LeftOut(), monotonic()
        walk = Walk(
            self._fs,
            self.folder.path,
            self._base,
            glob=self._glob,
            exclusion=self._exclusion(),
            state_folder=state_folder(),
            hides=self._session.privacy.hides,
            may_hide=self._session.privacy.may_hide,
            on_left_out=self._leave_out,
            on_error=self._note_failure,
        )
        with os_errors(self.name):
            for run in walk.runs():
                self._has_entries = True
                yield run
        self.walk_seconds = self.walk_seconds or monotonic() - started

    def _exclusion(self) -> Exclusion | None:
        if not self._exclude:
            return None
        folder = join(self.folder.path, "")
        spellings = [folder.removeprefix(self._base_prefix)]
        if os.path.isabs(self._exclude):
            spellings.append(folder)
        return Exclusion(self._exclude, [each.replace(os.sep, "/").lstrip("/") for each in spellings if each])

    def _note_unsearched(self, path: str, cause: str) -> None:
        self.left_out.failures[self._session.name_of(path)] = cause

    def _leave_out(self, reason: Reason, path: str) -> None:
        self.left_out.add(reason, self._session.name_of(path))

    def _note_failure(self, path: str, error: Exception) -> None:
        # A hard link to a private file is only found out when it is read. It is passed over too.
        if not isinstance(error, FileNotFoundError | OutsideRootError):
            self._note_unsearched(path, _cause(error))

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


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, EditError):
        return say("search.too_large") if isinstance(error, TooLargeError) else error.message
    return say("search.bad_index")
