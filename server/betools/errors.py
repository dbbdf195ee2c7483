"""Why a call was refused: one class for each error code."""

import errno
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

from betools.messages import say


class Failure(NamedTuple):
    """Why one edit of several was refused."""

    edit: int
    """Counted from 1."""
    code: str
    message: str


class EditError(Exception):
    """A refused or failed call. No file was changed, unless the message names it as changed."""

    code: ClassVar[str]

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message
        self.chip: str | None = None
        """The id of the chip that holds the call's content."""
        self.viewed_code_id: str | None = None
        """A view of the file as it is now, when the message shows some of its lines."""
        self.warnings: list[str] = []
        self.failures: list[Failure] = []
        """Every failing edit of a batch or patch."""
        self.kept = b""
        """The call's good edits, packed for the chip."""
        self.paths: Collection[str] = ()
        """The files that the call would have changed."""

    def __str__(self) -> str:
        return self.message


class InvalidError(EditError):
    code = "invalid"


class ArgumentError(InvalidError):
    """An argument is unknown, missing or of the wrong type, which on the command line is wrong usage."""


class NotFoundError(EditError):
    code = "not_found"


class OutOfRangeError(EditError):
    code = "out_of_range"


class MismatchError(EditError):
    code = "mismatch"


class AmbiguousError(EditError):
    code = "ambiguous"


class StaleError(EditError):
    code = "stale"


class SuspectError(EditError):
    code = "suspect"


class ConflictError(EditError):
    code = "conflict"


class OutsideRootError(EditError):
    code = "outside_root"


class BinaryFileError(EditError):
    code = "binary"


class EncodingError(EditError):
    code = "encoding"


class TooLargeError(EditError):
    code = "too_large"


class PermissionDeniedError(EditError):
    code = "permission"


class StorageError(EditError):
    code = "io"


@contextmanager
def os_errors(file: str) -> Iterator[None]:
    """Turns the operating system's errors about `file` into ours."""
    try:
        yield
    except FileNotFoundError as error:
        raise NotFoundError(say("file.missing", file=file)) from error
    except IsADirectoryError as error:
        raise InvalidError(say("file.is_folder", file=file)) from error
    except (NotADirectoryError, FileExistsError) as error:
        raise InvalidError(say("file.under_file", file=file)) from error
    except OSError as error:
        reason = error.strerror or str(error)
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise PermissionDeniedError(say("file.permission", file=file, reason=reason)) from error
        if error.errno in (errno.ENAMETOOLONG, errno.ELOOP, errno.EINVAL):
            raise InvalidError(say("file.bad_name", file=file)) from error
        raise StorageError(say("file.io", file=file, reason=reason)) from error
