"""Makes Python's imports and dotted names follow a module or a package that moves."""

import posixpath
import re
from functools import partial

from betools.refactoring import prose
from betools.refactoring.bindings import Place, Unsure
from betools.refactoring.conflicts import clash, taken
from betools.refactoring.edits import Edits
from betools.refactoring.project import File
from betools.refactoring.python import reflection
from betools.refactoring.python.import_text import Wanted
from betools.refactoring.python.importers import Importer, is_string
from betools.refactoring.python.module_names import check_new_module
from betools.refactoring.python.modules import Modules, is_python, relative_stem, stem_of
from betools.refactoring.python.naming import Naming, add_package_files
from betools.refactoring.records import Import, Mention, Ref
from betools.refactoring.relocating import Relocation
from betools.refactoring.targets import sound_survey
from betools.refactoring.words import is_distinctive, occurrences

_ABOUT_THE_PLACE = ("__file__", "__package__", "__path__")
_DOTTED_BEFORE = re.compile(rb"(?<![\w./-])(?:\w+(\\*\.))*\Z")
"""The dots may be escaped, as in a regular expression."""
_ANNOUNCES_MODULE = re.compile(rb"""(?:\bfrom|-m|module::) +\Z|:mod:`~?\Z|import_module\(["']\Z""")


def write_relocation(modules: Modules, relocation: Relocation, edits: Edits) -> None:
    """Write all that Python's files and dotted names need."""
    add_package_files(modules, relocation.old, relocation.new, edits)
    stems = _Stems(modules, relocation)
    unit = relocation.bindings.unit
    for file in relocation.files:
        if file.path in relocation.moved:
            # Its relative imports could not be followed.
            sound_survey(unit, file, [relocation.word, relocation.new_word, *_ABOUT_THE_PLACE])
        if unit.survey(file.path, [relocation.word, relocation.new_word]):
            _Follower(modules, relocation, stems, file, edits).write()
    if stems.old != stems.new:
        may_hide = partial(_may_hide, relocation, stems)
        check_new_module(
            modules,
            relocation.bindings,
            edits,
            relocation.old,
            relocation.new,
            leaving=relocation.moved,
            may_hide=may_hide,
        )
        for path, offset in reflection.in_package(relocation.bindings, posixpath.dirname(stems.old)):
            edits.leave(path, offset)
    for file in relocation.holders:
        _follow_in_prose(modules, relocation, stems, file, edits)


def _may_hide(relocation: Relocation, stems: "_Stems", meaning: object) -> bool:
    """Tell whether the module may share its new name with something in its package.

    `from .load import load` is common, and does no harm unless a file wants the module from the package.
    """
    if not isinstance(meaning, Place) or meaning.path not in relocation.moved:
        return False
    if not meaning.names:
        return stems.is_moved_module(meaning)
    bindings = relocation.bindings
    for path in (file.path for file in relocation.files):
        if survey := bindings.unit.survey(path, [relocation.word]):
            members = (each.ref for each in survey.mentions if each.ref and each.ref.steps)
            # `import shop.load as m` reads the module from its package too.
            plain = (stems.meant(path, each.module) for each in survey.imports if not each.name)
            if any(stems.is_moved_module(bindings.meaning(path, each)) for each in members) or any(
                each and stems.after(each[0]) != each[0] for each in plain
            ):
                return False
    return True


class _Stems:
    """Where each module is afterwards."""

    def __init__(self, modules: Modules, relocation: Relocation) -> None:
        self._modules = modules
        self._is_folder = relocation.old not in relocation.moved
        self.old, self.new = (
            (relocation.old, relocation.new)
            if self._is_folder
            else map(stem_of, (relocation.old, relocation.new))
        )
        self.keeps_parent = posixpath.dirname(self.old) == posixpath.dirname(self.new)

    def after(self, stem: str) -> str:
        if stem == self.old or (self._is_folder and stem.startswith(f"{self.old}/")):
            return self.new + stem[len(self.old) :]
        return stem

    def is_moved_module(self, meaning: object) -> bool:
        return isinstance(meaning, Place) and not meaning.names and stem_of(meaning.path) == self.old

    def meant(self, path: str, module: str) -> tuple[str, bool] | None:
        """Give the stem that an import means, and whether that is sure. Its file may be built later."""
        if module.startswith("."):
            stem = relative_stem(path, module)
            return None if stem is None else (stem, True)
        parts = module.split(".")
        for count in range(len(parts), 0, -1):
            paths, is_sure = self._modules.locate(path, ".".join(parts[:count]))
            if stems := [posixpath.join(stem_of(each), *parts[count:]) for each in paths]:
                moved = (each for each in stems if self.after(each) != each)
                return (stems[0], True) if is_sure else (next(moved, stems[0]), False)
        return None

    def holds_root(self, stem: str, module: str) -> bool:
        """Tell whether the folder from which an absolute import starts moves too, so the import stays."""
        root = stem[: -len(module)].rstrip("/")
        return not module.startswith(".") and self._is_folder and self.after(root) != root


