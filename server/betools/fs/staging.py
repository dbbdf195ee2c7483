"""Writes a file on disk in two steps: beside it, and then into its place.

A file that a rename would not keep whole is written in place instead, and a marker stands beside it.
"""

import errno
import os
import sys
from contextlib import suppress

from betools.fs import attributes as file_attributes, durable
from betools.fs.base import LINK_MODE, Attributes, is_installed_package


def stage(path: str, data: bytes, token: str) -> None:
    staged = _staged(path, token)
    if sys.platform == "win32":
        durable.drop_backup(staged, path)
    try:
        status = os.stat(path)
    except FileNotFoundError:
        durable.write_new(_make_room(path, token), data, 0o666)
        return
    if not is_shared(path, status) and not os.path.exists(_marker(path, token)):
        try:
            # A recovery that was itself killed may have left one.
            if os.path.lexists(staged):
                durable.unlink(staged)
            durable.write_new(staged, data, 0o600)
            file_attributes.copy_exactly(path, staged)
            return
        except OSError as error:
            if error.errno not in file_attributes.REFUSALS:
                raise
    # A rename would lose a hard link, the owner or the ACL, so the file is written in place.
    _mark_in_place(path, token)
    if os.path.lexists(staged):
        durable.unlink(staged)


def publish(path: str, data: bytes, token: str) -> None:
    try:
        durable.replace(_staged(path, token), path)
    except OSError as error:
        # No copy was staged, the file is mounted into a container, or Windows holds it open.
        if error.errno not in (errno.ENOENT, errno.EBUSY, errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        if os.path.islink(path) or os.path.islink(_staged(path, token)):
            raise
        with durable.syncs_together():
            _mark_in_place(path, token)
        durable.overwrite(path, data)
        discard(path, token)


def discard(path: str, token: str) -> None:
    if sys.platform == "win32":
        durable.drop_backup(_staged(path, token), path)
    for leftover in filter(os.path.lexists, (_staged(path, token), _marker(path, token))):
        durable.unlink(leftover)
        durable.sync_folder(os.path.dirname(path))


def is_staged(path: str, token: str) -> bool:
    return os.path.lexists(_staged(path, token)) or os.path.exists(_marker(path, token))


def writes_in_place(path: str, token: str) -> bool:
    return not os.path.lexists(_staged(path, token))


def is_shared(path: str, status: os.stat_result) -> bool:
    """Tell whether the file has other names that an edit must change too."""
    return status.st_nlink > 1 and not is_installed_package(path)


def stage_new(path: str, data: bytes, token: str, mode: int | None, attributes: Attributes | None) -> None:
    staged = _make_room(path, token)
    if mode == LINK_MODE:
        os.symlink(os.fsdecode(data), staged)
    else:
        durable.write_new(staged, data, 0o666 if mode is None else 0o600)
    file_attributes.give(staged, mode, attributes)


def _staged(path: str, token: str) -> str:
    return os.path.join(os.path.dirname(path), f".better-edit-{token}.tmp")


def _marker(path: str, token: str) -> str:
    return _staged(path, f"{token}-in-place")


def _make_room(path: str, token: str) -> str:
    """Make the folders of a new file, and give the name to stage it under."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with suppress(FileNotFoundError):
        durable.unlink(_staged(path, token))
    return _staged(path, token)


def _mark_in_place(path: str, token: str) -> None:
    """Leave a marker that tells recovery that the file may be half written, if the folder takes one."""
    try:
        durable.write_new(_marker(path, token), b"", 0o600)
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.EACCES, errno.EPERM, errno.EROFS):
            raise
