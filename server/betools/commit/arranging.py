"""Does and undoes the part of an edit's work that is about names: its renames and its folders.

The disk alone tells how far it has come, so each method may be called again after a crash.
"""

import errno
import os
import stat
from contextlib import suppress

from betools.commit.disk import read_stored
from betools.errors import ConflictError, os_errors
from betools.fs.base import FileSystem
from betools.messages import say
from betools.state.work import MakeFolder, Move, RemoveFolder, Work


class FolderWillNotMove(Exception):
    """The file system cannot rename a folder, though it may be able to move its files."""


class Arrangement:
    def __init__(self, fs: FileSystem, event_id: str, work: Work) -> None:
        self._fs, self._work = fs, work
        # Moves are made one at a time, so one token serves all that must copy a file.
        self._token, self._marker_token = f"{event_id}-move", f"{event_id}-marker"
        self._marker = os.fsdecode(work.marker) if work.marker else None
        self._moves = [step for step in work.departures if isinstance(step, Move)]
        removals = (step for step in work.departures if isinstance(step, RemoveFolder))
        self._unlocked = [step for step in removals if _mode_while_emptied(step) != step.mode]

    @property
    def moves_anything(self) -> bool:
        return bool(self._moves or self._work.arrivals)

    @property
    def paths(self) -> list[str]:
        """What may still be changed if `undo` fails. The rewrites, which come back after it, count too."""
        work = self._work
        parked = {step.source for step in work.arrivals if isinstance(step, Move)}
        paths = [step.source if isinstance(step, Move) else step.path for step in work.departures]
        paths += [step.target for step in work.arrivals if isinstance(step, Move)]
        paths += [rewrite.path for rewrite in work.rewrites if rewrite.path not in parked]
        return list(map(os.fsdecode, dict.fromkeys(paths)))

    def has_begun(self) -> bool:
        """Tell whether something has been moved. All the rewrites were then done."""
        kind_at = self._fs.kind_at
        return self._is_marked() or any(
            kind_at(os.fsdecode(move.target)) and not kind_at(os.fsdecode(move.source))
            for move in self._moves
        )

    def prepare_folders(self) -> None:
        """Do what comes before the rewrites: make new folders, and unlock read-only ones that are to go."""
        for step in self._work.folders:
            self._do(step)
        for removal in self._unlocked:
            # Someone else's folder cannot be unlocked, and may not need to be.
            with suppress(PermissionError):
                self._change_mode(removal, removal.mode, _mode_while_emptied(removal))

    def remove_folders(self) -> None:
        for step in reversed(self._work.folders):
            self._undo(step)

    def lock_again(self) -> None:
        """Give the unlocked folders that are still there their modes back."""
        for step in self._unlocked:
            self._change_mode(step, _mode_while_emptied(step), step.mode)

    def apply(self) -> None:
        """Do all that comes after the rewrites."""
        fs, work = self._fs, self._work
        if not (work.folders or work.departures or work.arrivals):
            return
        if not self._is_marked():
            with fs.syncing_together():
                for departure in work.departures:
                    self._do(departure)
            self.lock_again()
            if self._marker:
                with os_errors(os.path.dirname(self._marker)):
                    fs.stage(self._marker, b"", self._marker_token)
        with fs.syncing_together():
            for arrival in work.arrivals:
                self._do(arrival)
        self._lock_folders()

    def undo(self) -> None:
        """Take back as much of `apply` as was done."""
        fs, work = self._fs, self._work
        if self._is_marked():
            with fs.syncing_together():
                for arrival in reversed(work.arrivals):
                    self._undo(arrival)
            self.drop_marker()
        with fs.syncing_together():
            for departure in reversed(work.departures):
                self._undo(departure)

    def drop_marker(self) -> None:
        if self._marker:
            self._fs.discard(self._marker, self._marker_token)

    def _is_marked(self) -> bool:
        return self._marker is not None and self._fs.is_staged(self._marker, self._marker_token)

    def _do(self, step: Move | MakeFolder | RemoveFolder) -> None:
        if isinstance(step, Move):
            self._move_forward(os.fsdecode(step.source), os.fsdecode(step.target))
            return
        path = os.fsdecode(step.path)
        with os_errors(path):
            if isinstance(step, RemoveFolder):
                self._remove_folder(step)
            else:
                mode = None if step.mode is None else step.mode | stat.S_IRWXU
                self._fs.make_folder(path, mode, step.attributes)

    def _remove_folder(self, step: RemoveFolder) -> None:
        try:
            self._fs.remove_empty_folder(os.fsdecode(step.path))
        except OSError as error:
            is_refused = isinstance(error, PermissionError) or error.errno == errno.EBUSY
            if not (step.is_optional and is_refused):
                raise

    def _change_mode(self, step: RemoveFolder, old: int | None, new: int | None) -> None:
        fs, path = self._fs, os.fsdecode(step.path)
        if new is not None and new != old and fs.kind_at(path) == "folder" and fs.mode(path) == old:
            fs.set_mode(path, new)

    def _undo(self, step: Move | MakeFolder | RemoveFolder) -> None:
        fs = self._fs
        if isinstance(step, Move):
            self._move_back(step)
        elif isinstance(step, MakeFolder):
            fs.remove_empty_folder(os.fsdecode(step.path))
        else:
            path, mode = os.fsdecode(step.path), _mode_while_emptied(step)
            if not fs.kind_at(path) or fs.mode(path) not in (mode, step.mode):
                # Another program may have put a file in its place, or taken its parent away.
                with suppress(FileExistsError, FileNotFoundError, NotADirectoryError):
                    fs.make_folder(path, mode, step.attributes)

    def _move_forward(self, source: str, target: str) -> None:
        fs = self._fs
        with os_errors(source):
            self._discard_copies(source, target)
            if not fs.kind_at(target):
                try:
                    fs.move_entry(source, target, self._token)
                except OSError as error:
                    if error.errno == errno.EXDEV:
                        raise FolderWillNotMove(source) from error
                    raise
            elif self._is_half_copied(source, target):
                fs.remove(source)
            elif fs.kind_at(source):
                raise ConflictError(say("file.changed_meanwhile", file=target))

    def _move_back(self, move: Move) -> None:
        fs, source, target = self._fs, os.fsdecode(move.source), os.fsdecode(move.target)
        self._discard_copies(source, target)
        if not fs.kind_at(target):
            return
        if not fs.kind_at(source):
            fs.move_entry(target, source, self._token)
        elif self._is_half_copied(source, target):
            fs.remove(target)
        elif move.parks:
            raise ConflictError(say("recovery.parked", file=source, parked=target))

    def _discard_copies(self, source: str, target: str) -> None:
        """Drop what a move to another disk has left, in either direction."""
        self._fs.discard(source, self._token)
        self._fs.discard(target, self._token)

    def _is_half_copied(self, source: str, target: str) -> bool:
        """Tell whether a file is at both paths, as when a move to another disk was cut short."""
        if not {self._fs.kind_at(source), self._fs.kind_at(target)} <= {"file", "link"}:
            return False
        first, second = read_stored(self._fs, source), read_stored(self._fs, target)
        return bool(first and second and (first.data, first.is_link) == (second.data, second.is_link))

    def _lock_folders(self) -> None:
        """Give read-only folders their modes, which would have kept their own files out."""
        for step in reversed([*self._work.folders, *self._work.arrivals]):
            if isinstance(step, MakeFolder) and step.mode is not None and ~step.mode & stat.S_IRWXU:
                with os_errors(os.fsdecode(step.path)):
                    self._fs.set_mode(os.fsdecode(step.path), step.mode)


def _mode_while_emptied(step: RemoveFolder) -> int | None:
    return step.mode | stat.S_IRWXU if step.unlocks and step.mode is not None else step.mode
