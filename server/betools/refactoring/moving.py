"""Moves top-level definitions to the end of another file."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from betools.errors import ConflictError, EditError, EncodingError, InvalidError
from betools.messages import say
from betools.refactoring import prose
from betools.refactoring.bindings import Bindings, Outside, Place, Unsure
from betools.refactoring.conflicts import place_name, taken
from betools.refactoring.cycles import new_breakage
from betools.refactoring.edits import Edits, Passage, merged
from betools.refactoring.project import File
from betools.refactoring.records import Mention
from betools.refactoring.targets import definition_named, sound_survey
from betools.refactoring.unit import LanguageUnit
from betools.refactoring.units import Units
from betools.refactoring.words import occurrences

Mentions = Mapping[str, Sequence[Mention]]


class Move:
    """What the core has found out about a move, for the unit that writes its imports."""

    def __init__(self, bindings: Bindings, origin: File, names: Sequence[str], destination: File) -> None:
        self.bindings, self.origin, self.destination = bindings, origin, destination
        self.survey = sound_survey(bindings.unit, origin, None)
        """Of the origin, with every word."""
        self.arrival = sound_survey(bindings.unit, destination, None)
        """Of the destination, with every word. A new file has an empty text."""
        self.names = names
        statements = (part for name in names for part in self.survey.definitions[name].statements)
        self.parts = merged(origin.text, statements)
        """The ranges of the origin that move."""
        inside: dict[str, list[Mention]] = defaultdict(list)
        outside: dict[str, list[Mention]] = defaultdict(list)
        for each in self.survey.mentions:
            if each.scopes[-1:] == (0,) and each.role != "alias":
                (inside if self.takes(each.start) else outside)[each.word].append(each)
        self.needs: Mentions = {name: uses for name, uses in inside.items() if name not in names}
        """The names that the moved code takes from the top of the origin, built-in ones too."""
        self.remaining: Mentions = dict(outside)
        """The top-level names that the rest of the origin mentions, imports aside."""
        self.users: dict[str, list[Mention]] = defaultdict(list)
        """By path, the imports and members that take a moved name straight from the origin.

        The destination's imports of it count too, whichever module they name.
        """
        self.relays: set[tuple[str, str]] = set()
        """The other modules from which some file takes a moved name, each with that name."""
        self.epilogue: list[str] = []
        """Lines that the unit wants in the destination, after the definitions."""

    def takes(self, offset: int) -> bool:
        """Tell whether this offset of the origin moves."""
        return any(offset in part for part in self.parts)

    def is_moved(self, meaning: object) -> bool:
        """Tell whether a meaning is one of the definitions that move."""
        origins = (self.origin.path, *self.bindings.unit.twins(self.origin.path))
        return meaning in [Place(path, (name,)) for path in origins for name in self.names]


def move_definitions(units: Units, unit: LanguageUnit, origin: File, names: Sequence[str], to: str) -> Edits:
    """Plan the move of some definitions to the file at `to`, which may be new."""
    project, bindings = unit.project, Bindings(unit)
    destination = project.file_or_new(to)
    if to == origin.path:
        raise InvalidError(say("refactor.same_file", file=project.name_of(to).name))
    for file in (origin, destination):
        if file.document.form:
            raise InvalidError(say("refactor.notebook", file=project.name_of(file.path).name))
    if units.of(destination) is not unit:
        raise InvalidError(say("refactor.other_language", file=project.name_of(to).name))
    survey = sound_survey(unit, origin, None)
    for name in names:
        place = definition_named(bindings, origin.path, survey, name)
        if len(place.names) > 1:
            raise InvalidError(say("refactor.member", name=".".join(place.names)))
    return _planned(units, Move(bindings, origin, list(dict.fromkeys(names)), destination), advises=True)


def _planned(units: Units, move: Move, *, advises: bool) -> Edits:
    unit, origin, destination = move.bindings.unit, move.origin, move.destination
    edits = Edits(unit.project)
    edits.left_lines = unit.project.wide_lines(move.names)
    _check(move)
    _find_users(units, move, edits)
    _write(move, edits)
    for twin in unit.twins(origin.path):
        _move_in_twin(move, twin, edits)
    _check_outcome(units, move, edits, advises)
    for path, offset in unit.reflections(move.bindings, (), [origin.path, destination.path]):
        if not (path == origin.path and move.takes(offset)):
            edits.leave(path, offset)
    return edits


def _check(move: Move) -> None:
    project, origin, definitions = move.bindings.unit.project, move.origin, move.survey.definitions
    for name in move.names:
        if not definitions[name].statements:
            place = place_name(project, origin.path, definitions[name].start)
            raise InvalidError(say("refactor.unmovable", name=name, place=place))
    for name, definition in definitions.items():
        if move.takes(definition.start) and name not in move.names and "@" not in name:
            raise InvalidError(say("refactor.shares_statement", name=name))
    # An import copies a variable, so the two files would each have their own.
    rebound = [each for name in move.names for each in move.remaining.get(name, ())]
    for name, uses in move.needs.items():
        rebound += [*uses, *(each for each in move.remaining.get(name, ()) if not each.runs_on_load)]
    for each in (each for each in rebound if each.role == "binding"):
        place = place_name(project, origin.path, each.start)
        raise ConflictError(say("refactor.rebound", name=each.word, place=place))
    is_ascii = all(origin.text[part.start : part.stop].isascii() for part in move.parts)
    for file in (origin, move.destination):
        if not is_ascii and not file.document.decodes:
            raise EncodingError(say("refactor.encoding", file=project.name_of(file.path).name))
    for name in (*move.names, *move.needs):
        if not _is_free_at_destination(move, name):
            uses = [each for each in move.arrival.mentions if each.word == name and each.scopes[-1:] == (0,)]
            raise taken(project, move.destination.path, uses[0].start if uses else None, name)


def _is_free_at_destination(move: Move, name: str) -> bool:
    """Tell whether a name that arrives means nothing else in the destination."""
    bindings, destination = move.bindings, move.destination.path
    here, there = bindings.own(move.origin.path, name), bindings.own(destination, name)
    if there is None or (isinstance(there, Unsure) and name not in move.arrival.imported):
        is_used = any(each.word == name and each.scopes[-1:] == (0,) for each in move.arrival.mentions)
        is_package_member = name in move.names and bindings.unit.submodule(destination, name) is not None
        return here is None or not (is_package_member or (is_used and there is None))
    if isinstance(here, Place) and here == there:
        return True
    imported = move.survey.imported.get(name)
    is_imported_alike = imported is not None and set(imported) == set(move.arrival.imported.get(name, ()))
    return is_imported_alike and isinstance(here, Outside | Unsure) and isinstance(there, Outside | Unsure)


def _find_users(units: Units, move: Move, edits: Edits) -> None:
    """Sort the mentions of the moved names. One that goes through a re-export stays right as it is."""
    bindings, unit = move.bindings, move.bindings.unit
    definitions = move.survey.definitions
    for file in unit.project.holding(move.names):
        is_ours = units.of(file) is unit
        survey = unit.survey(file.path, move.names) if is_ours else None
        mentions = [each for each in survey.mentions if each.word in move.names] if survey else []
        for each in mentions:
            if each.role in ("other", "alias", "part"):
                continue
            if each.role == "parameter":
                if definitions[each.word].is_injected:
                    edits.leave(file.path, each.start)
                continue
            meaning = bindings.meaning(file.path, each.ref)
            if isinstance(meaning, Unsure):
                edits.leave(file.path, each.start)
            elif move.is_moved(meaning) and (provider := bindings.provider(file.path, each.ref)):
                # The destination cannot go on importing what it defines, even by way of another module.
                is_own = file.path == move.destination.path and each.role == "import"
                if provider == move.origin.path or is_own:
                    move.users[file.path].append(each)
                else:
                    move.relays.add((provider, each.word))
        in_code = {each.start for each in mentions}
        for start, word in occurrences(file.text, move.names):
            if is_ours and survey is None:
                edits.leave(file.path, start)
            elif start not in in_code:
                _follow_in_prose(move, file, start, word, edits)


def _follow_in_prose(move: Move, file: File, start: int, word: str, edits: Edits) -> None:
    """Change a path that leads to a moved name. The name alone is still right."""
    bindings, unit, origin = move.bindings, move.bindings.unit, move.origin.path
    reference = prose.file_reference(unit.project, file, start)
    if reference and reference.path == origin and not reference.names:
        spelling = file.text[reference.spelling.start : reference.spelling.stop].decode()
        base = next(
            folder
            for folder in prose.folders_above(file.path)
            if posixpath.normpath(posixpath.join(folder, spelling)) == origin
        )
        new = prose.relative(move.destination.path, base, like=spelling)
        edits.replace(file.path, reference.spelling.start, reference.spelling.stop, new)
        return
    spelled = unit.spelled(file, start, word)
    if spelled and bindings.provider(file.path, spelled.ref) == origin:
        text = unit.respelled(file, spelled, origin, move.destination.path)
        # A test that patches the name for the origin's own code must go on doing so.
        is_patch = prose.is_program(file) and prose.is_quoted(
            file.text, spelled.module.start, start + len(word.encode())
        )
        if text is None or set(spelled.companions) - set(move.names) or (is_patch and word in move.remaining):
            edits.leave(file.path, start)
        else:
            edits.replace(file.path, spelled.module.start, spelled.module.stop, text)
    elif prose.may_follow(unit.module_word(origin), file.text, start):
        if not spelled or not bindings.provider(file.path, spelled.ref):
            edits.leave(file.path, start)
    elif prose.is_program(file) and prose.is_quoted(file.text, start, start + len(word.encode())):
        edits.leave(file.path, start)


def _write(move: Move, edits: Edits) -> None:
    unit, origin, destination = move.bindings.unit, move.origin, move.destination
    unit.write_move(move, edits)
    gap = Passage(b"\n" * unit.blank_lines)
    pasted: list[Passage] = []
    for part in move.parts:
        passage = edits.lift(origin.path, part)
        pasted += (
            gap,
            passage if passage.text.endswith(b"\n") else passage._replace(text=passage.text + b"\n"),
        )
        edits.remove_lines(origin.path, part)
    if move.epilogue:
        pasted += gap, Passage("".join(f"{line}\n" for line in dict.fromkeys(move.epilogue)).encode())
    end = move.arrival.end
    if end < len(destination.text):
        pasted = [*pasted[1:], gap]
    elif (above := edits.result(destination.path).text).strip():
        newlines = above[len(above.rstrip()) :].count(b"\n")
        pasted[0] = Passage(b"\n" * max(unit.blank_lines + 1 - newlines, 0))
    else:
        del pasted[0]
    edits.insert(destination.path, end, Passage.joined(pasted))


def _move_in_twin(move: Move, twin: str, edits: Edits) -> None:
    """Move the same names between the stubs. A stub for only a part of a module would hide the rest."""
    unit, project = move.bindings.unit, move.bindings.unit.project
    survey, file = unit.survey(twin, None), project.file(twin)
    if survey is None or file is None:
        return
    names = [name for name in move.names if name in survey.definitions]
    to = prose.split_suffixes(move.destination.path)[0] + prose.split_suffixes(twin)[1]
    has_room = to != move.destination.path and (project.file(to) or not move.destination.document.exists)
    if names and has_room and all(survey.definitions[name].statements for name in names):
        twin_move = Move(move.bindings, file, names, project.file_or_new(to))
        _check(twin_move)
        _write(twin_move, edits)
        return
    for name in names:
        edits.leave(twin, survey.definitions[name].start)


def _check_outcome(units: Units, move: Move, edits: Edits, advises: bool) -> None:
    unit, texts = move.bindings.unit, edits.changed_code()
    after = unit.changed(texts)
    ends = [move.destination.path, move.origin.path]
    changed = [path for path in texts if unit.survey(path)]
    for path in dict.fromkeys([*ends, *changed]):
        if after.survey(path, None if path in ends else move.names) is None:
            raise InvalidError(say("refactor.would_break", file=unit.project.name_of(path).name))
    unit.check_outcome(after, texts, {})
    # A new file's code was the origin's, and so were the failures that this code had already.
    old_paths = {} if move.destination.document.exists else {move.destination.path: move.origin.path}
    breakage = new_breakage(unit, after, dict.fromkeys([*ends, *changed]), old_paths)
    if breakage is None:
        return
    failure = breakage.failure
    paths = (failure.path, failure.need.path, breakage.first)
    file, source, first = (unit.project.name_of(path).name for path in paths)
    if breakage.is_dormant:
        if advises:
            unit.project.session.warn(
                say("refactor.not_first", first=first, file=file, name=failure.need.name)
            )
        edits.leave(breakage.first, 0)
        return
    if failure.path == failure.need.path:
        raise ConflictError(say("refactor.too_late", name=failure.need.name, file=file))
    message = say("refactor.cycle", name=failure.need.name, file=file, source=source)
    if advises and (together := _working_move(units, move)):
        address = f"{unit.project.name_of(move.origin.path).name}::{','.join(together.names)}"
        raise ConflictError(f"{message} {say('refactor.take_along', address=address)}")
    raise ConflictError(f"{message} {say('refactor.elsewhere')}")


def _working_move(units: Units, move: Move) -> Move | None:
    """Widen a move until one of its two files can do without the other. Give None if that does not help."""
    wider = [_widened(move, _needed), _widened(move, _using)]
    for each in sorted((each for each in wider if each is not move), key=lambda each: len(each.names)):
        with suppress(EditError):
            _planned(units, each, advises=False)
            return each
    return None


def _widened(move: Move, companions: Callable[[Move], list[str]]) -> Move:
    while more := companions(move):
        move = Move(move.bindings, move.origin, [*move.names, *more], move.destination)
    return move


def _needed(move: Move) -> list[str]:
    """List the origin's definitions that the moved code uses."""
    defined = ((name, uses) for name, uses in move.needs.items() if name in move.survey.definitions)
    return [name for name, uses in defined if any(each.role != "example" for each in uses)]


def _using(move: Move) -> list[str]:
    """List the origin's definitions that use the moved ones."""
    uses = [each.start for name in move.names for each in move.remaining.get(name, ()) if each.role == "use"]
    return [
        name
        for name, definition in move.survey.definitions.items()
        if "@" not in name and any(start in part for part in definition.statements for start in uses)
    ]
