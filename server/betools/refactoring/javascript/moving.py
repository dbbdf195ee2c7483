"""Writes the imports and exports that a move needs in its origin and its destination."""

import posixpath
import re
from collections.abc import Sequence

from betools.errors import ConflictError, InvalidError
from betools.messages import say
from betools.refactoring import prose
from betools.refactoring.conflicts import taken
from betools.refactoring.edits import Edits
from betools.refactoring.javascript.details import Details, Export, Format
from betools.refactoring.javascript.finding import importers_of
from betools.refactoring.javascript.following import Followers
from betools.refactoring.javascript.modules import Modules, split_query
from betools.refactoring.javascript.offering import Offering
from betools.refactoring.javascript.relocating import leave_places, rebased
from betools.refactoring.javascript.style import Frame, Wanted
from betools.refactoring.javascript.suffixes import TYPESCRIPT, is_declaration, is_relative
from betools.refactoring.moving import Move
from betools.refactoring.records import DEFAULT, Import, Mention, Ref
from betools.structure.base.spans import text_of

_JSX_FACTORIES = ("React", "h", "Fragment")
_EXPORT_FOLLOWS = re.compile(rb"(?:\.exports)?\.(?!exports\b)\w")


def write_move(before: Modules, move: Move, edits: Edits) -> None:
    """Write all the imports and exports of a move."""
    modules = Modules({*before.paths, move.destination.path}, before.aliases)
    _check_hiding(before, modules, move)
    _Ends(modules, move, edits).write()


def _check_hiding(before: Modules, after: Modules, move: Move) -> None:
    """Refuse a new file that would capture the specifiers of another module."""
    unit, destination = move.bindings.unit, move.destination.path
    hidden = before.hidden_by(destination)
    if hidden is None:
        return
    for file in importers_of(unit.project, before, [hidden]):
        survey = unit.survey(file.path)
        for record in survey.imports if survey else ():
            if before.route(file.path, record.module) != after.route(file.path, record.module):
                new, old = (unit.project.name_of(path).name for path in (destination, hidden))
                raise ConflictError(say("javascript.hides", file=new, hidden=old))


