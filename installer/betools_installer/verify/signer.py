"""The GitHub repository whose workflow must have built a release."""

import re

from msgspec import Struct

from betools_installer.errors import InstallError

REPOSITORY_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_-]*/[A-Za-z0-9._-]+"


class Signer(Struct, frozen=True):
    repository: str
    """`OWNER/REPO`."""
    repository_id: str | None = None
    """GitHub's number for it. Whoever registers the name after its owner gave it up gets another."""
    other_names: tuple[str, ...] = ()
    """What else the repository with this id has been called. Those names keep meaning this id."""

    def is_named(self, repository: str | None) -> bool:
        return any(is_same_name(name, repository) for name in (self.repository, *self.other_names))

    def seen_as(self, repository: str, repository_id: str | None) -> "Signer":
        """Return this signer with the name and id that a verified certificate gives it."""
        names = (self.repository, *self.other_names)
        others = tuple(name for name in names if not is_same_name(name, repository))
        return Signer(repository, repository_id, others)


def is_same_name(repository: str, other: str | None) -> bool:
    """Compare two repositories' names as GitHub does, which ignores case."""
    return other is not None and repository.lower() == other.lower()


def repository_from(text: str) -> str:
    """Return the repository that a user means by `text`, which may be its address."""
    pattern = rf"(?:https://github\.com/)?({REPOSITORY_PATTERN}?)(?:\.git|/)?"
    if match := re.fullmatch(pattern, text.strip()):
        return match[1]
    raise InstallError("invalid", "signature.bad_signer", value=text)


def repository_at(address: str) -> str | None:
    """Return the repository whose releases are at `address`, or None if that is not on github.com."""
    pattern = rf"https://(?:www\.)?github\.com(?::443)?/({REPOSITORY_PATTERN})/releases"
    match = re.fullmatch(pattern, address, re.IGNORECASE)
    return match[1] if match else None
