"""Refuses a new name that is taken in a scope which it would enter."""

from collections.abc import Iterable, Mapping, Sequence

from betools.errors import ConflictError
from betools.messages import say
from betools.refactoring.bindings import Bindings, Outside, Place, Unsure
from betools.refactoring.glances import code_holding
from betools.refactoring.project import Project
from betools.refactoring.records import Mention, Survey
from betools.refactoring.targets import members_named


def check_new_name(
    language: str, bindings: Bindings, family: set[Place], new: str, changed: Mapping[str, Sequence[Mention]]
) -> None:
    """Raise `ConflictError` if `family` cannot be called `new`. Methods need `check_classes` too."""
    unit, project = bindings.unit, bindings.unit.project
    for path, mentions in changed.items():
        unit.check_renamed(path, mentions, new)
        survey = unit.survey(path, [new]) if mentions else None
        if survey and (rival := clash(survey, mentions, new)):
            raise taken(project, path, rival.start, new)
    if len(next(iter(family)).names) > 1:
        return
    stars = [file.path for file in code_holding(project, language, [new], unit.star_text)]
    for path in [*(path for path, mentions in changed.items() if mentions), *stars]:
        _check_module(bindings, family, path, new, is_changed=bool(changed.get(path)))


def clash(survey: Survey, renamed: Iterable[Mention], new: str) -> Mention | None:
    """Find a mention of `new` that would capture one of the renamed ones, or be captured by it."""
    chains = {each.scopes for each in renamed if each.scopes}
    rivals = (each for each in survey.mentions if each.word == new and each.scopes)
    for rival in sorted(rivals, key=lambda each: each.role == "use"):
        if any(rival.scopes[-1] in chain or chain[-1] in rival.scopes for chain in chains):
            return rival
    return None


def taken(project: Project, path: str, offset: int | None, name: str) -> ConflictError:
    """Make the error for a name that is taken in a file."""
    return ConflictError(say("refactor.taken", name=name, place=place_name(project, path, offset)))


def place_name(project: Project, path: str, offset: int | None) -> str:
    """Spell an offset as `file:line`."""
    name = project.name_of(path).name
    if offset is None:
        return name
    line = project.file_or_new(path).text.count(b"\n", 0, offset) + 1
    return f"{name}:{line}"


def _check_module(bindings: Bindings, family: set[Place], path: str, new: str, *, is_changed: bool) -> None:
    """Look at what a module exports, and at what star imports bring into it."""
    unit, old = bindings.unit, next(iter(family)).names[-1]
    survey = unit.survey(path, [new])
    if survey is None or bindings.exported(path, old) not in family:
        return
    uses = [each for each in survey.mentions if each.word == new and each.scopes[-1:] == (0,)]
    is_exported = bindings.exported(path, new) not in (None, *Unsure)
    if is_exported or (uses and survey.exports is None):
        raise taken(unit.project, path, uses[0].start if uses else None, new)
    if is_changed and old not in survey.imported and old not in survey.definitions:
        _check_stars(bindings, path, old, new)


def _check_stars(bindings: Bindings, path: str, old: str, new: str) -> None:
    """Refuse a name that a star import, which brings the old one, would not bring."""
    unit, seen = bindings.unit, set()
    while path not in seen and (star := bindings.star_source(path, old)):
        seen.add(path)
        source = unit.locate(path, star).paths[0]
        survey = unit.survey(source)
        if survey and not unit.passes_star(survey, new, old):
            raise ConflictError(say("refactor.not_starred", name=new, file=unit.project.name_of(path).name))
        path = source


def check_classes(bindings: Bindings, classes: Iterable[Place], old: str, new: str) -> None:
    """Refuse to rename a method if one of its classes has the new name already, or must have the old one."""
    unit = bindings.unit
    for owner in classes:
        for rival in members_named(bindings, owner, new):
            definition = bindings.definition(rival)
            raise taken(unit.project, rival.path, definition.start if definition else None, new)
        # The first base that may have the old name would take the method's place.
        is_replaced = False
        for base in (each for each in bindings.ancestry(owner) if not isinstance(each, Place)):
            if isinstance(base, Outside):
                name = (base.name or "").rpartition(".")[2]
                if unit.base_has(base, new):
                    raise ConflictError(say("refactor.taken_in_base", name=new, base=name))
                if not is_replaced and unit.base_requires(base, old):
                    raise ConflictError(say("refactor.required_by_base", name=old, base=name))
            is_replaced = is_replaced or unit.base_has(base, old) is not False
