"""Looks through all the files of one language, for searches that must not open or parse most of them."""

import posixpath
from collections.abc import Collection, Iterable, Iterator

from betools.refactoring.unit import LanguageUnit
from betools.refactoring.units import Units
from betools.refactoring.words import holds_any
from betools.session.files import is_shown_as_cells


def glances(
    units: Units, unit: LanguageUnit, paths: Iterable[str], words: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    """Yield the unit's files among `paths`, each with its bytes.

    Only its text tells the language of a notebook or a script, so those come only if they hold a word.
    """
    project = unit.project
    for path in paths:
        project.check_time()
        if units.of_path(path) is unit:
            yield path, project.glance(path)
            continue
        is_script = "." not in posixpath.basename(path) and project.glance(path, most=2).startswith(b"#!")
        if (is_script or is_shown_as_cells(path, None)) and holds_any(project.glance(path), words):
            file = project.file(path)
            if file and units.of(file) is unit:
                yield path, file.text
