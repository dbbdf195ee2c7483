"""Writes the imports that definitions need after a move, in the two files between which they move."""

import builtins
import re
import sys
from collections.abc import Sequence

from betools.messages import say
from betools.refactoring import prose
from betools.refactoring.bindings import Outside, Place
from betools.refactoring.edits import Edits
from betools.refactoring.moving import Move
from betools.refactoring.python.following import Followers
from betools.refactoring.python.import_text import Wanted, remove_items
from betools.refactoring.python.loading import libraries_needed, modules_loaded, optional_libraries
from betools.refactoring.python.module_names import check_new_module
from betools.refactoring.python.modules import Modules, is_package, relative_stem, stem_of
from betools.refactoring.python.naming import add_package_files
from betools.refactoring.python.stars import Stars
from betools.refactoring.records import Import, Mention
from betools.structure.base.spans import text_of

_ABOUT_THE_MODULE = ("__name__", "__file__", "__package__", "__doc__", "__path__", "__spec__", "globals")
_EFFECT = re.compile(rb"\w+(?:[(\[]|\.\w)")
"""The start of a top-level call, or of an assignment to an item or a member."""


def write_move(modules: Modules, stars: Stars, move: Move, edits: Edits) -> None:
    """Write all the imports of a move."""
    if not move.destination.document.exists:
        add_package_files(modules, move.origin.path, move.destination.path, edits)
        edits.insert(move.destination.path, 0, "")
    followers = Followers(modules, stars, move, edits)
    _Ends(modules, move, edits, followers).write()

    def may_hide(meaning: object) -> bool:
        return move.is_moved(meaning) and not followers.is_wanted_whole

    if not move.destination.document.exists:
        old, new = move.origin.path, move.destination.path
        check_new_module(modules, move.bindings, edits, old, new, may_hide=may_hide)


