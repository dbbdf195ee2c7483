"""Moves a module or a folder, and follows it in the paths that strings and documents spell."""

import posixpath
import re
from collections.abc import Sequence

from betools.errors import ConflictError, InvalidError
from betools.messages import say
from betools.refactoring import prose
from betools.refactoring.bindings import Bindings, Place
from betools.refactoring.cycles import Load, new_breakage
from betools.refactoring.edits import Edits
from betools.refactoring.project import File, Project
from betools.refactoring.unit import LanguageUnit
from betools.refactoring.units import Units
from betools.refactoring.words import is_distinctive, occurrences

_PATH_START = re.compile(rb"[\w./@-]*\Z")
_PATH_END = re.compile(rb"(?:[.-]?\w+)*")


class Relocation:
    """What the core has found out about a module or a folder that moves, for one language's unit."""

    def __init__(self, units: Units, unit: LanguageUnit, edits: Edits, holders: Sequence[File]) -> None:
        project = unit.project
        self.bindings = Bindings(unit)
        self.old, self.new = next(iter(edits.renames.items()))
        """The file or folder that the caller named."""
        self.new_path = edits.new_path
        """Gives the path that any file or folder has afterwards."""
        self.moved = {path: new for path in project.paths if (new := edits.new_path(path)) != path}
        """Every file that moves, with its new path."""
        self.word, self.new_word = unit.module_word(self.old), unit.module_word(self.new)
        self.holders = holders
        """The files of any kind that hold the old name."""
        moving = (project.file(path) for path in sorted(self.moved) if units.of_path(path) is unit)
        ours = {file.path: file for file in (*holders, *moving) if file and units.of(file) is unit}
        self.files = list(ours.values())
        """The unit's own files that hold the old name, or that move."""
        self.after = unit.changed(dict.fromkeys(self.moved.values(), b""), self.moved)
        """A unit that can `locate` among the new paths. It does not know what the moved files hold."""


def relocate(units: Units, project: Project, old: str, new: str) -> Edits:
    """Plan the move of the file or folder at `old`."""
    if new == old or new.startswith(f"{old}/") or not old:
        raise InvalidError(say("refactor.into_itself", file=project.name_of(old).name))
    edits, file = Edits(project), project.file(old)
    edits.renames[old] = new
    paths = [old] if file else [path for path in project.paths if path.startswith(f"{old}/")]
    found = [units.of(file)] if file else map(units.of_path, sorted(paths))
    involved = [unit for unit in dict.fromkeys(found) if unit]
    if not involved:
        raise InvalidError(say("refactor.no_language", file=project.name_of(old).name))
    if file:
        if units.of_path(new + file.document.language_suffix, file.text) is not involved[0]:
            raise InvalidError(say("refactor.other_language", file=project.name_of(new).name))
        _take_twins(involved[0], old, new, edits)
    stem = posixpath.basename(old).partition(".")[0] if file else posixpath.basename(old)
    words = {stem, *(unit.module_word(old) for unit in involved)} - {""}
    # A package's own file has a name that says nothing, so only its folder's name is looked for.
    sought = words - {"__init__"} or words
    holders, edits.left_lines = project.holding(sought), project.wide_lines(sought)
    relocations = [Relocation(units, unit, edits, holders) for unit in involved]
    for relocation in relocations:
        relocation.bindings.unit.write_relocation(relocation, edits)
        _check_outcome(relocation, edits)
    _Paths(units, relocations[0], edits, words).follow()
    return edits


def _check_outcome(relocation: Relocation, edits: Edits) -> None:
    unit, project, moved = relocation.bindings.unit, edits.project, relocation.moved
    old_paths = {new: old for old, new in moved.items()}
    texts = {
        file.path: file.text for file in relocation.files if file.path in moved and not file.document.form
    }
    texts = {edits.new_path(path): text for path, text in (texts | edits.changed_code()).items()}
    after = unit.changed(dict.fromkeys(old_paths, b"") | texts, moved)
    unit.check_outcome(after, texts, old_paths)
    # Only the packages that load before a module can make its move close a cycle.
    packages: set[str] = set()
    for old, new in moved.items():
        packages |= {*map(edits.new_path, unit.packages(old))} ^ {*relocation.after.packages(new)}
    events = (event for path in packages for event in unit.loading(old_paths.get(path, path)))
    may_close_cycle = any(isinstance(event, Load) for event in events)
    if may_close_cycle and (breakage := new_breakage(unit, after, texts, old_paths)):
        failure = breakage.failure
        file, source = (project.name_of(path).name for path in (failure.path, failure.need.path))
        message = say("refactor.cycle", name=failure.need.name, file=file, source=source)
        raise ConflictError(f"{message} {say('refactor.elsewhere')}")


def _take_twins(unit: LanguageUnit, old: str, new: str, edits: Edits) -> None:
    """Move a stub that lies beside the module along with it."""
    old_stem, new_stem = prose.split_suffixes(old)[0], prose.split_suffixes(new)[0]
    for twin in unit.twins(old):
        if twin.startswith(f"{old_stem}."):
            edits.renames[twin] = new_stem + twin[len(old_stem) :]