class _Follower:
    """One file's imports of what moves, and its uses of the module's name."""

    def __init__(
        self, modules: Modules, relocation: Relocation, stems: _Stems, file: File, edits: Edits
    ) -> None:
        self._modules, self._relocation, self._stems, self._edits = modules, relocation, stems, edits
        self._bindings, self._path = relocation.bindings, file.path
        self._importer = Importer(modules, relocation.bindings, file, edits)
        self._renamed: dict[int, str] = {}
        """By the start of an import that bound the old name, what its uses become."""
        self._dotted: set[str] = set()
        """The modules that plain imports load afterwards."""

    def write(self) -> None:
        importer, relocation = self._importer, self._relocation
        for record in importer.survey.imports:
            self._follow_import(record)
        for mention in importer.mentions([relocation.word]):
            if mention.role in ("use", "binding", "export", "example"):
                self._follow_use(mention)
            elif mention.role == "import" and self._is_made_at_run_time(mention.ref):
                self._edits.leave(self._path, mention.start)
        self._keep_old_packages()
        if self._path in relocation.moved and not self._stems.keeps_parent:
            for mention in importer.mentions(_ABOUT_THE_PLACE):
                if mention.scopes:
                    self._edits.leave(self._path, mention.start)
        importer.writer.finish()

    def _is_made_at_run_time(self, ref: Ref | None) -> bool:
        """Tell whether an import names a module that its package lacks, so that a hook must serve it."""
        meant = self._stems.meant(self._path, ref.module) if ref and ref.module and not ref.steps else None
        return meant is not None and self._modules.at(meant[0]) is None

    def _follow_import(self, record: Import) -> None:
        stems, naming = self._stems, self._importer.naming
        meant = stems.meant(self._path, record.module)
        if meant is None or stems.holds_root(meant[0], record.module):
            return
        stem, is_sure = meant
        wanted = Wanted.like(record)
        meaning = self._bindings.meaning(self._path, Ref(record.module, (record.name,)))
        names_module = record.name == self._relocation.word and stems.is_moved_module(meaning)
        is_submodule = (
            isinstance(meaning, Place)
            and not meaning.names
            and stem_of(meaning.path) == f"{stem}/{record.name}"
        )
        if not is_sure:
            if stems.after(stem) != stem or f"{stem}/{record.name}" == stems.old:
                self._edits.leave(self._path, record.start)
        elif names_module and stems.new != stems.old:
            self._follow_module(record, *naming.parent_and_name(stems.new, like=record.module))
        elif not record.name:
            if stems.after(stem) != stem:
                self._follow_plain(record, naming.name(stems.after(stem), like=record.module))
        else:
            new = (
                posixpath.dirname(stems.after(f"{stem}/{record.name}")) if is_submodule else stems.after(stem)
            )
            is_relative = record.module.startswith(".")
            now = relative_stem(self._edits.new_path(self._path), record.module) if is_relative else stem
            has_left_package = is_relative and not naming.can_be_relative(new)
            if now != new or (has_left_package and self._path in self._relocation.moved):
                module = naming.name(new, like=record.module)
                wanted = wanted._replace(module=module) if module else Wanted(record.name, "", wanted.alias)
                self._importer.writer.redirect(record, wanted)

    def _follow_module(self, record: Import, parent: str, name: str) -> None:
        """Change `from shop import text`. If the new name is taken, the old one stays as an alias."""
        alias = record.local if record.details.has_alias and record.local != record.name else ""
        if not alias and name != record.local and self._rival(record, name, is_plain=False):
            alias = record.local
        elif not alias:
            self._renamed[record.start] = name
            alias = name if record.details.has_alias else ""
        self._importer.writer.redirect(
            record, Wanted(parent, name, alias) if parent else Wanted(name, "", alias)
        )

    def _follow_plain(self, record: Import, module: str) -> None:
        """Change `import shop.text`."""
        wanted, top = Wanted.like(record)._replace(module=module), module.partition(".")[0]
        if not wanted.alias:
            rival = None if top == record.local else self._rival(record, top)
            if rival and "." in record.module:
                raise taken(self._edits.project, self._path, rival.start, top)
            if rival:
                wanted = wanted._replace(alias=record.local)
            else:
                self._dotted.add(module)
                self._renamed[record.start] = self._importer.naming.name(self._stems.new, like=record.module)
        self._importer.writer.redirect(record, wanted)

    def _rival(self, record: Import, name: str, *, is_plain: bool = True) -> Mention | None:
        """Find what would clash with `name` in the place of an import's own.

        Plain imports from one package share its name, as `import shop.a` and `import shop.b` do.
        """
        importer = self._importer
        uses = [
            each for each in importer.mentions([record.local]) if each.scopes[-1:] == (record.details.scope,)
        ]
        survey = sound_survey(self._bindings.unit, importer.file, [name])
        plain = (each for each in survey.imports if not each.name and not each.details.has_alias)
        same = {(each.details.scope,) for each in plain if is_plain and each.local == name}
        rivals = [each for each in survey.mentions if each.scopes[-1:] not in same]
        return clash(survey._replace(mentions=rivals), uses, name)

    def _follow_use(self, mention: Mention) -> None:
        stems, path, edits = self._stems, self._path, self._edits
        meaning = self._bindings.meaning(path, mention.ref)
        if meaning is Unsure.UNKNOWN and mention.scopes[-1:] == (0,):
            # A package has its loaded modules as names, without importing them.
            submodule = self._bindings.unit.submodule(path, mention.word)
            meaning = Place(submodule) if submodule else meaning
        if not stems.is_moved_module(meaning) or stems.old == stems.new:
            if isinstance(meaning, Unsure) and is_distinctive(mention.word):
                edits.leave(path, mention.start)
            return
        imports = self._importer.imports_behind(self._importer.first_name(mention))
        parent = self._bindings.provider(path, mention.ref) if mention.owner else None if imports else path
        if stems.keeps_parent and parent and stem_of(parent) == posixpath.dirname(stems.old):
            edits.replace(path, mention.start, mention.end, self._relocation.new_word)
        elif not imports or is_string(self._importer.file, mention):
            edits.leave(path, mention.start)
        elif mention.owner:
            self._follow_chain(mention, mention.owner, imports[-1])
        elif new := next(
            (self._renamed[each.start] for each in imports if each.start in self._renamed), None
        ):
            if mention.role == "export" and "." in new:
                edits.leave(path, mention.start)
            else:
                edits.replace(path, mention.start, mention.end, new)

    def _follow_chain(self, mention: Mention, owner: range, behind: Import) -> None:
        """Change the `shop.text` of `shop.text.load`, and see that the new module is imported."""
        module = self._importer.naming.name(self._stems.new, like="absolute")
        top = module.partition(".")[0]
        if top != behind.local and (rival := self._rival(behind, top)):
            raise taken(self._edits.project, self._path, rival.start, top)
        self._edits.replace(self._path, owner.start, mention.end, module)
        if mention.role != "example" and not any(
            f"{each}.".startswith(f"{module}.") for each in self._dotted
        ):
            self._importer.writer.add(Wanted(module), beside=behind)

    def _keep_old_packages(self) -> None:
        """`import shop.text` also bound `shop`, which the file may use for more."""
        importer = self._importer
        for record in importer.survey.imports:
            new = self._renamed.get(record.start)
            if new is None or record.name or new.partition(".")[0] == record.local:
                continue
            name = next(
                each
                for each in importer.mentions([record.local])
                if each.role == "alias" and each.start == record.start
            )
            is_bound = any(each.start not in self._renamed for each in importer.imports_behind(name))
            if record.local != self._relocation.word and not is_bound and importer.is_still_used(name):
                importer.writer.add(Wanted(record.local), beside=record)


