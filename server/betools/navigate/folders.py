"""Opens the folder or the glob that a read or an outline names."""

from typing import TYPE_CHECKING

from betools.errors import InvalidError
from betools.locate.addresses import Addresses
from betools.messages import say

if TYPE_CHECKING:
    from betools.locate.scope import Scope


def scope_of(addresses: Addresses, name: str, encoding: str | None) -> "Scope":
    """Make the scope of a name that `Addresses.is_many` accepts. Its imports are slow, and made only here."""
    from betools.locate.scope import Scope

    scope = Scope(addresses, name, encoding=encoding)
    if scope.address is None:
        return scope
    if addresses.session.fs.exists(scope.address.file.path):
        raise InvalidError(say("read.not_a_folder", file=scope.address.file.name))
    raise addresses.session.files.missing(scope.address.file)
