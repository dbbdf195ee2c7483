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

    def is_named(self, repository: str | None) -> bool:
        """GitHub ignores case in these names."""
        return repository is not None and repository.lower() == self.repository.lower()


def repository_from(text: str) -> str:
    """The repository that a user means by `text`, which may be its address."""
    pattern = rf"(?:https://github\.com/)?({REPOSITORY_PATTERN}?)(?:\.git|/)?"
    if match := re.fullmatch(pattern, text.strip()):
        return match[1]
    raise InstallError("invalid", "signature.bad_signer", value=text)


def repository_at(address: str) -> str | None:
    """None unless `address` is that of a repository's releases on github.com."""
    pattern = rf"https://(?:www\.)?github\.com(?::443)?/({REPOSITORY_PATTERN})/releases"
    match = re.fullmatch(pattern, address, re.IGNORECASE)
    return match[1] if match else None
