"""One edit of a call, which knows its files and plans itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from betools.errors import EditError
from betools.locate.addresses import Address, Addresses
from betools.requests import Edit
from betools.session.files import FileName

if TYPE_CHECKING:
    from betools.plan.plan import Plan


class Step(ABC):
    files: Sequence[FileName] = ()
    """The files to lock. `plan` may touch no others."""
    addresses: Sequence[Address] = ()
    """The places that it will look up. Knowing them all lets one parse follow them through a formatter."""

    @abstractmethod
    def plan(self, plan: "Plan") -> None:
        """Add actions to the plan's drafts. If this raises, they are dropped and the other steps go on."""

    def finish(self, plan: "Plan") -> None:  # noqa: B027 (most steps have nothing to finish)
        """Do what needs every step to be planned first. A failure goes into `plan.errors`."""


class Operation(Step):
    """The step for one `op` of a batch."""

    takes: ClassVar[tuple[str, ...]] = ()
    """The fields of `Edit` that it reads, besides `op`, `file`, `view` and `encoding`."""
    needs: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        """Parse the edit's addresses. No file is locked yet."""


class Refused(Step):
    """An edit that could not even be parsed. It fails in its turn, so that all failures are reported."""

    def __init__(self, error: EditError) -> None:
        self._error = error

    def plan(self, plan: "Plan") -> None:
        raise self._error
