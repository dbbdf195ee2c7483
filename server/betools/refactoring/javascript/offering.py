"""Changes what the origin and the destination of a move export."""

from collections import defaultdict

from betools.refactoring.bindings import is_sure
from betools.refactoring.conflicts import taken
from betools.refactoring.edits import Edits
from betools.refactoring.javascript.details import Details, Export, Listing
from betools.refactoring.javascript.finding import barrels_over
from betools.refactoring.javascript.importers import Importer
from betools.refactoring.javascript.listings import edit_listing, remove_statement
from betools.refactoring.javascript.modules import Modules
from betools.refactoring.javascript.suffixes import is_declaration
from betools.refactoring.moving import Move
from betools.refactoring.records import DEFAULT
from betools.structure.base.spans import text_of


class Offering:
    """The exports that one of the two files gains and loses. All the names are defined in the origin."""

    def __init__(self, modules: Modules, move: Move, edits: Edits, importer: Importer) -> None:
        self._modules, self._move, self._edits, self._importer = modules, move, edits, importer
        self._details: Details = importer.survey.details
        self._is_destination = importer.path == move.destination.path
        self._gained: dict[str, str] = {}
        """Each new export, with its local name."""
        self._entries: list[str] = []
        self._lines: list[str] = []
        self._lost: list[Export] = []

    def name_for(self, local: str) -> str:
        """Give a name under which the file exports a top-level name, exporting it if need be."""
        names = [name for name, each in self._gained.items() if each == local]
        if not self._is_destination:
            names += [each.name for each in self._details.exports if each.local == local and not each.is_type]
        if names:
            return local if local in names else names[0]
        self.gain(local, local)
        survey = self._move.survey
        must_spell_types = self._modules.aliases.compiler_option(self._importer.path, "isolatedDeclarations")
        if must_spell_types and local not in survey.details.types:
            # The compiler then infers no type for an export, so this one may need an annotation.
            self._edits.leave(self._move.origin.path, survey.definitions[local].start)
        return local

    def gain(self, name: str, local: str, like: Export | None = None) -> None:
        """Export a name. `like` is its export in the origin, which may move with it."""
        origin, style = self._move.origin.path, self._importer.style
        if like and like.form == "declared" and name != like.name:
            self._edits.replace(origin, like.extent.start, like.extent.stop, "export ")
        if name in self._gained:
            return
        self._gained[name] = local
        if like and like.form in ("declared", "own"):
            return
        if self._importer.format == "commonjs":
            self._assign(name, local, like)
        elif name == DEFAULT and like and like.form == "default":
            self._lines.append(f"export default {local}{style.semicolon}")
        elif (like and like.form == "listed") or not (keywords := self._move.survey.details.keywords[local]):
            head = "export type" if like and like.is_type else "export"
            item = name if name == local else f"{local} as {name}"
            self._lines.append(f"{head} {style.braces([item])}{style.semicolon}")
        else:
            for offset in keywords:
                # The first letter is replaced, so that the keyword moves with its statement.
                letter = self._move.origin.text[offset : offset + 1]
                self._edits.replace(origin, offset, offset + 1, b"export " + letter)

    def declare(self, name: str) -> bool:
        """Repeat a name's `declare` statements in this file, if it has such. Tell whether it does."""
        origin = self._move.origin
        statements = () if is_declaration(origin.path) else self._move.survey.details.ambient.get(name, ())
        self._lines += (text_of(origin.text, each).decode(errors="surrogateescape") for each in statements)
        return bool(statements)

    def lose(self, export: Export) -> None:
        """Take away an export that does not move with its definition."""
        self._lost.append(export)

    @property
    def has_exports(self) -> bool:
        kept = (each for each in self._details.exports if each not in self._lost)
        return bool(self._gained) or any(not self._move.takes(each.statement.start) for each in kept)

    def finish(self) -> None:
        file, edits, style = self._importer.file, self._edits, self._importer.style
        for name, local in self._gained.items():
            self._check_export(name, local)
        dropped: dict[Listing, list[Export]] = defaultdict(list)
        for export in self._lost:
            if export.listing:
                dropped[export.listing].append(export)
            else:
                remove_statement(edits, file, export.statement)
        exports_object = self._details.exports_object
        if exports_object and (self._entries or exports_object in dropped):
            lost = [each.extent for each in dropped.pop(exports_object, [])]
            edit_listing(edits, file, exports_object, lost, self._entries)
        elif self._entries:
            self._lines.append(f"module.exports = {style.braces(self._entries)}{style.semicolon}")
        for listing, exports in dropped.items():
            if len(exports) == len(listing.items):
                remove_statement(edits, file, exports[0].statement)
            else:
                edit_listing(edits, file, listing, [each.extent for each in exports])
        if self._is_destination:
            self._move.epilogue += self._lines
        elif self._lines:
            edits.insert_lines(file.path, len(file.text), "".join(f"{each}\n" for each in self._lines))

    def _assign(self, name: str, local: str, like: Export | None) -> None:
        details, move = self._details, self._move
        if details.exports_object:
            defined = (
                self._importer.survey.end if self._is_destination else move.survey.definitions[local].start
            )
            is_listed = defined <= details.exports_object.extent.start
        else:
            assigns = any(
                each.form in ("assigned", "own") for each in (*move.survey.details.exports, *details.exports)
            )
            is_listed = not (assigns or details.exports or details.replaces_exports)
        if is_listed:
            self._entries.append(name if name == local else f"{name}: {local}")
        else:
            is_long = details.replaces_exports or b"module.exports." in move.origin.text
            owner = "module.exports" if is_long else "exports"
            self._lines.append(f"{owner}.{name} = {local}{self._importer.style.semicolon}")

    def _check_export(self, name: str, local: str) -> None:
        """Refuse a name that the file exports already, or that would meet another in an `export *`."""
        bindings, path = self._move.bindings, self._importer.path
        paths = [path] if self._details.format != "script" else []
        if name != DEFAULT:
            paths += barrels_over(bindings.unit, self._modules, path, name)
        for each in paths:
            there = bindings.exported(each, name)
            if is_sure(there) and there != bindings.own(self._move.origin.path, local):
                raise taken(self._edits.project, each, None, name)
