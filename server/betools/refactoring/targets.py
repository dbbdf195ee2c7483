"""Finds the definition that a caller names, and all that must be renamed with it."""

from collections.abc import Iterable, Iterator, Mapping

from betools.errors import AmbiguousError, InvalidError, NotFoundError, TooLargeError
from betools.locate.left_out import listed
from betools.messages import say
from betools.refactoring.bindings import Bindings, Place
from betools.refactoring.project import File
from betools.refactoring.records import Definition, Survey
from betools.refactoring.unit import LanguageUnit


def sound_survey(unit: LanguageUnit, file: File, words: Iterable[str] | None) -> Survey:
    """Survey a file without which the refactoring cannot go on."""
    if file.document.exists:
        survey = unit.survey(file.path, None if words is None else [*words])
    else:
        survey = unit.read(file, None)
    if survey is None:
        name = unit.project.name_of(file.path).name
        if file.path in unit.project.given_up:
            raise TooLargeError(say("refactor.gave_up", file=name))
        raise InvalidError(say("refactor.unparsed", file=name))
    return survey


def definition_named(bindings: Bindings, path: str, survey: Survey, name: str) -> Place:
    """Find `load`, `Cart.add`, or a method by its own name if no other has that."""
    names, project = tuple(name.split(".")), bindings.unit.project
    file = project.name_of(path).name
    known = [each for each, _ in all_definitions(survey.definitions) if "@" not in each[0]]
    if names in known:
        return Place(path, names)
    elsewhere = bindings.own(path, names[0]) or bindings.exported(path, names[0])
    if isinstance(elsewhere, Place) and elsewhere.names and elsewhere.path != path:
        address = f"{project.name_of(elsewhere.path).name}::{'.'.join((*elsewhere.names, *names[1:]))}"
        raise NotFoundError(say("refactor.imported", name=name, file=file, address=address))
    matches = [each for each in known if each[-len(names) :] == names]
    if len(matches) > 1:
        choices = listed([".".join(each) for each in matches])
        raise AmbiguousError(say("refactor.ambiguous", name=name, file=file, names=choices))
    if not matches:
        siblings = [".".join(each) for each in known if each[:-1] == names[:-1]]
        choices = listed(siblings or [each[0] for each in known if len(each) == 1])
        raise NotFoundError(say("refactor.no_definition", name=name, file=file, names=choices or "-"))
    return Place(path, matches[0])


def all_definitions(
    definitions: Mapping[str, Definition], around: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Definition]]:
    """Go through definitions and their members, each with its names."""
    for name, definition in definitions.items():
        yield (*around, name), definition
        yield from all_definitions(definition.members, (*around, name))


def classes_in(unit: LanguageUnit, paths: Iterable[str]) -> Iterator[Place]:
    """Go through the classes of these files."""
    for path in paths:
        survey = unit.survey(path)
        for names, definition in all_definitions(survey.definitions if survey else {}):
            if definition.kind == "class":
                yield Place(path, names)


def members_named(bindings: Bindings, owner: Place, name: str) -> set[Place]:
    """Find the members of this name in a class and in all its bases."""
    classes = (each for each in bindings.ancestry(owner) if isinstance(each, Place))
    members = (Place(each.path, (*each.names, name)) for each in classes)
    return {each for each in members if bindings.definition(each)}


def family_of(bindings: Bindings, target: Place, paths: Iterable[str]) -> set[Place]:
    """Gather a definition, its stubs and, for a method, all that it overrides or is overridden by."""
    unit = bindings.unit

    def with_twins(places: Iterable[Place]) -> set[Place]:
        return {Place(path, each.names) for each in places for path in (each.path, *unit.twins(each.path))}

    family = with_twins([target])
    if len(target.names) == 1 or not unit.is_overridable(target.names[-1]):
        return family
    groups = [members_named(bindings, each, target.names[-1]) for each in classes_in(unit, paths)]
    while joining := [group for group in groups if group & family and not group <= family]:
        family |= with_twins(set[Place]().union(*joining))
    return family
