"""The files of a project, as one refactoring sees them."""

import copy
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, reduce
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from betools.errors import EditError, InvalidError, TooLargeError
from betools.fs.base import FileSystem
from betools.fs.repositories import join
from betools.locate.addresses import Addresses
from betools.locate.scope import Scope
from betools.messages import say
from betools.refactoring.deadline import Deadline
from betools.refactoring.words import holds_any, occurrences
from betools.search.pattern import Pattern
from betools.session.files import FileName, Source, as_text, document_of, is_shown_as_cells
from betools.session.session import Session
from betools.structure.languages import Language, language_of
from betools.structure.results import GaveUp
from betools.text.document import Document

_P = ParamSpec("_P")
_R = TypeVar("_R")

_PROJECT_FILES = ("pyproject.toml", "setup.py", "package.json")
_BYTES_A_SECOND = 2_000_000
"""About how fast a file is parsed and surveyed."""
_BYTES_KEPT = 64_000_000
"""How much code is kept for the next glance. A refactoring looks through it several times."""
MOST_FILES = 1000
"""How many files may hold the name that is refactored."""


class File(NamedTuple):
    """One file as it was read. All offsets in a refactoring are offsets in its `text`."""

    path: str
    """Relative to the project's root, with forward slashes."""
    document: Document
    language: Language | None

    @property
    def text(self) -> bytes:
        """The file's bytes, less its BOM. For a notebook it is the listing of the cells."""
        return self.document.data if self.document.form else self.document.utf8


