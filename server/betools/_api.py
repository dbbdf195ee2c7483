"""The library's public names. Everything else in the package may change."""

# The tools import these late. A library loads them now, while a fork of its host waits for the import.
import betools.editing as _editing  # noqa: F401
import betools.history.actions as _actions  # noqa: F401
import betools.plan.kept as _kept  # noqa: F401
from betools._version import __version__ as __version__
from betools.errors import (
    AmbiguousError as AmbiguousError,
    BinaryFileError as BinaryFileError,
    ConflictError as ConflictError,
    EditError as EditError,
    EncodingError as EncodingError,
    Failure as Failure,
    InvalidError as InvalidError,
    MismatchError as MismatchError,
    NotFoundError as NotFoundError,
    OutOfRangeError as OutOfRangeError,
    OutsideRootError as OutsideRootError,
    PermissionDeniedError as PermissionDeniedError,
    StaleError as StaleError,
    StorageError as StorageError,
    SuspectError as SuspectError,
    TooLargeError as TooLargeError,
)
from betools.fs.base import FileSystem as FileSystem
from betools.fs.memory import MemoryFileSystem as MemoryFileSystem
from betools.fs.real import RealFileSystem as RealFileSystem, RootedFileSystem as RootedFileSystem
from betools.requests import Edit as Edit, FileContent as FileContent, Target as Target
from betools.results.edits import (
    BatchResult as BatchResult,
    ChipInfo as ChipInfo,
    ChipsResult as ChipsResult,
    DeleteResult as DeleteResult,
    EditResult as EditResult,
    FileEdit as FileEdit,
    InsertResult as InsertResult,
    ReplaceAllResult as ReplaceAllResult,
    ReplaceResult as ReplaceResult,
    WriteResult as WriteResult,
    WrittenFile as WrittenFile,
)
from betools.results.history import (
    CheckpointInfo as CheckpointInfo,
    Snapshot as Snapshot,
    TrxResult as TrxResult,
)
from betools.results.reading import (
    BalanceResult as BalanceResult,
    FailedRead as FailedRead,
    FuncRangeResult as FuncRangeResult,
    OutlinedFile as OutlinedFile,
    OutlineResult as OutlineResult,
    ReadResult as ReadResult,
    TagRangeResult as TagRangeResult,
)
from betools.results.refactoring import LeftLine as LeftLine, RefactorResult as RefactorResult
from betools.results.search import (
    FindResult as FindResult,
    FoundFile as FoundFile,
    FoundLine as FoundLine,
    MoreFile as MoreFile,
)
from betools.structure.results import (
    Matched as Matched,
    Problem as Problem,
    QuoteWarning as QuoteWarning,
    Symbol as Symbol,
    Unbalanced as Unbalanced,
)
from betools.tools.balance import balance as balance
from betools.tools.batch import batch as batch
from betools.tools.delete import delete as delete
from betools.tools.edit import edit as edit
from betools.tools.find import find as find
from betools.tools.func_range import func_range as func_range
from betools.tools.insert import insert as insert
from betools.tools.insert_chip import insert_chip as insert_chip, list_chips as list_chips
from betools.tools.outline import outline as outline
from betools.tools.patch import patch as patch
from betools.tools.read import read as read
from betools.tools.refactor import refactor as refactor
from betools.tools.replace import replace as replace
from betools.tools.replace_all import replace_all as replace_all
from betools.tools.tag_range import tag_range as tag_range
from betools.tools.trx import trx as trx
from betools.tools.write import write as write

show = read
