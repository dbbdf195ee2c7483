"""What each system attaches to a file: its owner, its mode, its ACL and its extended attributes."""

import errno
import os
import stat
import sys
from contextlib import suppress

from betools.fs.base import LINK_MODE, Attributes

_COPYFILE_ACL_AND_XATTR = 0b101
_WINDOWS_ATTRIBUTES = (
    stat.FILE_ATTRIBUTE_READONLY
    | stat.FILE_ATTRIBUTE_HIDDEN
    | stat.FILE_ATTRIBUTE_SYSTEM
    | stat.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
)
_UNMAPPED_ID = 65534
"""A user namespace shows this id in place of every owner that it does not map."""
_ACLS = b"system."
"""On Linux, ACLs are the extended attributes whose names start like this."""

REFUSALS = {errno.EACCES, errno.EPERM, errno.EROFS, errno.EINVAL, errno.ENOTSUP, errno.ENOSYS}
"""The errors with which a system declines to make a file, or to give it an owner, a mode or an ACL."""


def read(path: str) -> Attributes | None:
    if sys.platform == "win32":
        return None
    status = os.lstat(path)
    return Attributes(status.st_uid, status.st_gid, _read_extended(path))


def copy_exactly(source: str, copy: str) -> None:
    """Give the copy all that the source has, or raise one of `REFUSALS`.

    On Windows, `durable.replace` carries the ACL and the named streams over.
    """
    status = os.stat(source)
    if sys.platform == "win32":
        import ctypes

        # Samba and Wine call a name with a leading dot hidden, and chmod would store that for good.
        flags = status.st_file_attributes & _WINDOWS_ATTRIBUTES | stat.FILE_ATTRIBUTE_ARCHIVE
        ctypes.windll.kernel32.SetFileAttributesW(copy, flags)
        return
    _set_owner(copy, status.st_uid, status.st_gid)
    _set_extended(copy, _read_extended(source))
    os.chmod(copy, stat.S_IMODE(status.st_mode))
    if sys.platform == "darwin":
        import ctypes

        system = ctypes.CDLL(None, use_errno=True)
        if system.copyfile(os.fsencode(source), os.fsencode(copy), None, _COPYFILE_ACL_AND_XATTR) < 0:
            raise PermissionError(errno.EPERM, os.strerror(ctypes.get_errno()), source)


def give(path: str, mode: int | None, attributes: Attributes | None) -> None:
    """Give a new file, link or folder as much as the system allows, and no access that it did not have."""
    lost_bits = 0
    if attributes:
        try:
            _set_owner(path, attributes.user, attributes.group)
        except OSError as error:
            if error.errno not in REFUSALS:
                raise
            lost_bits = stat.S_ISUID if _joins_group(path, attributes.group) else _group_bits(mode)
        try:
            _set_extended(path, attributes.extended)
        except OSError as error:
            if error.errno not in REFUSALS:
                raise
            # With an ACL, the group's bits are the most that any named user may do.
            if any(name.startswith(_ACLS) for name in attributes.extended):
                lost_bits |= _group_bits(mode)
    if mode is not None and mode != LINK_MODE:
        set_mode(path, mode & ~lost_bits)


def umask() -> int:
    with suppress(OSError, IndexError), open("/proc/self/status", "rb") as status:
        return int(status.read().partition(b"Umask:")[2].split()[0], 8)
    # Elsewhere it can be read only by setting it. A file that another thread makes meanwhile is private.
    mask = os.umask(0o077)
    os.umask(mask)
    return mask


def set_mode(path: str, mode: int) -> None:
    # On Windows a mode tells only whether the file is read-only.
    if sys.platform != "win32" or os.access(path, os.W_OK) != bool(mode & stat.S_IWRITE):
        os.chmod(path, mode)


def _group_bits(mode: int | None) -> int:
    """Give the bits that must not pass to another group: all that its own had more than everyone."""
    for_everyone = ((mode or 0) & stat.S_IRWXO) << 3
    return stat.S_ISUID | stat.S_ISGID | (stat.S_IRWXG & ~for_everyone)


def _joins_group(path: str, group: int) -> bool:
    try:
        _set_owner(path, os.lstat(path).st_uid, group)
    except OSError:
        return False
    return True


def _set_owner(path: str, user: int, group: int) -> None:
    made = os.lstat(path)
    if sys.platform != "win32" and (made.st_uid, made.st_gid) != (user, group):
        if _UNMAPPED_ID in (user, group) and _is_in_user_namespace():
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM), path)
        os.chown(path, user, group, follow_symlinks=False)


def _is_in_user_namespace() -> bool:
    try:
        with open("/proc/self/uid_map", "rb") as mapping:
            return mapping.read().split() != [b"0", b"0", b"4294967295"]
    except OSError:
        return False


def _read_extended(path: str) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(path, follow_symlinks=False):
                found[os.fsencode(name)] = os.getxattr(path, name, follow_symlinks=False)
    return found


def _set_extended(path: str, wanted: dict[bytes, bytes]) -> None:
    if sys.platform == "linux":
        present = _read_extended(path)
        # A new file inherits its folder's default ACL.
        for name in present.keys() - wanted.keys():
            if name.startswith(_ACLS):
                os.removexattr(path, name, follow_symlinks=False)
        # ACLs go last, because they can take away our own right to set the others.
        for name in sorted(wanted, key=lambda name: name.startswith(_ACLS)):
            if present.get(name) != wanted[name]:
                os.setxattr(path, name, wanted[name], follow_symlinks=False)