def _follow_in_prose(
    modules: Modules, relocation: Relocation, stems: _Stems, file: File, edits: Edits
) -> None:
    """Change the module's dotted name. A name of one word needs something around it that shows what it is."""
    unit, word, text = relocation.bindings.unit, relocation.word, file.text
    survey = unit.survey(file.path, [word]) if is_python(file) else None
    if (is_python(file) and survey is None) or stems.old == stems.new:
        return
    in_code = {each.start for each in survey.mentions} if survey else set()
    for start, _ in occurrences(text, [word]):
        chain, end = _DOTTED_BEFORE.search(prose.before(text, start)), start + len(word.encode())
        if start in in_code or edits.is_settled(file.path, start):
            continue
        spelled = unit.spelled(file, start, word)
        if spelled and text[start - 1] != ord("."):
            if stems.is_moved_module(relocation.bindings.meaning(file.path, spelled.ref)):
                edits.leave(file.path, start)
            continue
        if chain is None or prose.is_in_file_name(text, start, end):
            continue
        dot = (chain[1] or b".").decode()
        module, first = chain[0].decode().replace(dot, ".") + word, start - len(chain[0])
        paths, is_sure = modules.locate(file.path, module)
        member = re.compile(rb"[.:](\w+)").match(text, end)
        if not paths or not is_sure:
            continue
        has_member = member is not None and isinstance(
            relocation.bindings.exported(paths[0], member[1].decode()), Place
        )
        before = prose.before(text, first)
        is_announced = _ANNOUNCES_MODULE.search(before) and (
            not before.rstrip().endswith(b"from") or re.match(rb"[\w.]* +import\b", prose.after(text, end))
        )
        if stem_of(paths[0]) != stems.old:
            if chain[0]:
                edits.settle(file.path, start, end)
        elif chain[0] or has_member or is_announced:
            naming = Naming(modules, file.path, [(file.path, module)])
            edits.replace(file.path, first, end, naming.name(stems.new, like=module).replace(".", dot))
        elif before.endswith(b"import "):
            edits.leave(file.path, start)
