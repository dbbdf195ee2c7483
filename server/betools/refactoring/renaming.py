"""Renames a definition: judges every occurrence of its name, and changes those that surely mean it."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from betools.errors import InvalidError
from betools.locate.left_out import listed
from betools.messages import say
from betools.refactoring import prose
from betools.refactoring.bindings import Bindings, Meaning, Outside, Place, Unsure
from betools.refactoring.conflicts import check_classes, check_new_name, place_name
from betools.refactoring.edits import Edits
from betools.refactoring.project import File
from betools.refactoring.records import Mention, Ref, Survey
from betools.refactoring.subclasses import classes_having
from betools.refactoring.targets import definition_named, family_of, members_named, sound_survey
from betools.refactoring.unit import LanguageUnit
from betools.refactoring.units import Units
from betools.refactoring.words import is_distinctive, occurrences


class Verdict(Enum):
    """What becomes of one occurrence. A name is unique while no occurrence is `OTHER` or `RIVAL`."""

    CHANGE = auto()
    IF_UNIQUE = auto()
    """It is changed if the name is unique, and otherwise left."""
    LEAVE = auto()
    RIVAL = auto()
    """It is left, and may mean something else."""
    OTHER = auto()
    """It means something else, so it is neither changed nor listed."""


class _Judged(NamedTuple):
    path: str
    start: int
    verdict: Verdict
    mention: Mention | None = None


def rename(units: Units, unit: LanguageUnit, file: File, name: str, new: str) -> Edits:
    """Plan the renaming of the definition `name` in a file."""
    new = new.removeprefix(name.removesuffix(name.rpartition(".")[2]))
    if not unit.is_name(new):
        raise InvalidError(say("refactor.bad_name", name=new))
    bindings = Bindings(unit)
    survey = sound_survey(unit, file, [name.rpartition(".")[2], new])
    target = definition_named(bindings, file.path, survey, name)
    definition = bindings.definition(target)
    if len(target.names) > 1 and definition and definition.kind == "variable":
        raise InvalidError(say("refactor.field", name=name))
    if target.names[-1] == new:
        raise InvalidError(say("refactor.same_name", name=new))
    assert file.language
    return _Renaming(units, bindings, file.language.name, target, new).edits()


class _Renaming:
    def __init__(self, units: Units, bindings: Bindings, language: str, target: Place, new: str) -> None:
        self._bindings, self._unit, self._project = bindings, bindings.unit, bindings.unit.project
        self._old, self._new = target.names[-1], new
        self._is_member = len(target.names) > 1
        self._files = self._project.holding([self._old])
        self._units, self._language = units, language
        self._surveys = {
            file.path: self._unit.survey(file.path, [self._old, new])
            for file in self._files
            if units.of(file) is self._unit
        }
        self._family = family_of(bindings, target, self._surveys)
        self._by_name = Verdict.IF_UNIQUE if is_distinctive(self._old) else Verdict.LEAVE
        """The verdict on an occurrence for which only its name speaks."""
        definition = bindings.definition(target)
        self._is_injected = definition is not None and definition.is_injected
        self._is_structural = any(self._is_in_structural_class(each) for each in self._family)

    def edits(self) -> Edits:
        judged = [each for file in self._files for each in self._judge(file)]
        is_unique = not any(each.verdict in (Verdict.OTHER, Verdict.RIVAL) for each in judged)
        changing = (Verdict.CHANGE, Verdict.IF_UNIQUE) if is_unique else (Verdict.CHANGE,)
        by_place = defaultdict(list)
        for each in judged:
            by_place[each.path, each.start].append(each)

        edits = Edits(self._project)
        edits.left_lines = self._project.wide_lines([self._old])
        changed_mentions: dict[str, list[Mention]] = defaultdict(list)
        for (path, start), jobs in by_place.items():
            changed = [each for each in jobs if each.verdict in changing]
            if changed:
                mention = changed[0].mention
                form = mention.form if mention and len(changed) < len(jobs) else "{new}"
                end = start + len(self._old.encode())
                edits.replace(path, start, end, form.format(old=self._old, new=self._new))
                changed_mentions[path] += [each.mention for each in changed if each.mention]
            if any(each.verdict not in (*changing, Verdict.OTHER) for each in jobs):
                edits.leave(path, start)
        check_new_name(self._language, self._bindings, self._family, self._new, changed_mentions)
        if self._is_member:
            classes = classes_having(self._language, self._bindings, self._family, self._new)
            check_classes(self._bindings, classes, self._old, self._new)
            self._leave_overrides(classes, edits)
        else:
            texts = edits.changed_code()
            self._unit.check_outcome(self._unit.changed(texts), texts, {})
        modules = [path for path in changed_mentions if self._offers_it(path)]
        for path, offset in self._unit.reflections(self._bindings, self._family, modules):
            edits.leave(path, offset)
        return edits

    def _leave_overrides(self, classes: list[Place], edits: Edits) -> None:
        """List the methods that a base from outside may call, as `Thread` calls `run`, and say why."""
        bindings = self._bindings
        spots = {
            (method.path, definition.start)
            for owner in filter(self._may_inherit_from_outside, classes)
            for method in members_named(bindings, owner, self._old)
            if (definition := bindings.definition(method))
        }
        for path, offset in spots:
            edits.leave(path, offset)
        if spots:
            places = listed([place_name(self._project, *spot) for spot in sorted(spots)])
            self._project.session.warn(say("refactor.outside_base", name=self._old, places=places))

    def _may_inherit_from_outside(self, owner: Place) -> bool:
        bases = (each for each in self._bindings.ancestry(owner) if not isinstance(each, Place))
        answers = (self._unit.base_has(base, self._old) for base in bases)
        return self._unit.is_overridable(self._old) and any(each is not False for each in answers)

    def _offers_it(self, path: str) -> bool:
        return path in self._surveys and self._bindings.exported(path, self._old) in self._family

    def _judge(self, file: File) -> Iterator[_Judged]:
        starts = [start for start, _ in occurrences(file.text, [self._old])]
        survey = self._surveys.get(file.path)
        mentions = [each for each in survey.mentions if each.word == self._old] if survey else []
        for mention in (each for each in mentions if each.role != "part"):
            yield _Judged(file.path, mention.start, self._judge_code(file.path, mention), mention)
        in_code = {each.start for each in mentions}
        for start in starts:
            if file.path in self._surveys and survey is None:
                yield _Judged(file.path, start, Verdict.RIVAL)
            elif start not in in_code:
                yield _Judged(file.path, start, self._judge_prose(file, survey, start))

    def _judge_code(self, path: str, mention: Mention) -> Verdict:
        if mention.role == "doubt" or (mention.role == "parameter" and self._is_injected):
            return Verdict.RIVAL
        if mention.role in ("other", "parameter"):
            return Verdict.OTHER
        meaning = self._bindings.meaning(path, mention.ref)
        if meaning is Unsure.UNKNOWN:
            # An assignment to `x.name` may define the name for something else.
            is_member = mention.role == "use" and not mention.scopes
            is_doubtful = mention.role == "binding" or (is_member and self._may_be_foreign(path))
            return Verdict.RIVAL if is_doubtful else self._by_name
        if isinstance(meaning, Outside) and meaning.depth > 1 and is_distinctive(self._old):
            # A framework may serve the project's own names, as Django does in `settings.PAGE_SIZE`.
            return Verdict.RIVAL
        if meaning == Place(path, (self._old,)) and meaning not in self._family and self._is_starred(path):
            # The file's own definition may wrap what the star brought.
            return Verdict.RIVAL
        return self._judge_meaning(meaning)

    @cached_property
    def _may_be_a_member(self) -> bool:
        return self._is_member or any(self._unit.is_held_whole(each.path) for each in self._family)

    def _may_be_foreign(self, path: str) -> bool:
        """Tell whether objects from outside may have the name, as `path.read_text` or `args.dry_run`."""
        if not self._may_be_a_member:
            return True
        option = f"--{self._old.replace('_', '-')}".encode()
        return self._unit.is_standard_member(self._old) or option in self._project.file_or_new(path).text

    def _is_starred(self, path: str) -> bool:
        """Tell whether a star import brings the definition among a file's own names."""
        survey, star = self._surveys[path], self._bindings.star_source(path, self._old)
        sees_stars = survey is not None and survey.exports is None
        return (
            sees_stars
            and star is not None
            and self._bindings.meaning(path, Ref(star, (self._old,))) in self._family
        )

    def _judge_meaning(self, meaning: Meaning) -> Verdict:
        if meaning in self._family:
            return Verdict.CHANGE
        if isinstance(meaning, Unsure):
            return Verdict.RIVAL
        if self._is_member and isinstance(meaning, Place) and len(meaning.names) > 1:
            bases = self._bindings.ancestry(Place(meaning.path, meaning.names[:-1]))
            may_override = any(isinstance(base, Unsure) for base in bases)
            if may_override or self._is_structural or self._is_in_structural_class(meaning):
                return Verdict.RIVAL
        return Verdict.OTHER

    def _judge_prose(self, file: File, survey: Survey | None, start: int) -> Verdict:
        text, end = file.text, start + len(self._old.encode())
        if meaning := self._spelled_meaning(file, survey, start):
            return self._judge_meaning(meaning)
        if survey is None and prose.is_program(file):
            return Verdict.RIVAL
        if prose.is_in_file_name(text, start, end):
            return Verdict.LEAVE
        qualifiers = prose.qualifiers(text, start)
        owners = {each.names[-2] for each in self._family if len(each.names) > 1}
        if qualifiers and qualifiers[-1] in owners:
            return Verdict.CHANGE
        if not qualifiers and prose.is_in_code_marks(text, start, end):
            return Verdict.IF_UNIQUE
        return self._by_name

    def _spelled_meaning(self, file: File, survey: Survey | None, start: int) -> Place | Outside | None:
        """Tell what a word means where a module's path, or a name of the file, leads to it."""
        ways = []
        if reference := prose.file_reference(self._project, file, start):
            ways.append((reference.path, Ref(None, (*reference.names, self._old))))
        if survey and (qualifiers := prose.qualifiers(file.text, start)):
            ways.append((file.path, Ref(None, (*qualifiers, self._old))))
        if spelled := self._unit.spelled(file, start, self._old):
            ways.append((file.path, spelled.ref))
        meanings = (
            self._bindings.meaning(path, ref)
            for path, ref in ways
            if ref.module is not None or self._units.of(self._project.file_or_new(path)) is self._unit
        )
        return next((each for each in meanings if not isinstance(each, Unsure)), None)

    def _is_in_structural_class(self, member: Place) -> bool:
        owner = self._bindings.definition(Place(member.path, member.names[:-1]))
        return owner is not None and owner.is_structural
