"""One file whose imports a move may change, with the tools for changing them."""

from collections.abc import Collection, Iterable

from betools.refactoring.bindings import Bindings
from betools.refactoring.edits import Edits
from betools.refactoring.project import File
from betools.refactoring.python.imports import ImportWriter
from betools.refactoring.python.modules import Modules
from betools.refactoring.python.naming import Naming
from betools.refactoring.records import Import, Mention
from betools.refactoring.targets import sound_survey


class Importer:
    def __init__(
        self,
        modules: Modules,
        bindings: Bindings,
        file: File,
        edits: Edits,
        examples: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`examples` are other files' imports, for `Naming` to follow where this file has none."""
        self.file, self.path, self._modules, self._unit = file, file.path, modules, bindings.unit
        self.survey = sound_survey(self._unit, file, ())
        own = [(file.path, each.module) for each in self.survey.imports]
        self.naming = Naming(modules, edits.new_path(file.path), [*own, *examples])
        self.writer = ImportWriter(file, self.survey, edits, self._is_ours)
        self._edits = edits

    def mentions(self, words: Collection[str]) -> list[Mention]:
        """List the mentions of these words."""
        return [each for each in sound_survey(self._unit, self.file, words).mentions if each.word in words]

    def first_name(self, mention: Mention) -> Mention | None:
        """Find the plain name that starts a chain of members, such as `shop` in `shop.text.load`."""
        if mention.owner is None:
            return mention
        start = mention.owner.start
        word = self.file.text[start : mention.owner.stop].partition(b".")[0].strip().decode(errors="replace")
        names = self.mentions([word]) if word.isidentifier() else []
        return next((each for each in names if each.start == start and each.scopes), None)

    def imports_behind(self, name: Mention | None) -> list[Import]:
        """List the imports that bind a plain name."""
        if name is None or not name.scopes:
            return []
        imports = self.survey.imports
        return [each for each in imports if each.local == name.word and each.details.scope == name.scopes[-1]]

    def serves(self, record: Import, at: Mention) -> bool:
        """Tell whether the name of an import would mean that import, in the place of another name."""
        scope = record.details.scope
        bindings = (each for each in self.mentions([record.local]) if each.role == "binding")
        is_rebound = any(each.scopes[-1:] == (scope,) for each in bindings)
        return record.start < at.start and not is_rebound and not self._has_local(record.local, at, scope)

    def can_stand_alone(self, member: Mention) -> bool:
        """Tell whether the `load` of `util.load` would mean a top-level name without what leads to it."""
        first = self.first_name(member)
        is_read = member.role == "use" and not is_string(self.file, member)
        return is_read and first is not None and not self._has_local(member.word, first)

    def _has_local(self, word: str, at: Mention, outer: int = 0) -> bool:
        """Tell whether a scope between a name and the `outer` one binds the word."""
        inner = set(at.scopes) - {outer, 0}
        return any(each.scopes[-1] in inner for each in self.mentions([word]) if each.scopes)

    def is_still_used(self, name: Mention) -> bool:
        """Tell whether any use of a name is left that no edit has replaced."""
        return any(
            each.scopes[-1:] == name.scopes[-1:]
            and each.role != "alias"
            and not self._edits.is_replaced(self.path, each.start)
            for each in self.mentions([name.word])
        )

    def _is_ours(self, module: str) -> bool:
        top = module.partition(".")[0]
        is_new = any(top in path.replace(".", "/").split("/") for path in self._edits.new_paths)
        return is_new or bool(self._modules.locate(self.path, top).paths)


def is_string(file: File, mention: Mention) -> bool:
    """Tell whether a member is named by a string, as in `getattr(util, "load")`."""
    return (
        file.text[mention.end : mention.end + 1] in (b"'", b'"')
        and mention.owner is not None
        and (b"," in file.text[mention.owner.stop : mention.start])
    )
