"""Writing that lasts through a power cut, and keeps what each system attaches to a file."""

import os
import stat
import sys
from contextlib import suppress

_COPYFILE_ACL_AND_XATTR = 0b101
_WINDOWS_ATTRIBUTES = (
    stat.FILE_ATTRIBUTE_READONLY
    | stat.FILE_ATTRIBUTE_HIDDEN
    | stat.FILE_ATTRIBUTE_SYSTEM
    | stat.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
)


def write_new(path: str, data: bytes, mode: int) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        _sync(file.fileno())


def overwrite(path: str, data: bytes) -> None:
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        _sync(file.fileno())


def copy_attributes(source: str, copy: str) -> None:
    """The owner, the mode, ACLs and extended attributes. On Windows, `replace` keeps the last two."""
    status = os.stat(source)
    if sys.platform == "win32":
        import ctypes

        # Samba and Wine call a name with a leading dot hidden, and chmod would store that for good.
        flags = status.st_file_attributes & _WINDOWS_ATTRIBUTES | stat.FILE_ATTRIBUTE_ARCHIVE
        ctypes.windll.kernel32.SetFileAttributesW(copy, flags)
        return
    made = os.stat(copy)
    if (made.st_uid, made.st_gid) != (status.st_uid, status.st_gid):
        os.chown(copy, status.st_uid, status.st_gid)
    if sys.platform == "linux":
        _copy_extended_attributes(source, copy)
    os.chmod(copy, stat.S_IMODE(status.st_mode))
    if sys.platform == "darwin":
        import ctypes

        system = ctypes.CDLL(None, use_errno=True)
        if system.copyfile(os.fsencode(source), os.fsencode(copy), None, _COPYFILE_ACL_AND_XATTR) < 0:
            # Makes the caller write in place, which keeps them.
            raise PermissionError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), source)


def set_mode(path: str, mode: int) -> None:
    # On Windows a mode tells only whether the file is read-only.
    if sys.platform != "win32" or os.access(path, os.W_OK) != bool(mode & stat.S_IWRITE):
        os.chmod(path, mode)


def unlink(path: str) -> None:
    try:
        os.unlink(path)
    except PermissionError:
        if sys.platform != "win32" or os.access(path, os.W_OK):
            raise
        # Windows does not remove a read-only file.
        os.chmod(path, stat.S_IWRITE)
        try:
            os.unlink(path)
        except OSError:
            os.chmod(path, stat.S_IREAD)
            raise


def replace(staged: str, path: str) -> None:
    if sys.platform == "win32" and not os.path.islink(path) and not os.path.islink(staged):
        import ctypes

        # Unlike a rename, this keeps ACLs, attributes and named streams. It fails for a new file.
        if ctypes.windll.kernel32.ReplaceFileW(path, staged, None, 0, None, None):
            return
    os.replace(staged, path)
    sync_folder(os.path.dirname(path))


def sync_folder(folder: str) -> None:
    # Windows and some network file systems cannot, and the change has been made either way.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. Not every file system offers more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


if sys.platform == "linux":

    def _copy_extended_attributes(source: str, copy: str) -> None:
        """These hold ACLs and security labels. Not every file system has them, nor may we set them all."""
        with suppress(OSError):
            for name in os.listxattr(source):
                with suppress(PermissionError):
                    os.setxattr(copy, name, os.getxattr(source, name))
