"""Looks through the files of one language, which is quicker than a search of the whole project."""

import posixpath
from collections.abc import Collection, Iterable, Iterator

from betools.refactoring.project import File, Project
from betools.refactoring.units import UNITS
from betools.refactoring.words import holds_any
from betools.search.engine import Program
from betools.session.files import is_shown_as_cells
from betools.structure.languages import language_of


def glances(
    project: Project, language: str, paths: Iterable[str], words: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    """Yield those of `paths` that the language's unit serves, each with its bytes.

    Only its text tells the language of a notebook or a script, so those come only if they hold a word.
    """
    served = next(names for names in UNITS.values() if language in names)
    for path in paths:
        project.deadline.check()
        named = language_of(path, b"")
        if named and named.name in served:
            yield path, project.glance(path)
            continue
        is_script = "." not in posixpath.basename(path) and project.glance(path, most=2).startswith(b"#!")
        if is_script or is_shown_as_cells(path, None):
            file = project.file(path) if _has_any(project.glance(path), words) else None
            if file and file.language and file.language.name in served:
                yield path, file.text


def code_holding(
    project: Project, language: str, words: Collection[str], also: bytes = b"", *, whole: bool = True
) -> list[File]:
    """Find the language's files that hold one of the words, and in which RE2 matches `also`."""
    holds = holds_any if whole else _has_any
    first_start = Program(also, spans_lines=True, by_bytes=True).first_start
    texts = glances(project, language, sorted(project.paths) if words else (), words)
    paths = (path for path, text in texts if first_start(text) >= 0 and holds(text, words))
    shown = (path for path in paths if not project.session.privacy.hides_lines(project.name_of(path).path))
    return [file for path in shown if (file := project.file(path))]


def _has_any(text: bytes, parts: Collection[str]) -> bool:
    return any(part.encode(errors="surrogateescape") in text for part in parts)
