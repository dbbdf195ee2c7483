"""Finds the definitions of a name in a project. No index is kept, so none can go stale."""

import re
from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

from betools.errors import InvalidError, NotFoundError, TooLargeError
from betools.locate.scope import Scope
from betools.messages import say
from betools.navigate.may_define import DefinitionFilter
from betools.session.files import FileName, Source, is_shown_as_cells
from betools.session.session import Session
from betools.structure.definitions.definition import dotted, whole_spellings
from betools.structure.languages import BY_NAME, language_of
from betools.structure.results import GaveUp, NamedLines
from betools.text.document import Span
from betools.text.listing import first_few

MOST_DEFINITIONS = 30
PARSING_SECONDS = 10
_MOST_UNLIKELY_FILES = 20
"""Where no likely file defines the name, this many of the others are parsed too."""
_MOST_SIFTED = 2000
_IMPORTED = re.compile(r"=\s*(?:await\s+)?(?:require|import)\b")


class Found(NamedTuple):
    file: FileName
    digest: bytes
    """Of the content that was parsed."""
    matches: list[NamedLines]


class DefinitionSearch:
    """Searches for the name as a word, and parses only the files where it stands as a definition would."""

    def __init__(self, session: Session, scope: Scope, name: str) -> None:
        self._session, self._scope, self._name = session, scope, name
        self._unparsed: list[str] = []
        self._minified: list[str] = []
        self._without_grammar: list[str] = []
        self.warnings: list[str] = []

    def run(self) -> list[Found]:
        """Find the definitions in code or, failing that, the keys and headings. Whole names come first."""
        code, data, unlikely = self._candidates()
        deadline = monotonic() + PARSING_SECONDS
        found: list[Found] = []
        for files in (code, data, unlikely[:_MOST_UNLIKELY_FILES]):
            found = found or list(self._parse(files, deadline))
        if self._unparsed:
            self.warnings.append(say("definitions.unparsed", files=first_few(self._unparsed)))
        if self._minified:
            values = {"count": len(self._minified), "example": f"{self._minified[0]}::{self._name}"}
            self.warnings.append(say("definitions.minified", **values))
        self._scope.report(with_left_out=not found)
        if not found:
            raise NotFoundError(" ".join(self._why_none([each.name for each in [*code, *data, *unlikely]])))
        whole = whole_spellings(self._name)
        return sorted(found, key=lambda each: all(match.name not in whole for match in each.matches))

    def _why_none(self, users: list[str]) -> Iterator[str]:
        yield say("definitions.none", name=self._name, place=self._scope.name)
        yield from self.warnings
        if users:
            yield say("definitions.only_used", files=first_few(users))
        if self._without_grammar:
            yield say("definitions.no_grammar", files=first_few(self._without_grammar))
        if (own := dotted(self._name).rpartition(".")[2]) not in ("", self._name):
            yield say("definitions.shorter", name=own)
        if self._scope.left_out.failures or "ignored" in self._scope.left_out.names:
            yield say("definitions.elsewhere", name=self._name)

    def matches_in(self, source: Source) -> list[NamedLines]:
        matches = self._session.parser.syntax(source).search_definitions(self._name)
        # `const cart = require("./cart")` gives a name to what another file defines.
        first_lines = (source.document.lines(Span(each.start - 1, each.start))[0] for each in matches)
        return [each for each, line in zip(matches, first_lines, strict=True) if not _IMPORTED.search(line)]

    def _candidates(self) -> tuple[list[FileName], list[FileName], list[FileName]]:
        """Sort the files that hold the name into code that may define it, other such files, and the rest."""
        words = [word for word in re.findall(r"[\w$]+", self._name) if not word.isdigit()]
        if not words:
            raise InvalidError(say("address.bad_target", kind=say("target.definition"), value=self._name))
        rule = DefinitionFilter(words)
        code: list[FileName] = []
        data, unlikely = [], []
        try:
            for file, text in self._scope.holding(max(words, key=len)):
                is_notebook = is_shown_as_cells(file.path, None)
                language = BY_NAME["python"] if is_notebook else language_of(file.path, text)
                if not rule.names_all(text):
                    continue
                if language is None or language.name == "xml":
                    self._without_grammar.append(file.name)
                    continue
                # Past that many, the files are only counted.
                if len(code) < _MOST_SIFTED and not rule.may_define(text, language):
                    unlikely.append(file)
                elif language.family in ("code", "markup"):
                    code.append(file)
                else:
                    data.append(file)
        except TooLargeError as error:
            self.warnings.append(f"{error.message} {say('search.partial')}")
        return code, data, unlikely

    def _parse(self, files: list[FileName], deadline: float) -> Iterator[Found]:
        room = MOST_DEFINITIONS
        for index, file in enumerate(files):
            if room <= 0 or monotonic() > deadline:
                rest = [each.name for each in files[index:]]
                example = f"{file.name}::{self._name}"
                self.warnings.append(
                    say("definitions.more", count=len(rest), files=first_few(rest), example=example)
                )
                return
            if (document := self._scope.open(file)) is None:
                continue
            source = Source(file.path, document)
            if self._session.parser.syntax(source).is_minified():
                # A bundle defines nearly every short name, and takes seconds and hundreds of megabytes.
                self._minified.append(file.name)
                continue
            try:
                matches = self.matches_in(source)
            except GaveUp:
                self._unparsed.append(file.name)
                continue
            if len(matches) > room:
                self.warnings.append(
                    say("definitions.more_in_file", file=file.name, line=matches[room].start)
                )
            if matches:
                yield Found(file, document.digest, matches[:room])
                room -= len(matches)
