"""Which files a caller may see and change, within its roots."""


class Privacy:
    """Forbids nothing, as suits the command line and the library. A server brings rules of its own.

    Every path here is one that the file system has resolved.
    """

    def hides(self, path: str, *, is_folder: bool = False) -> bool:
        """Tell whether the caller may not read the path. A walk passes over it."""
        return False

    def hides_lines(self, path: str) -> bool:
        """Tell whether a walk may name the file, but must show none of its lines."""
        return False

    def check_change(self, path: str) -> None:
        """Raise `PermissionDeniedError` if the caller may not change, create or remove the path."""
