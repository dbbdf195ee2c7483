"""JavaScript and TypeScript behind the interface of a language unit."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from betools.errors import InvalidError
from betools.messages import say
from betools.refactoring.bindings import Bindings, Outside, Unsure, is_sure
from betools.refactoring.conflicts import taken
from betools.refactoring.javascript.aliases import Aliases
from betools.refactoring.javascript.built_ins import PRIMITIVE_TYPES, RESERVED, STANDARD_METHODS
from betools.refactoring.javascript.details import GLOBAL, SELF
from betools.refactoring.javascript.finding import (
    barrels_over,
    importers_of,
    is_used_whole,
    named_from_outside,
)
from betools.refactoring.javascript.modules import Modules
from betools.refactoring.javascript.naming import Manner, specifier_for
from betools.refactoring.javascript.suffixes import DECLARED_IN, is_index, is_served, mock_of, split_suffix
from betools.refactoring.project import File, Project
from betools.refactoring.records import DEFAULT, Mention, Ref, Survey
from betools.refactoring.unit import LanguageUnit, Located, Spelled

if TYPE_CHECKING:
    from betools.refactoring.cycles import Event
    from betools.refactoring.edits import Edits
    from betools.refactoring.javascript.loading import Loading
    from betools.refactoring.moving import Move
    from betools.refactoring.relocating import Relocation

_IMPORT_IN_PROSE = re.compile(
    rb"""\b(?:import|export|const|let|var)\s+(?:type\s+)?([\w$]+\s*,\s*)?\{([^{}]*)\}\s*"""
    rb"""(?:from\s*|=\s*require\()["']([^"'\n]+)["']"""
)
_REACH = 1000
"""How many bytes around a word may belong to an import in a document."""


class Unit(LanguageUnit):
    star_text = rb"export\s+(?:type\s+)?\*|\.\.\.\s*require\(|exports\s*=\s*require\("
    names_modules = False

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._scripts: dict[str, set[str]] = defaultdict(set)
        """For each global name, the classic scripts read so far that define it."""

    @cached_property
    def modules(self) -> Modules:
        return Modules(self.project.paths, Aliases(self.project))

    def read(self, file: File, words: frozenset[str] | None) -> Survey | None:
        from betools.refactoring.javascript.survey import survey_of

        survey = self.project.parse(file, survey_of, words) if is_served(file.language) else None
        if survey and survey.details.format == "script":
            for name in survey.definitions:
                self._scripts[name].add(file.path)
        return survey

    def is_name(self, word: str) -> bool:
        return word.removeprefix("#").replace("$", "_").isidentifier()

    def check_renamed(self, path: str, mentions: Sequence[Mention], new: str) -> None:
        survey = self.survey(path)
        if survey is None or not mentions:
            return
        text, old = self.project.file_or_new(path).text, mentions[0].word
        if new == "constructor" or (new.startswith("#") and not old.startswith("#")):
            raise InvalidError(say("refactor.bad_name", name=new))
        for each in (each for each in mentions if each.scopes):
            is_type = each.start in survey.details.type_uses
            if new in RESERVED or (is_type and new in PRIMITIVE_TYPES):
                raise InvalidError(say("refactor.bad_name", name=new))
            is_tag = text[each.start - 1 : each.start] == b"<" and text[each.end : each.end + 1] != b"."
            if is_tag and not is_type and new[0].islower() and old[0].isupper():
                file = self.project.name_of(path).name
                raise InvalidError(say("javascript.small_tag", name=new, file=file))
        if old in (survey.exports or ()):
            self._check_barrels(path, mentions[0], new)

    def _check_barrels(self, path: str, renamed: Mention, new: str) -> None:
        """Refuse a name that would meet another in an `export *`, whose file holds neither of them."""
        bindings = Bindings(self)
        is_exported = bindings.exported(path, renamed.word) == bindings.meaning(path, renamed.ref)
        if is_exported and self.project.holding([new], most=None):
            for barrel in barrels_over(self, self.modules, path, renamed.word):
                if is_sure(bindings.exported(barrel, new)):
                    raise taken(self.project, barrel, None, new)

    def locate(self, path: str, module: str) -> Located:
        if module == SELF:
            return Located([path])
        if module.startswith(GLOBAL):
            # The core surveys every file that holds a name before it judges any mention of it.
            scripts = sorted(self._scripts.get(module.removeprefix(GLOBAL), ()))
            return Located(scripts, is_sure=len(scripts) == 1)
        return self.modules.locate(path, module)

    def ways_in(self, cycle: frozenset[str]) -> Collection[str]:
        is_program = (path for path in cycle if self.project.file_or_new(path).text.startswith(b"#!"))
        entries = {*is_program, *filter(self.modules.is_entry, cycle)}
        # If nothing leads into the cycle, any of its modules may be the one that is run.
        return entries | named_from_outside(self.project, self.modules, cycle) or cycle

    def twins(self, path: str) -> Sequence[str]:
        stem, suffix = split_suffix(path)
        pairs = (pair for pair in DECLARED_IN.items() if suffix in pair)
        found = (stem + each for pair in pairs for each in pair if each != suffix)
        return [each for each in (*found, mock_of(path)) if each in self.project.paths]

    def passes_star(self, survey: Survey, name: str, renamed_from: str | None = None) -> bool:
        return name != DEFAULT

    def is_held_whole(self, path: str) -> bool:
        for file in importers_of(self.project, self.modules, [path]):
            survey = self.survey(file.path)
            for record in survey.imports if survey else ():
                is_module = record.details.form in ("namespace", "whole", "inline")
                is_ours = is_module and path in self.locate(file.path, record.module).paths
                if is_ours and is_used_whole(self, file, record):
                    return True
        return False

    def is_standard_member(self, name: str) -> bool:
        return name in STANDARD_METHODS

    def base_has(self, base: Outside | Unsure, name: str) -> bool | None:
        # Every function with a prototype has a base of which nothing is known.
        return False if base is Unsure.UNKNOWN else None

    def module_word(self, path: str) -> str:
        stem, suffix = split_suffix(path)
        folder = posixpath.basename(posixpath.dirname(stem))
        return folder if suffix and folder and is_index(path) else posixpath.basename(stem)

    def spelled(self, file: File, start: int, word: str) -> Spelled | None:
        for found in _IMPORT_IN_PROSE.finditer(file.text, max(start - _REACH, 0), start + _REACH):
            if start in range(*found.span(2)):
                module = found[3].decode(errors="replace")
                names = re.findall(r"(?:^|,)\s*(?:type\s+)?([\w$]+)", found[2].decode(errors="replace"))
                located = self.locate(file.path, module)
                # A document's relative path seldom starts at the document, and then says nothing.
                if word in names and located.is_sure and located.paths:
                    companions = [*names, DEFAULT] if found[1] else names
                    return Spelled(Ref(module, (word,)), range(*found.span(3)), companions)
        return None

    def respelled(self, file: File, spelled: Spelled, origin: str, destination: str) -> str | None:
        route = self.modules.route(file.path, spelled.ref.module or "")
        if route is None or self.modules.is_entry(origin):
            # An entry passes the name on.
            return spelled.ref.module
        after = Modules({*self.project.paths, destination}, self.modules.aliases)
        return specifier_for(after, file.path, destination, Manner.of(route))

    def write_move(self, move: "Move", edits: "Edits") -> None:
        from betools.refactoring.javascript.moving import write_move

        write_move(self.modules, move, edits)

    def write_relocation(self, relocation: "Relocation", edits: "Edits") -> None:
        from betools.refactoring.javascript.relocating import write_relocation

        write_relocation(self.modules, relocation, edits)

    def loading(self, path: str) -> Iterable["Event"]:
        return self._loading.events(path)

    @cached_property
    def _loading(self) -> "Loading":
        from betools.refactoring.javascript.loading import Loading

        return Loading(self, self.modules)
