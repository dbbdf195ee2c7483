"""Makes the files that import moved definitions take them from the destination."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from betools.refactoring.conflicts import clash, taken
from betools.refactoring.edits import Edits
from betools.refactoring.javascript.built_ins import RESERVED
from betools.refactoring.javascript.details import SELF
from betools.refactoring.javascript.finding import importers_of, is_used_whole, member_follows
from betools.refactoring.javascript.importers import Importer
from betools.refactoring.javascript.modules import Modules
from betools.refactoring.javascript.style import Frame, Wanted
from betools.refactoring.javascript.suffixes import is_index, is_served, split_suffix
from betools.refactoring.moving import Move
from betools.refactoring.project import File
from betools.refactoring.records import DEFAULT, Import, Mention, Ref
from betools.refactoring.targets import sound_survey
from betools.structure.base.spans import text_of


class Followers:
    def __init__(self, modules: Modules, move: Move, edits: Edits, exports: Mapping[str, str]) -> None:
        """`exports` are the names that leave the origin, each with its name at the destination."""
        self._modules, self._move, self._edits, self._exports = modules, move, edits, exports
        self._unit = move.bindings.unit
        self._origin, self._destination = move.origin.path, move.destination.path
        self.files = importers_of(self._unit.project, modules, [self._origin]) if exports else []
        self._importers: dict[str, Importer] = {}
        self._namespaces: dict[tuple[str, int, str], str] = {}
        self._barrels: list[tuple[Importer, Import]] = []
        self.needs_origin = False
        """Whether some code may still reach a moved name through the origin, which then passes it on."""

    def importer(self, file: File) -> Importer:
        """Give the one writer of a file's imports."""
        if file.path not in self._importers:
            # A file far away may be built by other rules, as a test for Deno is.
            part = self._part_of(file)
            near = [each for each in self.files if is_served(each.language) and self._part_of(each) == part]
            examples = [self._move.origin, self._move.destination, *near[:3]]
            self._importers[file.path] = Importer(self._unit, self._modules, file, self._edits, examples)
        return self._importers[file.path]

    def follow(self) -> None:
        """Redirect the imports that name what moves, and the members that are read from the origin."""
        for file in self.files:
            if not is_served(file.language):
                continue
            if self._unit.survey(file.path, self._exports) is None:
                self.needs_origin = True
                continue
            importer = self.importer(file)
            for record in importer.survey.imports:
                paths, is_sure = self._modules.locate(file.path, record.module)
                if self._origin in paths and not is_sure:
                    self.needs_origin = True
                elif self._origin in paths and file.path != self._origin:
                    self._follow(importer, record)
        self._drop_detours()

    def follow_stars(self, types: frozenset[str]) -> bool:
        """Have each `export *` of the origin go on offering the moved names. Tell whether there is one."""
        for importer, record in self._barrels if not self.needs_origin else ():
            stars = (self._modules.locate(importer.path, each).paths for each in importer.survey.stars)
            if importer.path == self._destination or any(self._destination in each for each in stars):
                continue
            module = importer.specifier(self._destination, self._modules.route(importer.path, record.module))
            for name in self._exports:
                if name == DEFAULT or name in (importer.survey.exports or ()):
                    continue
                is_type = record.details.is_type or name in types
                importer.add(Wanted(Frame("export"), module, "named", name, name, is_type), record)
        return bool(self._barrels)

    def finish(self) -> None:
        for path, importer in self._importers.items():
            importer.finish(self._move.parts if path == self._origin else ())

    def namespace(self, importer: Importer, target: str, like: Import | None = None) -> str:
        """Give the name under which a file has a whole module, importing it if need be."""
        key = importer.path, like.details.scope if like else 0, target
        if key not in self._namespaces:
            stem = split_suffix(target)[0]
            word = posixpath.basename(posixpath.dirname(stem) if is_index(target) else stem)
            words = re.findall(r"[^\W_]+", word)
            base = "".join([*words[:1], *map(str.capitalize, words[1:])]).lstrip("0123456789") or "moved"
            names = (base + str(count or "") for count in range(1000) if count != 1)
            name = next(each for each in names if each not in RESERVED and importer.is_free(each))
            wanted = importer.new_import(target, "", name)
            if like:
                module = importer.specifier(target, self._modules.route(importer.path, like.module))
                wanted = Wanted.like(importer.file.text, like)._replace(module=module, alias=name)
            importer.add(wanted, like)
            self._namespaces[key] = name
        return self._namespaces[key]

    def rebind(self, importer: Importer, uses: Sequence[Mention], name: str) -> None:
        """Put a top-level name in place of an alias or a member, now that both are in one file."""
        survey = sound_survey(self._unit, importer.file, [name])
        inner = [each for each in survey.mentions if each.word == name and each.scopes[-1:] not in ((), (0,))]
        for use in uses:
            if rival := clash(survey._replace(mentions=inner), [use], name):
                raise taken(self._unit.project, importer.path, rival.start, name)
            if use.owner is None:
                keeps_export = use.role == "export" and not _has_alias(importer.file, use)
                form = "{new} as {old}" if keeps_export else use.form
                self._edits.replace(importer.path, use.start, use.end, form.format(old=use.word, new=name))
            elif _is_dotted(importer.file, use) and not inner:
                self._edits.replace(importer.path, use.owner.start, use.end, name)
            else:
                self._edits.leave(importer.path, use.start)

    def is_unused(self, importer: Importer, record: Import) -> bool:
        """Tell whether edits have replaced every use of an import."""
        return all(self._edits.is_replaced(importer.path, each.start) for each in importer.uses_of(record))

    def follow_own_members(self) -> None:
        """Change an `exports.a` whose two ends are no longer in one file."""
        move, origin = self._move, self.importer(self._move.origin)
        for each in move.survey.mentions:
            stays_together = move.takes(each.start) == (each.word in self._exports)
            if stays_together or each.owner is None or each.role != "use":
                continue
            is_on_this = text_of(move.origin.text, each.owner) == b"this"
            if each.ref == Ref(SELF, (each.word,)):
                if move.takes(each.start):
                    name = self.namespace(self.importer(move.destination), self._origin)
                else:
                    name = self.namespace(origin, self._destination)
                self._edits.replace(self._origin, each.owner.start, each.owner.stop, name)
            elif each.word in (move.survey.exports or ()) and each.ref is None and is_on_this:
                # In a function that is called as `util.load()`, `this` is the module.
                self._edits.leave(self._origin, each.start)

    def _part_of(self, file: File) -> tuple[str, str]:
        """Give a file's package, and the first folder of its path."""
        return self._modules.aliases.manifest_of(file.path), posixpath.dirname(file.path).partition("/")[0]

    def _follow(self, importer: Importer, record: Import) -> None:
        form = record.details.form
        if form == "star":
            self._barrels.append((importer, record))
        elif form == "mock":
            self._edits.leave(importer.path, record.start)
        elif form == "inline":
            self._follow_inline(importer, record)
        elif form in ("namespace", "whole") or (
            record.name == DEFAULT and self._move.survey.details.format == "commonjs"
        ):
            self._follow_namespace(importer, record)
        elif record.name in self._exports and importer.path == self._destination:
            self._follow_in_destination(importer, record, record.name)
        elif record.name in self._exports:
            module = importer.specifier(self._destination, self._modules.route(importer.path, record.module))
            wanted = Wanted.like(importer.file.text, record).named(self._exports[record.name])
            importer.drop(record)
            importer.add(wanted._replace(module=module), record)

    def _drop_detours(self) -> None:
        """Drop the destination's imports that reach a moved name through another module, such as a barrel."""
        bindings, importer = self._move.bindings, self.importer(self._move.destination)
        names = {bindings.exported(self._origin, name): name for name in self._exports}
        for record in importer.survey.imports:
            is_named = record.is_top_level and record.details.form in ("named", "default")
            if is_named and self._origin not in self._modules.locate(importer.path, record.module).paths:
                meaning = bindings.meaning(importer.path, Ref(record.module, (record.name,)))
                if self._move.is_moved(meaning) and meaning in names:
                    self._follow_in_destination(importer, record, names[meaning])

    def _follow_in_destination(self, importer: Importer, record: Import, name: str) -> None:
        """Drop an import of what the origin exports under this name."""
        local, exported = self._local_of(name), record.details.exported
        importer.drop(record)
        if exported and exported != self._exports[name]:
            item = local if local == exported else f"{local} as {exported}"
            keywords = "export type" if record.details.is_type else "export"
            style = importer.style
            self._move.epilogue.append(f"{keywords} {style.braces([item])}{style.semicolon}")
        elif record.local and record.local != local:
            self.rebind(importer, importer.uses_of(record), local)

    def _follow_namespace(self, importer: Importer, record: Import) -> None:
        uses = importer.uses_of(record) if record.local else []
        self.needs_origin |= is_used_whole(self._unit, importer.file, record)
        owners = {range(each.start, each.end) for each in uses}
        members = [each for each in importer.mentions(self._exports) if each.owner in owners]
        for member in members:
            assert member.owner is not None
            if member.role == "binding" or not _is_dotted(importer.file, member):
                # A test that replaces the member must now do so in the destination.
                self.needs_origin = True
                self._edits.leave(importer.path, member.start)
            elif importer.path == self._destination:
                self.rebind(importer, [member], self._local_of(member.word))
            else:
                name = self.namespace(importer, self._destination, record)
                self._edits.replace(importer.path, member.owner.start, member.owner.stop, name)
                self._edits.replace(importer.path, member.start, member.end, self._exports[member.word])
        if members and self.is_unused(importer, record):
            importer.drop(record)

    def _follow_inline(self, importer: Importer, record: Import) -> None:
        text, statement = importer.file.text, record.details.statement
        self.needs_origin |= is_used_whole(self._unit, importer.file, record)
        if not member_follows(text, statement.extent.stop):
            return
        for member in self._members_of(importer, statement.extent):
            module = importer.specifier(self._destination, self._modules.route(importer.path, record.module))
            self._edits.replace(importer.path, statement.specifier.start, statement.specifier.stop, module)
            self._edits.replace(importer.path, member.start, member.end, self._exports[member.word])

    def _members_of(self, importer: Importer, call: range) -> Iterator[Mention]:
        for each in importer.mentions(self._exports):
            if each.owner and call.start in each.owner and each.owner.stop <= call.stop + 1:
                yield each

    def _local_of(self, exported: str) -> str:
        return str(next(each.local for each in self._move.survey.details.exports if each.name == exported))


def _is_dotted(file: File, member: Mention) -> bool:
    return file.text[member.start - 1] not in b"\"'`"


def _has_alias(file: File, mention: Mention) -> bool:
    return re.compile(rb"\s+as\s").match(file.text, mention.end) is not None