class _Ends:
    """The origin and the destination."""

    def __init__(self, modules: Modules, move: Move, edits: Edits) -> None:
        self._modules, self._move, self._edits = modules, move, edits
        self._details: Details = move.survey.details
        self._leaving = [
            each for each in self._details.exports if each.local in move.names and each.form != "whole"
        ]
        has_default = DEFAULT in (move.arrival.exports or ()) and not move.is_moved(
            move.bindings.exported(move.destination.path, DEFAULT)
        )
        self._names = {
            each.name: each.local if each.name == DEFAULT and has_default else each.name
            for each in self._leaving
        }
        """Each export that leaves, with its name at the destination."""
        self._followers = Followers(modules, move, edits, self._names)
        self._origin = self._followers.importer(move.origin)
        self._destination = self._followers.importer(move.destination)
        self._origin.format = self._destination.format = self._common_format()
        self._offered = Offering(modules, move, edits, self._origin)
        self._arriving = Offering(modules, move, edits, self._destination)

    def write(self) -> None:
        move, followers = self._move, self._followers
        if not move.destination.text.strip():
            pragmas = [text_of(move.origin.text, each).rstrip(b"\r") for each in self._details.pragmas]
            self._edits.insert(move.destination.path, 0, b"\n".join([*pragmas, b"\n"]) if pragmas else b"")
        if self._origin.format == "script":
            self._leave_definitions()
            return
        for export in sorted(self._leaving, key=lambda each: each.form != "declared"):
            self._arriving.gain(self._names[export.name], export.local, export)
        followers.follow()
        followers.needs_origin |= self._modules.is_entry(move.origin.path)
        types = frozenset(
            each.name for each in self._leaving if each.is_type or each.local in self._details.types
        )
        is_starred = followers.follow_stars(types)
        self._supply_needs()
        self._follow_inner_imports()
        followers.follow_own_members()
        self._keep_in_origin(types)
        self._leave_own_module()
        self._leave_effects(is_offered=is_starred or followers.needs_origin)
        if not self._arriving.has_exports:
            for name in move.names:
                self._arriving.name_for(name)
        followers.finish()
        self._offered.finish()
        self._arriving.finish()
        self._keep_a_module(is_starred)

    def _common_format(self) -> Format:
        """Refuse two files that could not import each other, or hold each other's code."""
        move, project = self._move, self._edits.project
        origin, destination = move.origin.path, move.destination.path
        formats: set[Format] = {self._origin.format, self._destination.format} - {"script"}
        for path in (origin, destination):
            is_typed_as_module = path.endswith(".js") and self._modules.aliases.is_module_package(path)
            if is_typed_as_module or path.endswith((".mjs", ".mts")):
                formats.add("module")
            elif path.endswith(".cjs"):
                formats.add("commonjs")
            elif path.endswith(TYPESCRIPT) and not formats:
                formats.add("module")
        has_own_exports = any(each.form == "own" for each in self._leaving)
        misfits = (
            len(formats) > 1,
            origin.endswith(TYPESCRIPT) and not destination.endswith(TYPESCRIPT),
            has_own_exports and move.arrival.details.replaces_exports,
            is_declaration(destination) and not is_declaration(origin),
            destination.endswith((".vue", ".svelte")),
        )
        if any(misfits):
            names = {"file": project.name_of(destination).name, "origin": project.name_of(origin).name}
            raise InvalidError(say("javascript.other_kind", **names))
        if self._origin.format == "script" and self._is_shared_script():
            return "script"
        return formats.pop() if formats else "commonjs"

    def _is_shared_script(self) -> bool:
        """Tell whether the origin's names are globals, which other scripts or a page use."""
        move, name = self._move, posixpath.basename(self._move.origin.path)
        pages = self._edits.project.holding([name], rb"<script(?![^>]*module)", None)
        return bool(pages) or any(path != move.origin.path for path in move.users)

    def _leave_definitions(self) -> None:
        """No import can tell a page to load the destination, so list what moved."""
        for name in self._move.names:
            self._edits.leave(self._move.origin.path, self._move.survey.definitions[name].start)

    def _leave_own_module(self) -> None:
        """List where the moved code means its own module as a whole, as in `require.main === module`."""
        move = self._move
        for each in (*move.needs.get("module", ()), *move.needs.get("exports", ())):
            if not _EXPORT_FOLLOWS.match(move.origin.text, each.end) and not _bound(each.word, [each]):
                self._edits.leave(move.origin.path, each.start)

    def _leave_effects(self, *, is_offered: bool) -> None:
        """List the code that may no longer run, since its file is no longer the one that is loaded."""
        move, origin = self._move, self._move.origin
        users = {each.word for path in move.users.keys() - {origin.path} for each in move.users[path]}
        is_used = is_offered or self._followers.files or any(name in move.remaining for name in move.names)
        for name in move.names:
            definition, remaining = move.survey.definitions[name], move.remaining.get(name, ())
            if definition.kind != "function" and name in users:
                # Importers no longer wait for a statement such as `routes.push(…)` or `register(Cart)`.
                for each in remaining:
                    if each.scopes == (0,) and any(each.start in part for part in self._details.effects):
                        self._edits.leave(origin.path, each.start)
            is_value = definition.kind == "variable" and name not in self._details.types
            may_call = any(b"(" in text_of(origin.text, part) for part in definition.statements)
            if is_value and may_call and not is_used:
                # Nothing will load `const server = listen()`.
                self._edits.leave(origin.path, definition.start)

    def _supply_needs(self) -> None:
        """Give the destination the names that the moved code took from the origin."""
        move = self._move
        needs = {name: bound for name, uses in move.needs.items() if (bound := _bound(name, uses))}
        has_jsx = [move.takes(each) for each in self._details.jsx]
        for record in (each for each in move.survey.imports if each.is_top_level and each.local):
            is_factory = record.local in _JSX_FACTORIES and not record.details.is_type
            if record.local in needs or (is_factory and any(has_jsx)):
                self._copy(record, needs.get(record.local, []))
                is_spelled = _bound(record.local, move.remaining.get(record.local, ()))
                if not is_spelled and not (is_factory and not all(has_jsx)):
                    self._origin.drop(record)
        for name in (each for each in needs if each in move.survey.definitions):
            is_type = self._is_type(name, needs[name])
            if self._is_missing(name, is_type) and not self._arriving.declare(name):
                exported, destination = self._offered.name_for(name), self._destination
                destination.add(destination.new_import(move.origin.path, exported, name, is_type=is_type))

    def _copy(self, record: Import, uses: Sequence[Mention]) -> None:
        move, origin = self._move, self._move.origin.path
        route = self._modules.route(origin, record.module)
        if route and route.path == move.destination.path and self._take_own(record, uses):
            return
        wanted = Wanted.like(move.origin.text, record)._replace(module=self._respelled(record.module))
        # The core tells whether two imports of code are the same, but it cannot read a picture or JSON.
        is_asset = route is not None and not move.bindings.unit.survey(route.path)
        for present in move.arrival.imports if is_asset else ():
            theirs = self._modules.route(move.destination.path, present.module)
            is_same = route and theirs and route.path == theirs.path
            if present.is_top_level and present.local == record.local and not is_same:
                raise taken(self._edits.project, move.destination.path, present.start, record.local)
        if self._is_missing(record.local, wanted.is_type or self._is_type(record.local, uses)):
            self._destination.add(wanted)

    def _take_own(self, record: Import, uses: Sequence[Mention]) -> bool:
        """Make the moved code use the destination's own names for what it imported from there."""
        move = self._move
        locals_ = {each.name: each.local for each in move.arrival.details.exports if each.form != "own"}
        is_whole = record.details.form == "whole" and DEFAULT in locals_
        if name := DEFAULT if is_whole else record.name:
            if name in locals_ and locals_[name] != record.local:
                self._followers.rebind(self._origin, uses, locals_[name])
            return name in locals_
        owners = {range(each.start, each.end) for each in uses}
        members = [each for each in move.survey.mentions if each.owner in owners and each.word in locals_]
        for each in members:
            self._followers.rebind(self._origin, [each], locals_[each.word])
        return all(self._edits.is_replaced(move.origin.path, each.start) for each in uses)

    def _is_missing(self, name: str, is_type: bool) -> bool:
        """Tell whether the destination lacks a name. A type-only import goes if the value is needed."""
        arrival = self._move.arrival
        present = next((each for each in arrival.imports if each.is_top_level and each.local == name), None)
        if present and present.details.is_type and not is_type:
            self._destination.drop(present)
            return True
        return present is None and name not in arrival.definitions

    def _is_type(self, name: str, uses: Sequence[Mention]) -> bool:
        """Tell whether a type-only import would do. Decorators may keep the types of parameters as values."""
        if name in self._details.types:
            return True
        keeps_types = self._modules.aliases.compiler_option(self._move.origin.path, "emitDecoratorMetadata")
        return bool(uses) and not keeps_types and all(each.start in self._details.type_uses for each in uses)

    def _respelled(self, specifier: str) -> str:
        """Spell one of the origin's specifiers as the destination must."""
        origin, destination = self._move.origin.path, self._move.destination.path
        route = self._modules.route(origin, specifier)
        if route is None:
            return rebased(specifier, origin, destination) if is_relative(specifier) else specifier
        theirs = self._modules.route(destination, specifier)
        if theirs and theirs.path == route.path:
            return specifier
        return self._destination.specifier(route.path, route) + split_query(specifier)[1]

    def _follow_inner_imports(self) -> None:
        """Respell the `require` and `import()` calls in the moved code."""
        move, edits, origin = self._move, self._edits, self._move.origin
        for record in (each for each in move.survey.imports if move.takes(each.start)):
            specifier = record.details.statement.specifier
            edits.replace(origin.path, specifier.start, specifier.stop, self._respelled(record.module))
        if prose.folders_above(origin.path) != prose.folders_above(move.destination.path):
            for part in move.parts:
                leave_places(edits, origin, part)

    def _keep_in_origin(self, types: frozenset[str]) -> None:
        """Import what the origin still uses, and pass on what others may still take from it."""
        move, origin, destination = self._move, self._origin, self._move.destination.path
        keeps, lost = self._followers.needs_origin, list[Export]()
        for export in self._leaving:
            name = self._names[export.name]
            if export.form == "declared" and keeps:
                module = origin.specifier(destination)
                origin.add(Wanted(Frame("export"), module, "named", name, export.name, export.name in types))
            elif export.form == "own" and keeps:
                module = self._followers.namespace(origin, destination)
                line = f"module.exports.{name} = {module}.{name}{origin.style.semicolon}\n"
                self._edits.insert_lines(origin.path, len(move.origin.text), line)
            elif export.form not in ("declared", "own") and not keeps:
                self._offered.lose(export)
                lost.append(export)
        for name in move.names:
            uses = [
                each
                for each in _bound(name, move.remaining.get(name, ()))
                if not any(each.start in (gone.extent if gone.listing else gone.statement) for gone in lost)
            ]
            if uses and not self._offered.declare(name):
                exported = self._arriving.name_for(name)
                origin.add(origin.new_import(destination, exported, name, is_type=self._is_type(name, uses)))

    def _keep_a_module(self, is_starred: bool) -> None:
        """With no import or export left, TypeScript would take the origin's names for globals."""
        origin, move = self._origin, self._move
        is_module = origin.path.endswith(TYPESCRIPT) and self._details.format == "module"
        if not is_module or origin.keeps_statements or self._offered.has_exports:
            return
        has_more = any("@" not in name and name not in move.names for name in move.survey.definitions)
        if is_starred or has_more or self._followers.files:
            line = f"export {{}}{origin.style.semicolon}\n"
            self._edits.insert_lines(origin.path, len(origin.file.text), line)


def _bound(name: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Keep the mentions that mean the top-level name, and no global type or value of the same spelling."""
    return [each for each in mentions if each.ref == Ref(None, (name,))]
