"""Chooses the refactoring that a call's arguments ask for, and plans it."""

import os
import re

from betools.errors import ConflictError, InvalidError
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.refactoring.edits import Edits
from betools.refactoring.project import File, Project
from betools.refactoring.unit import LanguageUnit
from betools.refactoring.units import Units
from betools.session.files import FileName
from betools.session.session import Session

_PYTHON_MANIFEST = re.compile(r"(?:\A|/)(?:pyproject\.toml|setup\.py|setup\.cfg)\Z")
_ENTRY_POINTS = re.compile(rb"entry[-_]points|\.(?:gui-)?scripts\]|poetry\.plugins")


def plan_refactoring(session: Session, file: str, name: str | None, to: str | None) -> Edits:
    """Find all the edits of a rename or a move. Nothing is locked or written yet."""
    edits = _chosen_edits(session, file, name, to)
    _warn_of_entry_points(edits)
    return edits


def _chosen_edits(session: Session, file: str, name: str | None, to: str | None) -> Edits:
    addresses = Addresses(session)
    place, names = addresses.split_name(addresses.plain_name(file))
    if bool(name) == bool(to) or not place or (name and (names is None or "," in names)):
        raise InvalidError(say("refactor.usage"))
    if to and addresses.split_name(to)[1] is not None:
        raise InvalidError(say("refactor.usage"))
    origin = addresses.whole(place.rstrip("/") or place, follows_link=names is not None)
    if not session.fs.exists(origin.path):
        raise session.files.missing(origin)
    project = Project(session, origin)
    units = Units(project)
    if any(path.endswith("/") or units.of_path(path) for path in project.private_paths):
        session.warn(say("refactor.private"))
    if names is None:
        from betools.refactoring.relocating import relocate

        destination = addresses.entry((to or "").rstrip("/") or "/")
        if session.fs.exists(destination.path) and destination.path != origin.path:
            whole = os.path.join(destination.name, os.path.basename(origin.path)).replace(os.sep, "/")
            key = (
                "refactor.exists" if project.file(project.path_of(destination)) else "refactor.folder_exists"
            )
            raise ConflictError(say(key, file=destination.name, whole=whole))
        return relocate(units, project, project.path_of(origin), project.path_of(destination))
    source, unit = _opened(units, project, origin)
    if name:
        from betools.refactoring.renaming import rename

        return rename(units, unit, source, names, name.strip())
    from betools.refactoring.moving import move_definitions

    destination = addresses.whole(to or "")
    if session.fs.exists(destination.path):
        _opened(units, project, destination)
    moved = [each.strip() for each in names.split(",") if each.strip()]
    return move_definitions(units, unit, source, moved or [names], project.path_of(destination))


def _warn_of_entry_points(edits: Edits) -> None:
    """Even an editable install keeps its own copy of the entry points, which no edit reaches."""
    project = edits.project
    for path in filter(_PYTHON_MANIFEST.search, edits.paths):
        if edits.splices(path) and _ENTRY_POINTS.search(project.file_or_new(path).text):
            project.session.warn(say("refactor.reinstall", file=project.name_of(edits.new_path(path)).name))


def _opened(units: Units, project: Project, name: FileName) -> tuple[File, LanguageUnit]:
    # Opening it in the usual way gives the usual error for a folder, or a binary or private file.
    project.session.open(name, None)
    file = project.file_or_new(project.path_of(name))
    unit = units.of(file)
    if unit is None:
        raise InvalidError(say("refactor.no_language", file=name.name))
    return file, unit