class _Paths:
    """Judges the occurrences of the old name that no unit has settled."""

    def __init__(self, units: Units, relocation: Relocation, edits: Edits, words: set[str]) -> None:
        self._units, self._relocation, self._edits, self._words = units, relocation, edits, words
        self._project = edits.project
        self._is_unique = True
        moving = filter(None, map(units.of_path, relocation.moved))
        self._knows_only_paths = not any(unit.names_modules for unit in moving)
        """If so, a word such as the `text` of `reply.text()` cannot mean the module."""

    def follow(self) -> None:
        relocation, edits = self._relocation, self._edits
        bare = [each for file in relocation.holders for each in self._follow_paths(file)]
        others = (path for path in self._project.paths if path not in relocation.moved)
        is_renamed = relocation.word != relocation.new_word
        is_unique = (
            is_renamed
            and self._is_unique
            and not any(relocation.word in re.split(r"[/.]", path) for path in others)
        )
        for file, start in bare:
            end = start + len(relocation.word.encode())
            if _names_something_else(file, start, end):
                continue
            is_plain = not prose.is_in_file_name(file.text, start, end)
            if is_unique and is_plain and is_distinctive(relocation.word):
                edits.replace(file.path, start, end, relocation.new_word)
            elif is_plain and self._knows_only_paths and not prose.is_quoted(file.text, start, end):
                continue
            elif _may_find_module(file, start, end) or (is_renamed and _may_name_module(file, start, end)):
                edits.leave(file.path, start)

    def _follow_paths(self, file: File) -> list[tuple[File, int]]:
        """Change the paths in a file, and give the occurrences that are in none."""
        unit, edits = self._units.of(file), self._edits
        survey = unit.survey(file.path, self._words) if unit else None
        in_code = set()
        for each in (each for each in survey.mentions if each.word in self._words) if survey else ():
            in_code.add(each.start)
            if not edits.is_settled(file.path, each.start):
                meaning = (
                    self._relocation.bindings.meaning(file.path, each.ref)
                    if unit is self._relocation.bindings.unit
                    else None
                )
                self._is_unique &= isinstance(meaning, Place) and not meaning.names
        bare = []
        for start, word in occurrences(file.text, self._words):
            if start in in_code or edits.is_settled(file.path, start):
                continue
            if unit and survey is None:
                edits.leave(file.path, start)
            elif not self._follow_path(file, start) and word == self._relocation.word:
                bare.append((file, start))
        return bare

    def _follow_path(self, file: File, start: int) -> bool:
        """Change or leave a file path that ends with the name at `start`. Tell whether there is one."""
        text, edits = file.text, self._edits
        head, tail = _PATH_START.search(prose.before(text, start)), _PATH_END.match(text, start)
        first, end = start - len(head[0] if head else b""), tail.end() if tail else start
        spelling = text[first:end].decode(errors="replace")
        if "/" not in spelling and text[end : end + 1] != b"/" and not self._is_file_name(spelling):
            return False
        for base in prose.folders_above(file.path):
            path = posixpath.normpath(posixpath.join(base, spelling))
            if path in edits.renames:
                new = prose.relative(edits.renames[path], edits.new_path(base), like=spelling)
                if prose.is_program(file) and base and "/" not in spelling and "/" in new:
                    # The code may join this name to a folder of its own.
                    edits.leave(file.path, start)
                else:
                    edits.replace(file.path, first, end, new)
                return True
            if path in self._project.paths:
                return True
        return self._follow_partial_path(file, range(first, end), spelling)

    def _follow_partial_path(self, file: File, where: range, spelling: str) -> bool:
        """Follow a path that starts lower down, as under `src`, or higher up, as in a URL."""
        edits = self._edits
        for old, new in edits.renames.items():
            if old.endswith(f"/{spelling}"):
                above = old.removesuffix(spelling)
                is_alone = not any(
                    f"/{spelling}/" in f"/{path}/" and not path.startswith(old)
                    for path in self._project.paths
                )
                if is_alone and new.startswith(above) and ("/" in spelling or "/" not in new[len(above) :]):
                    edits.replace(file.path, where.start, where.stop, new.removeprefix(above))
                else:
                    edits.leave(file.path, where.start)
                return True
            if spelling.endswith(f"/{old}"):
                edits.leave(file.path, where.start)
                return True
        return False

    def _is_file_name(self, spelling: str) -> bool:
        return "." in spelling and any(posixpath.basename(old) == spelling for old in self._edits.renames)


def _names_something_else(file: File, start: int, end: int) -> bool:
    """Tell whether a word that is in none of the project's paths belongs to a package, a site or a tag."""
    text = file.text
    return (
        prose.is_lock_file(file)
        or prose.is_in_hyphenated_name(text, start, end)
        or prose.is_in_url(text, start)
        or text.endswith((b"</", b"@types/", b"node_modules/"), 0, start)
    )


def _may_find_module(file: File, start: int, end: int) -> bool:
    """Tell whether a program or a tool may look the module up by this word, in a string or a setting."""
    if not prose.is_program(file):
        return not prose.is_document(file)
    line = prose.before(file.text, start)
    dots = line[len(line.rstrip(b".")) :]
    return prose.is_quoted(file.text, start - len(dots), end)


def _may_name_module(file: File, start: int, end: int) -> bool:
    """Tell a word that may name a module from one in a sentence, where it only happens to be the same."""
    text = file.text
    is_in_chain = re.match(rb"[./:]\w", text[end : end + 2]) or text[start - 1 : start] in (b".", b"/")
    return bool(is_in_chain) or prose.is_quoted(text, start, end) or prose.is_in_code_marks(text, start, end)
