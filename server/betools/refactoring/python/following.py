"""Makes the files that use a moved definition take it from its new module."""

import re
from collections.abc import Collection

from betools.refactoring.bindings import Place
from betools.refactoring.edits import Edits
from betools.refactoring.glances import code_holding
from betools.refactoring.moving import Move
from betools.refactoring.project import File
from betools.refactoring.python.import_text import Wanted
from betools.refactoring.python.importers import Importer
from betools.refactoring.python.modules import Modules, is_package, stem_of
from betools.refactoring.python.stars import Stars
from betools.refactoring.records import Import, Mention, Ref
from betools.refactoring.words import occurrences


class Followers:
    def __init__(self, modules: Modules, stars: Stars, move: Move, edits: Edits) -> None:
        self._modules, self._stars, self._move, self._edits = modules, stars, move, edits
        self._bindings, self._unit = move.bindings, move.bindings.unit
        self._stem = stem_of(move.destination.path)
        self._importers: dict[str, Importer] = {}
        self.is_imported = bool(move.users)
        """Whether some file will import the destination."""
        self.is_wanted_whole = False
        """Whether some file will import the destination as a module, and not only names from it."""
        origin = move.origin.path
        self._examples = [(origin, each.module) for each in move.survey.imports]
        for path in move.users:
            imports = survey.imports if (survey := self._unit.survey(path)) else ()
            self._examples += [
                (path, each.module)
                for each in imports
                if not each.module.startswith(".") and origin in modules.locate(path, each.module).paths
            ]

    def importer(self, file: File) -> Importer:
        """Give the one importer of a file."""
        if file.path not in self._importers:
            self._importers[file.path] = Importer(
                self._modules, self._bindings, file, self._edits, self._examples
            )
        return self._importers[file.path]

    def finish(self) -> None:
        """Write the imports of all the files."""
        for each in self._importers.values():
            each.writer.finish()

    def reached_through_origin(self) -> set[str]:
        """Find which of the moved code's needs other files take from the origin.

        A test that patches one of them there no longer reaches the moved code, so that line is left.
        """
        move, unit, origin = self._move, self._unit, self._move.origin.path
        names = [name for name in move.needs if self._bindings.own(origin, name)]
        if not names:
            return set()
        word, wanted = unit.module_word(origin), "|".join(map(re.escape, names))
        importing = rf"(?:{re.escape(word)}|\.)\s+import\s*(?:\([^)]*|.*)(?:\b(?:{wanted})\b|\*)"
        taking = rf"""[."'](?:{wanted})\b|{importing}"""
        reached = set()
        for file in code_holding(unit.project, "python", [word], taking.encode()):
            survey = unit.survey(file.path, names) if file.path != origin else None
            mentions = [each for each in survey.mentions if each.word in names] if survey else []
            for each in mentions:
                star = self._bindings.star_source(file.path, each.word) if each.scopes[-1:] == (0,) else None
                if star or self._bindings.provider(file.path, each.ref) == origin:
                    reached.add(each.word)
                    if each.role == "binding" and each.owner:
                        self._edits.leave(file.path, each.start)
            in_code = {each.start for each in mentions}
            for start, name in occurrences(file.text, names):
                spelled = None if start in in_code else unit.spelled(file, start, name)
                if spelled and self._bindings.provider(file.path, spelled.ref) == origin:
                    reached.add(name)
                    if file.text[spelled.module.start - 1] in b"\"'":
                        self._edits.leave(file.path, start)
        return reached

    def follow(self, kept: Collection[str]) -> None:
        """Change the users. `kept` are the moved names that the origin goes on importing."""
        for path, mentions in self._move.users.items():
            importer = self.importer(self._unit.project.file_or_new(path))
            members = []
            for each in mentions:
                is_patch = each.role == "binding" and each.word in kept
                if (
                    is_patch
                    or each.role == "example"
                    or (path == self._move.origin.path and self._move.takes(each.start))
                ):
                    self._edits.leave(path, each.start)
                elif each.role == "import":
                    self._redirect(importer, each)
                elif not each.scopes:
                    # A plain name needs no change, since its function's own import follows.
                    members.append(each)
            self._requalify(importer, members)
        survey = self._move.survey
        lost = [
            name for name in self._move.names if name not in kept and self._unit.passes_star(survey, name)
        ]
        if lost and not self._move.origin.path.endswith(".pyi"):
            self._follow_stars(lost)

    def _redirect(self, importer: Importer, mention: Mention) -> None:
        record = next(each for each in importer.survey.imports if each.start == mention.start)
        if importer.path == self._move.destination.path and (
            record.is_top_level or record.local == record.name
        ):
            importer.writer.drop(record)
            if record.local != record.name:
                self._move.epilogue.append(f"{record.local} = {record.name}")
            return
        module = importer.naming.name(self._stem, like=record.module)
        importer.writer.redirect(record, Wanted.like(record)._replace(module=module))

    def _requalify(self, importer: Importer, members: list[Mention]) -> None:
        """Change `util.load` to `io.load`, and import `io` in the way that `util` is imported."""
        path, firsts = importer.path, []
        for mention in members:
            first, owner = importer.first_name(mention), mention.owner
            imports = importer.imports_behind(first)
            if owner is None or first is None or not imports:
                self._edits.leave(path, mention.start)
                continue
            firsts.append(first)
            if path == self._move.destination.path and importer.can_stand_alone(mention):
                self._edits.replace(path, owner.start, mention.start, "")
            else:
                module = self._module_in(importer, imports[-1], first)
                self._edits.replace(path, owner.start, owner.stop, module)
        for first in firsts:
            if not importer.is_still_used(first) and not is_package(path):
                for record in importer.imports_behind(first):
                    if self._imports_origin(path, record):
                        importer.writer.drop(record)

    def _imports_origin(self, path: str, record: Import) -> bool:
        meaning = self._bindings.meaning(path, Ref(record.module, (record.name,) if record.name else ()))
        return meaning == Place(self._move.origin.path)

    def _module_in(self, importer: Importer, like: Import, use: Mention) -> str:
        """Give an expression for the destination in the place of `use`, and add the import that it needs."""
        destination = Place(self._move.destination.path)
        for record in importer.survey.imports:
            ref = Ref(record.module, (record.name,) if record.name else ())
            is_beside = record.local and record.details.statement.block == like.details.statement.block
            is_destination = is_beside and self._bindings.meaning(importer.path, ref) == destination
            if is_destination and importer.serves(record, use):
                return record.local if record.name or record.details.has_alias else record.module
        self.is_wanted_whole = True
        parent, name = importer.naming.parent_and_name(self._stem, like=like.module)
        dotted = f"{parent}.{name}" if parent else name
        top = dotted.partition(".")[0]
        is_plain = not like.name and not like.details.has_alias
        if is_plain and (top == like.local or self._is_free(importer, Wanted(dotted))):
            importer.writer.add(Wanted(dotted), beside=like)
            return dotted
        wanted = Wanted(parent, name) if parent else Wanted(name)
        while not self._is_free(importer, wanted):
            wanted = wanted._replace(alias=f"{wanted.local}_module")
        importer.writer.add(wanted, beside=like)
        return wanted.local

    def _is_free(self, importer: Importer, wanted: Wanted) -> bool:
        """Tell whether an import would take a name that the file neither has nor uses, and will not get."""
        is_used = any(each.scopes for each in importer.mentions([wanted.local]))
        is_starred = self._bindings.star_source(importer.path, wanted.local) is not None
        return not is_used and not is_starred and not importer.writer.adds_rival(wanted)

    def _follow_stars(self, names: list[str]) -> None:
        """Import the names one by one where `from origin import *` brought them and they are still wanted."""
        move = self._move
        for file, record in self._star_importers(move.origin.path):
            if file.path == move.destination.path:
                continue
            importer = self.importer(file)
            passes_on = is_package(file.path) or bool(self._star_importers(file.path))
            for name in names:
                is_used = any(each.scopes[-1:] == (0,) for each in importer.mentions([name]))
                is_wanted = passes_on or is_used or (file.path, name) in move.relays
                if is_wanted and move.is_moved(self._bindings.own(file.path, name)):
                    module = importer.naming.name(self._stem, like=record.module)
                    importer.writer.add(Wanted(module, name), beside=record)
                    self.is_imported = True

    def _star_importers(self, path: str) -> list[tuple[File, Import]]:
        return [
            (self._unit.project.file_or_new(importer), record)
            for importer in self._stars.importers.get(path, ())
            if (survey := self._unit.survey(importer, self._move.names))
            for record in survey.imports
            if record.name == "*" and path in self._modules.locate(importer, record.module).paths
        ]