class _Ends:
    """The origin and the destination."""

    def __init__(self, modules: Modules, move: Move, edits: Edits, followers: Followers) -> None:
        self._modules, self._move, self._edits, self._bindings = modules, move, edits, move.bindings
        self._followers = followers
        self._origin = self._followers.importer(move.origin)
        self._destination = self._followers.importer(move.destination)
        self._copied: list[Import] = []
        self._needs_origin = False

    def write(self) -> None:
        move = self._move
        self._copy_futures()
        self._shorten_own_members()
        for name, uses in move.needs.items():
            if all(self._edits.is_replaced(move.origin.path, each.start) for each in uses):
                self._copied += self._origin.imports_behind(uses[0])
            elif any(each.role != "other" for each in uses):
                self._supply(name, uses)
        for record in move.survey.imports:
            if move.takes(record.start):
                self._origin.writer.redirect(record, self._from_destination(record))
        kept = [name for name in move.names if self._keeps(name)]
        for name in kept:
            module = self._origin.naming.name(stem_of(move.destination.path))
            wanted = Wanted(module, name, name if move.origin.path.endswith(".pyi") else "")
            for_typing = self._loads_origin() and self._only_annotate(move.remaining[name])
            self._origin.writer.add(wanted, for_typing=for_typing)
            # The import comes before any line that took the built-in name while the module lacked its own.
            for each in (each for each in move.remaining[name] if each.role == "other"):
                self._edits.leave(move.origin.path, each.start)
        self._drop_unused(self._followers.reached_through_origin())
        self._followers.follow(kept)
        if not kept:
            self._leave_registrations()
        if move.users:
            self._leave_set_up()
        self._leave_later_patches()
        self._followers.finish()
        self._leave_new_needs()

    def _leave_new_needs(self) -> None:
        """List the definitions if a package or a module may come to need what was optional."""
        move, unit, project = self._move, self._bindings.unit, self._edits.project
        texts = self._edits.changed_texts()
        after = unit.changed(texts)
        ends = {move.origin.path, move.destination.path}
        outermost = {[*unit.packages(path), path][0] for path in ends}
        warnings = []
        for package in sorted(filter(is_package, outermost)):
            if new := libraries_needed(after, package) - libraries_needed(unit, package):
                warnings.append(self._needs_warning(package, new))
            certain = ends & modules_loaded(unit, package, always=True)
            for path in ends & modules_loaded(unit, package, always=False) - certain if certain else ():
                warnings.append(say("refactor.conditional", file=project.name_of(path).name))
        if optional := {name for path in ends for name in optional_libraries(unit, path)}:
            for path in sorted(texts.keys() & project.paths) if not warnings else ():
                if new := optional & libraries_needed(after, path) - libraries_needed(unit, path):
                    warnings.append(self._needs_warning(path, new))
        for warning in warnings:
            project.session.warn(warning)
            self._edits.leave(move.origin.path, move.survey.definitions[move.names[0]].start)

    def _needs_warning(self, path: str, libraries: set[str]) -> str:
        file = self._edits.project.name_of(path).name
        return say("refactor.new_libraries", file=file, names=", ".join(sorted(libraries)))

    def _leave_set_up(self) -> None:
        """List the origin's statements that fill or register a moved name, since its users now skip them."""
        move = self._move
        for mention in (each for name in move.names for each in move.remaining.get(name, ())):
            line = prose.before(move.origin.text, mention.start) + prose.after(
                move.origin.text, mention.start
            )
            is_decorator = line.lstrip().startswith(b"@%b." % mention.word.encode())
            if (
                mention.runs_on_load
                and mention.start < move.survey.end
                and (is_decorator or _EFFECT.match(line))
            ):
                self._edits.leave(move.origin.path, mention.start)

    def _leave_later_patches(self) -> None:
        """List where the origin changes one of its classes, which now happens before the moved code runs."""
        move, definitions = self._move, self._move.survey.definitions
        if not any(
            each.runs_on_load for name in move.needs.keys() & definitions for each in move.needs[name]
        ):
            return
        for each in move.survey.mentions:
            is_later = each.start > move.parts[0].start and not move.takes(each.start)
            if is_later and each.owner and each.role == "binding" and each.runs_on_load:
                owner = definitions.get(text_of(move.origin.text, each.owner).decode(errors="replace"))
                if owner and owner.kind == "class":
                    self._edits.leave(move.origin.path, each.start)

    def _copy_futures(self) -> None:
        move = self._move
        is_annotated = any(move.takes(each.start) for each in move.survey.details.annotations)
        for record in move.survey.imports:
            is_needed = is_annotated or record.name != "annotations" or not move.destination.text.strip()
            if record.module == "__future__" and is_needed and record.name not in move.arrival.imported:
                self._destination.writer.add(Wanted.like(record))

    def _shorten_own_members(self) -> None:
        """Change `util.load` to `load` in code that moves into `util`, which should not import itself."""
        move, origin = self._move, self._origin
        for each in move.survey.mentions:
            if each.owner and each.word in move.arrival.definitions and move.takes(each.start):
                is_own = self._bindings.provider(origin.path, each.ref) == move.destination.path
                if is_own and origin.can_stand_alone(each):
                    self._edits.replace(origin.path, each.owner.start, each.start, "")

    def _supply(self, name: str, uses: Sequence[Mention]) -> None:
        """Give the destination a name that the moved code took from the origin."""
        move, origin, writer = self._move, self._move.origin.path, self._destination.writer
        meaning = self._bindings.own(origin, name)
        imports = [each for each in move.survey.imports if each.is_top_level and each.local == name]
        is_there = name in move.arrival.definitions or name in move.arrival.imported
        is_defined = name in move.survey.definitions
        is_out_of_reach = name in _ABOUT_THE_MODULE or (
            is_defined and name in move.survey.details.script_only
        )
        if is_out_of_reach or (not is_there and all(each.role == "example" for each in uses)):
            for each in uses:
                self._edits.leave(origin, each.start)
        elif is_defined or any(each.details.statement.guard == "other" for each in imports):
            is_used_back = any(
                each.role == "use" for moved in move.names for each in move.remaining.get(moved, ())
            )
            for_typing = name in move.survey.details.typing_only or (
                is_used_back and self._only_annotate(uses)
            )
            if not self._has_at_run_time(name) and not (for_typing and is_there):
                writer.add(
                    Wanted(self._destination.naming.name(stem_of(origin)), name), for_typing=for_typing
                )
                self._needs_origin |= not for_typing
        elif imports:
            for record in self._used(imports):
                self._copy(record)
        elif star := self._bindings.star_source(origin, name):
            if self._bindings.own(move.destination.path, name) != meaning:
                writer.add(Wanted(self._respelled(star), name))
        elif meaning is not None and not _is_built_in(name):
            # Only a star import from outside can have brought it.
            for star in move.survey.stars:
                if not self._modules.locate(origin, star).paths and star not in move.arrival.stars:
                    writer.add(Wanted(self._respelled(star), "*"))

    def _only_annotate(self, uses: Sequence[Mention]) -> bool:
        """Tell whether an import for type checkers would serve these uses, and so could spare a cycle."""
        details, is_deferred = self._move.survey.details, "annotations" in self._move.survey.imported
        return is_deferred and all(
            any(each.start in part for part in details.annotations)
            and not any(each.start in part for part in details.fields)
            for each in uses
        )

    def _loads_origin(self) -> bool:
        """Tell whether the destination will import the origin while it loads."""
        move = self._move
        imports = (each for each in move.arrival.imports if each.runs_on_load and each.name not in move.names)
        sources = (self._modules.locate(move.destination.path, each.module).paths for each in imports)
        return self._needs_origin or any(move.origin.path in paths for paths in sources)

    def _has_at_run_time(self, name: str) -> bool:
        imports = self._move.arrival.imports
        return any(each.local == name and each.is_top_level and each.runs_on_load for each in imports)

    def _used(self, imports: list[Import]) -> list[Import]:
        """Of `import os.path` and `import os.abc`, give those that the moved code spells, or else all."""
        text = b"".join(self._move.origin.text[part.start : part.stop] for part in self._move.parts)
        return [each for each in imports if each.name or each.module.encode() in text] or imports

    def _copy(self, record: Import) -> None:
        move, wanted = self._move, self._from_destination(record)
        self._copied.append(record)
        paths = self._modules.locate(move.origin.path, record.module).paths
        if record.name and move.destination.path in paths and record.name in move.arrival.definitions:
            if record.local != record.name:
                move.epilogue.append(f"{record.local} = {record.name}")
            return
        for_typing = record.details.statement.guard == "typing"
        present = (each for each in move.arrival.imports if each.is_top_level and each.local == record.local)
        is_present = any(
            (for_typing or each.runs_on_load) and (record.name or each.module == record.module)
            for each in present
        )
        if not is_present and record.local not in move.arrival.definitions:
            self._destination.writer.add(wanted, for_typing=for_typing)

    def _from_destination(self, record: Import) -> Wanted:
        """Spell one of the origin's imports as the destination must."""
        wanted = Wanted.like(record)._replace(module=self._respelled(record.module))
        if not wanted.module:
            return Wanted(record.name, "", wanted.alias)
        return wanted

    def _respelled(self, module: str) -> str:
        stem = relative_stem(self._move.origin.path, module) if module.startswith(".") else None
        if stem is None or (
            relative_stem(self._move.destination.path, module) == stem and self._is_neighbour()
        ):
            return module
        return self._destination.naming.name(stem, like=module)

    def _is_neighbour(self) -> bool:
        return self._move.origin.path.rpartition("/")[0] == self._move.destination.path.rpartition("/")[0]

    def _keeps(self, name: str) -> bool:
        """Tell whether the origin must import a name that has moved."""
        move, uses = self._move, self._move.remaining.get(name, ())
        if any(each.role == "use" for each in uses):
            return True
        exports = [each for each in uses if each.role == "export"]
        if exports and not self._loads_origin():
            return True
        # An import for the sake of `__all__` alone would close a cycle, so the entry goes.
        strings = [range(each.start - 1, each.end + 1) for each in exports]
        remove_items(self._edits, move.origin.path, move.origin.text, strings, keeps_comma=True)
        for each in uses:
            if each.role == "example":
                self._edits.leave(move.origin.path, each.start)
        return False

    def _drop_unused(self, reached: set[str]) -> None:
        move = self._move
        for record in self._copied:
            meaning = self._bindings.own(move.origin.path, record.local)
            is_offered = is_package(move.origin.path) and isinstance(meaning, Place)
            is_reexport = record.details.has_alias and record.local == (record.name or record.module)
            is_public = is_reexport or (is_offered and move.survey.details.public is None)
            if record.local not in move.remaining and record.local not in reached and not is_public:
                self._origin.writer.drop(record)
        guarded = [each for each in move.survey.imports if each.details.statement.guard == "typing"]
        is_guard_gone = guarded and all(map(self._origin.writer.drops, guarded))
        if is_guard_gone and len(move.remaining.get("TYPE_CHECKING", ())) == 1:
            statement = guarded[0].details.statement
            if statement.typing_block and statement.block_size == len(
                {each.details.statement.extent for each in guarded}
            ):
                for record in move.survey.imports:
                    if record.local == "TYPE_CHECKING":
                        self._origin.writer.drop(record)

    def _leave_registrations(self) -> None:
        """List decorators that may register a definition, since the new module may never be loaded."""
        move, origin = self._move, self._move.origin.path
        starts = {each.start + 1 for each in move.survey.details.decorators if move.takes(each.start)}
        for mention in (each for each in move.survey.mentions if each.start in starts and each.scopes):
            meaning = self._bindings.meaning(origin, mention.ref)
            is_standard = all(
                (ref.module or "").partition(".")[0] in sys.stdlib_module_names
                for ref in move.survey.imported.get(mention.word, ())
            )
            if not (isinstance(meaning, Outside) and is_standard) and not self._followers.is_imported:
                self._edits.leave(origin, mention.start)


def _is_built_in(name: str) -> bool:
    return hasattr(builtins, name)
