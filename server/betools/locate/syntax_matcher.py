"""Matches a syntax pattern, by having the worker parse each file that holds the pattern's longest word."""

import re
from collections.abc import Iterator
from contextlib import suppress

from betools.errors import InvalidError, TooLargeError
from betools.locate.left_out import listed
from betools.locate.matchers import WHOLE, Matcher
from betools.locate.scope import Scope
from betools.messages import say
from betools.search.pattern import Pattern, lines_touched
from betools.search.replacing import Allowance, Rewrite
from betools.search.syntax.results import VARIABLE, TreeMatches
from betools.search.syntax.rewriting import Rewriting
from betools.session.files import FileName, Source, document_of, is_shown_as_cells
from betools.session.session import Session
from betools.structure.languages import language_of
from betools.structure.results import GaveUp
from betools.text.search import PlainText, plain_text

_PATTERN_CHARACTERS = 10_000
_NO_MATCHES = TreeMatches([], [], [])


class SyntaxMatcher(Matcher):
    def __init__(self, session: Session, scope: Scope, pattern: str) -> None:
        self._pattern = pattern = pattern.replace("\r\n", "\n")
        if len(pattern) > _PATTERN_CHARACTERS:
            raise TooLargeError(say("search.syntax.too_long", limit=_PATTERN_CHARACTERS))
        fixed_text = VARIABLE.sub(" ", pattern)
        # A comma is no sure clue, since an empty `$$$XS` does without it.
        clues = re.findall(r"\w+", fixed_text) or re.findall(r"[^\s,]", fixed_text)
        if not clues:
            raise InvalidError(say("search.syntax.only_variables"))
        super().__init__(session, scope, Pattern(max(clues, key=len)))
        self._has_parsed = False
        """Whether the pattern has turned out to be code in some file's language."""
        self._found: dict[str, tuple[int, TreeMatches]] = {}
        """For each path with a match, the hash of the text that was parsed, and its matches."""

    def files(self, *, with_secrets: bool = False) -> Iterator[tuple[FileName, bytes]]:
        unread: dict[str, None] = {}
        for file, text in super().files(with_secrets=with_secrets):
            found = self._matches(file, text)
            lines = (text.count(b"\n", 0, offset) + 1 for offset in found.unread)
            unread |= dict.fromkeys(f"{file.name}:{line}" for line in lines)
            if found.matches or self._scope.address:
                yield file, text
        if unread:
            self._session.warn(say("search.syntax.unread", lines=listed([*unread])))
        if not self._has_parsed:
            self._check_pattern()

    def line_counts(self) -> Iterator[tuple[str, int]]:
        return ((file.path, self.lines(file, text, 0)[1]) for file, text in self.files(with_secrets=True))

    def lines(self, file: FileName, text: bytes, most: int, part: slice = WHOLE) -> tuple[list[int], int]:
        matches = self._matches_in(file, text, part).matches
        return lines_touched(
            text[part], ((each.start - part.start, each.end - part.start) for each in matches), most
        )

    def doubt_about(self, content: str) -> str:
        captured = {each["name"] for each in VARIABLE.finditer(self._pattern) if each["name"][:1].isalpha()}
        unknown = (each[0] for each in VARIABLE.finditer(content) if each["name"] not in captured)
        return next((say("search.syntax.not_captured", text=each) for each in unknown), "")

    def rewrites(
        self, file: FileName, plain: PlainText, part: slice, content: str, allowance: Allowance
    ) -> Iterator[Rewrite]:
        rewriting = Rewriting(plain.data, self._matches_in(file, plain.data, part), content, allowance)
        yield from rewriting.rewrites()
        if rewriting.lost_comments:
            lines = [str(plain.line_at(each) + 1) for each in sorted(set(rewriting.lost_comments))]
            self._session.warn(say("search.syntax.lost_comments", file=file.name, lines=listed(lines)))

    def explain_no_match(self, *, shows_lines: bool = False) -> str:
        single = (each[0] for each in VARIABLE.finditer(self._pattern) if not each["many"])
        return next((say("search.syntax.one_node", text=each) for each in single), "")

    def _matches_in(self, file: FileName, text: bytes, part: slice) -> TreeMatches:
        found = self._matches(file, text)
        start, end, _ = part.indices(len(text))
        return found._replace(
            matches=[each for each in found.matches if start <= each.start and each.end <= end]
        )

    def _matches(self, file: FileName, text: bytes) -> TreeMatches:
        text_hash, known = self._found.get(file.path, (None, _NO_MATCHES))
        if text_hash == hash(text):
            return known
        try:
            found = self._ask(self._source(file, text))
        except GaveUp as error:
            reason = say("search.too_large" if error.reason == "size" else "search.syntax.gave_up")
            if self._scope.address:
                raise TooLargeError(say("search.syntax.unsearched", file=file.name, reason=reason)) from None
            self._scope.left_out.failures[file.name] = reason
            return _NO_MATCHES
        if found is None:
            self._scope.left_out.add("language", file.name)
        elif found.matches:
            self._found[file.path] = hash(text), found
        return found or _NO_MATCHES

    def _source(self, file: FileName, text: bytes) -> Source:
        """Return what the worker is to parse. Its offsets are those of the plain text."""
        if is_shown_as_cells(file.path, None) and (document := self._scope.open(file)):
            code = plain_text(document.utf8, document.codec)
            if len(code) == len(text):
                return Source(Source(file.path, document).syntax_name, document_of(code))
        return Source(file.path, document_of(text))

    def _ask(self, source: Source) -> TreeMatches | None:
        # Importing this loads no grammar. Only the worker calls it.
        from betools.search.syntax.matching import find_matches

        language = language_of(source.path, source.document.data)
        if language is None or not language.grammar:
            return None
        found = self._session.parser.syntax(source).run(find_matches, self._pattern)
        self._has_parsed = self._has_parsed or found is not None
        return found

    def _check_pattern(self) -> None:
        """Raise `InvalidError` unless the pattern is code in a language of the scope.

        The sieve may have let no file through, so each language is tried on an empty one.
        """
        left_out = self._scope.left_out
        languages = set()
        for entry in self._scope.entries():
            language = language_of(entry.path, b"")
            if language and language.grammar and language.name not in languages:
                languages.add(language.name)
                with suppress(GaveUp):
                    self._ask(Source(entry.path, document_of(b"")))
        self._scope.left_out = left_out
        if not languages:
            raise InvalidError(say("search.syntax.no_grammar", path=self._scope.name))
        if not self._has_parsed:
            raise InvalidError(say("search.syntax.unparsed", languages=listed(sorted(languages))))