class Project:
    """Reads each file once. There is no index, so nothing can go stale."""

    def __init__(self, session: Session, around: FileName, deadline: Deadline | None = None) -> None:
        """Take the project that holds this file or folder. Past the deadline, work raises `OutOfTime`."""
        self.session, self.deadline = session, deadline or Deadline()
        self.given_up: set[str] = set()
        """The files that were too large or too slow for the parser, which says nothing of their syntax."""
        self.private_paths: list[str] = []
        """What the walk passed over as private. The path of a folder ends in a slash."""
        self._files: dict[str, File | None] = {}
        self._glanced: dict[str, bytes] = {}
        self._room = _BYTES_KEPT
        self._searches: dict[frozenset[str], dict[str, bytes]] = {}
        self._wide: dict[frozenset[str], dict[str, bytes]] = {}
        # A repository that ignores the file, as it may a scratch folder, is not its project.
        for root in _roots_around(session.fs, around.path):
            self._root = root
            self._start = self.path_of(around)
            walked = set(self._walk())
            is_seen = any(f"{path}/".startswith(f"{self._start}/") for path in walked)
            if is_seen or not session.fs.exists(around.path):
                break
        self.paths = frozenset(walked | ({self._start} if self.file(self._start) else set()))
        """All the files that a walk sees."""

    @cached_property
    def usual_newline(self) -> bytes:
        """The newline for a file that has none yet: that of the file which is refactored."""
        return self.file_or_new(self._start).document.ending(0) or b"\n"

    @property
    def folder_name(self) -> str:
        """The name of the project's root."""
        return os.path.basename(self._root)

    def path_of(self, name: FileName) -> str:
        """Give the project's path for a file that the caller named."""
        if name.path != self._root and not name.path.startswith(join(self._root, "")):
            raise InvalidError(say("refactor.outside", file=name.name, root=self._root))
        return name.path[len(self._root) :].replace(os.sep, "/").lstrip("/")

    def name_of(self, path: str) -> FileName:
        """Give the name that the other tools take for one of the project's paths."""
        whole = self._whole(path)
        return FileName(self.session.name_of(whole), whole)

    def file(self, path: str) -> File | None:
        """Read a file. Give None if it is missing, private or no text."""
        if path not in self._files:
            self._files[path] = self._read(path)
        return self._files[path]

    def file_or_new(self, path: str) -> File:
        """Read a file, or give an empty one that does not exist yet."""
        return self.file(path) or _file(path, document_of(None))

    def glance(self, path: str, most: int | None = None) -> bytes:
        """Give the bytes of one of `paths`, or none if it cannot be read. It is quicker than `file`.

        With `most`, that many are enough.
        """
        if known := self._files.get(path):
            return known.text
        if path in self._glanced:
            return self._glanced[path]
        fs, whole = self.session.fs, self._whole(path)
        try:
            data = fs.read(whole) if most is None else fs.peek(whole, most)
        except (EditError, OSError):
            return b""
        if most is None and len(data) <= self._room:
            self._glanced[path] = data
            self._room -= len(data)
        return data

    def holding(self, words: Collection[str], also: bytes = b"", most: int | None = MOST_FILES) -> list[File]:
        """Find the files that hold one of the words, and in which the regular expression `also` matches."""
        paths = []
        for path, text in self._search(frozenset(words)).items():
            if not holds_any(text, words) or not re.search(also, text):
                continue
            name = self.name_of(path)
            if not self.session.privacy.hides_lines(name.path):
                paths.append(path)
            elif most:
                self.session.warn(say("refactor.secret", file=name.name))
        if most and len(paths) > most:
            raise TooLargeError(say("refactor.too_common", name=", ".join(words), limit=most))
        return [file for path in paths if (file := self.file(path))]

    def wide_lines(self, words: Collection[str]) -> dict[str, set[int]]:
        """Find the lines that hold a word in files such as UTF-16 ones, which a refactoring cannot edit."""
        self._search(frozenset(words))
        texts = self._wide[frozenset(words)].items()
        return {
            path: {text.count(b"\n", 0, at) for at, _ in occurrences(text, words)} for path, text in texts
        }

    def parse(
        self,
        file: File,
        function: Callable[Concatenate[str, bytes, _P], _R],
        /,
        *arguments: _P.args,
        **keywords: _P.kwargs,
    ) -> _R | None:
        """Have the worker call `function(path, text, *arguments)`. Give None if the parser gives up."""
        self.deadline.check(len(file.text) / _BYTES_A_SECOND)
        source = Source(self.name_of(file.path).path, file.document)
        try:
            return self.session.parser.syntax(source).run(function, *arguments, **keywords)
        except GaveUp:
            self.given_up.add(file.path)
            return None

    def changed(self, texts: Mapping[str, bytes], removed: Iterable[str] = ()) -> "Project":
        """Give the project as it would be with these texts, and without these files."""
        other = copy.copy(self)
        gone = dict.fromkeys(removed)
        new = {path: _file(path, _as_shown(path, text)) for path, text in texts.items()}
        other._files = {**self._files, **gone, **new}
        other.paths = self.paths.difference(gone).union(texts)
        return other

    def _whole(self, path: str) -> str:
        return reduce(join, path.split("/"), self._root)

    def _search(self, texts: frozenset[str]) -> dict[str, bytes]:
        if texts not in self._searches:
            scope, either = self._scope(), "|".join(map(re.escape, texts))
            pattern = Pattern(either, regex=True) if len(texts) > 1 else Pattern(*texts)
            found = {self.path_of(name): text for name, text in scope.texts(pattern, with_secrets=True)}
            self._note_unsearched(scope, texts)
            # The walk passes over a file that git ignores, even if the caller named it.
            if (start := self.file(self._start)) and pattern.occurs_in(start.text):
                found.setdefault(start.path, start.text)
            self._searches[texts] = found
        return self._searches[texts]

    def _walk(self) -> Iterator[str]:
        scope = self._scope()
        for entry in scope.entries():
            self.deadline.check()
            if entry.kind == "file":
                yield self.path_of(entry.file)
        self.private_paths = scope.left_out.names.get("private", [])

    def _scope(self) -> Scope:
        return Scope(Addresses(self.session), self._root)

    def _note_unsearched(self, scope: Scope, texts: frozenset[str]) -> None:
        """Keep the wide files for `left`. Refuse if a program's file cannot be read, and warn of others."""
        failures, start = scope.left_out.failures, self.file(self._start)
        self._wide[texts] = {}
        for name, cause in list(failures.items()):
            file = Addresses(self.session).whole(name.rstrip("/"))
            language = language_of(name, b"")
            document = None if name.endswith("/") else scope.open(file)
            if document and document.codec.is_wide:
                del failures[name]
                if not self.session.privacy.hides_lines(file.path):
                    self._wide[texts][self.path_of(file)] = document.utf8
            elif language and language.definitions and (not start or language is start.language):
                raise InvalidError(say("refactor.unsearched", file=name, cause=cause))
        scope.report()

    def _read(self, path: str) -> File | None:
        name = self.name_of(path)
        try:
            # A path that an import led to may pass through a link, and leave the roots.
            resolved = FileName(name.name, self.session.fs.resolve(name.path))
            if self.session.privacy.hides(resolved.path):
                return None
            return _file(path, self.session.files.open(resolved, None).document)
        except (EditError, OSError):
            return None


def _as_shown(path: str, text: bytes) -> Document:
    """Give a text as tools see it, which for the JSON of a notebook is its cells."""
    return as_text(document_of(text), path, None) if is_shown_as_cells(path, None) else document_of(text)


def _file(path: str, document: Document) -> File:
    return File(path, document, language_of(Source(path, document).syntax_name, document.data[:200]))


def _roots_around(fs: FileSystem, path: str) -> list[str]:
    """List the folders that may be the project of a path, the widest first.

    They are the base folder and the repository. With no repository, the nearest project's files stand in.
    """
    base, home = fs.resolve(os.curdir), os.path.expanduser("~")
    found, folder, is_in_package = [], path, False
    with suppress(EditError, OSError):
        while folder != (folder := os.path.dirname(folder)) and folder != home:
            entries = fs.list_folder(fs.resolve(folder))
            if ".git" in entries:
                found = [folder]
                break
            was_in_package, is_in_package = is_in_package, "__init__.py" in entries
            is_above_package = was_in_package and not is_in_package
            if not found and (is_above_package or not entries.keys().isdisjoint(_PROJECT_FILES)):
                found = [folder]
    holding = [each for each in {*found, base} if path.startswith(join(each, "")) or path == each]
    return sorted(holding, key=len) or [os.path.dirname(path)]
