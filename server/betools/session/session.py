"""What one caller's calls share."""

import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Literal

from betools.budget import FOR_SCRIPT, Budget
from betools.fs.base import FileSystem
from betools.fs.repositories import join
from betools.limits import LINE_CHARACTERS, REPLY_WARNINGS
from betools.messages import say
from betools.session.files import FileName, Files, Source
from betools.session.privacy import Privacy, is_secret
from betools.session.seen import SeenContents
from betools.session.worker_link import WorkerLink
from betools.state.database import database_path
from betools.state.store import Store
from betools.state.views import Shown, new_view_id
from betools.text.document import Span
from betools.text.listing import clipped

Host = Literal["library", "command", "server"]


class Warnings:
    """Holds the warnings of the current call, each once."""

    def __init__(self) -> None:
        self._messages: dict[str, None] = {}

    def add(self, message: str) -> None:
        self._messages[clipped(message, LINE_CHARACTERS)] = None

    @contextmanager
    def unless_refused(self) -> Iterator[None]:
        """Take back the warnings of a block that raises, since they tell of a change that was not made."""
        earlier = dict(self._messages)
        try:
            yield
        except BaseException:
            self._messages = earlier
            raise

    def take(self) -> list[str]:
        messages, self._messages = list(self._messages), {}
        if len(messages) <= REPLY_WARNINGS:
            return messages
        # The last ones are about the call as a whole, such as the chip of its deleted text.
        half = REPLY_WARNINGS // 2
        return [*messages[:half], say("warning.more", count=len(messages) - 2 * half), *messages[-half:]]


class Session:
    """One caller on one file system: its stored state, its open files, and the current call's warnings."""

    def __init__(
        self,
        fs: FileSystem,
        host: Host,
        served: Collection[str] | None = None,
        *,
        budget: Budget = FOR_SCRIPT,
    ) -> None:
        """`served` names the tools that the caller has, if that is not all of them."""
        self.fs, self.host, self._served = fs, host, served
        self.budget = budget
        self.privacy = Privacy()
        self.confirm_wanted: Callable[[], None] = lambda: None
        """Called just before a change is recorded. A server raises from it if the call was cancelled."""
        self.after_reply: Callable[[Callable[[], None]], None] = lambda job: job()
        """Takes bookkeeping that the reply does not need. A server runs it once the reply is sent."""
        self.warnings = Warnings()
        self.warn = self.warnings.add
        self.turn = threading.RLock()
        self.files = Files(fs)
        self._base_prefix = join(fs.resolve(os.curdir), "")
        self.parser = WorkerLink(host)
        self.owner = f"{host}:{os.urandom(8).hex()}"
        """Marks the edits, chips and checkpoints of this session, and says what kind of caller it was."""
        self.doubts_base = False
        """Whether relative names start at a folder that the caller may not expect."""
        self.seen = SeenContents(keeps_track=host == "server")
        self._shown_before_call: dict[tuple[str, bytes], Shown] = {}

    @cached_property
    def store(self) -> Store:
        return Store(self.fs.workspace, self.warn)

    def move_to(self, fs: FileSystem) -> None:
        """For a server whose roots have changed. Its edits stay its own."""
        self.fs, self.files = fs, Files(fs)
        self._base_prefix = join(fs.resolve(os.curdir), "")
        if database_path(fs.workspace) != self.store.path:
            self.store = Store(fs.workspace, self.warn)

    def serves(self, tool: str) -> bool:
        return self._served is None or tool in self._served

    def name_of(self, path: str) -> str:
        """Give a name that the tools take for this path."""
        name = path if self.doubts_base else path.removeprefix(self._base_prefix)
        if name == path:
            return path
        name = name.replace(os.sep, "/")
        return f"./{name}" if name.startswith("~/") or not name else name

    def open(self, file: FileName, encoding: str | None) -> Source:
        source = self.files.open(file, encoding)
        if source.document.ends_lines_with_cr:
            self.warn(say("file.cr_only", file=file.name))
        return source

    def open_with_view(self, file: FileName, encoding: str | None) -> tuple[Source, str]:
        """The lock is free again when this returns, so that a slow parser holds up nobody."""
        with self.fs.lock([file.path]):
            source = self.open(file, encoding)
            self.seen.note_present(source.key, source.document.digest)
            return source, self.view_of(source, [])

    def present_version(self, source: Source) -> int:
        """Give the stored version of the file as it was just read."""
        # A secret that is only read is not copied, so its view cannot follow another program's change.
        record = self.store.timeline.identify if is_secret(source.path) else self.store.timeline.observe
        return record(source.key, source.document)

    def view_of(self, source: Source, shown: Iterable[Span]) -> str:
        """A new id for the file as it was just read. The caller holds the file's lock."""
        store = self.store
        try:
            with store.database.transaction():
                view = store.views.issue(self.present_version(source))
                self.note_shown(source, shown)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
                raise
            # A full disk should not stop anyone from reading.
            self.warn(say("state.view_unsaved", reason=error))
            return new_view_id()
        self.after_reply(store.tidy)
        return view

    def note_shown(self, source: Source, shown: Iterable[Span]) -> None:
        """Record that a reply gives these lines with their numbers."""
        path, digest, lines = source.key, source.document.digest, list(shown)
        if lines:
            self.seen.note_shown(path, digest)
            with self.store.best_effort():
                earlier = self.store.views.add_shown(path, digest, lines)
                if self.seen.keeps_track:
                    self._shown_before_call.setdefault((path, digest), earlier)

    def start_call(self) -> None:
        """Mark the point to which `forget_reply` goes back."""
        self.seen.start_call()
        self._shown_before_call.clear()

    def forget_reply(self) -> None:
        """Count nothing of the last call as shown, since its reply never reached the caller."""
        self.seen.forget_call()
        with self.store.best_effort():
            for (path, digest), shown in self._shown_before_call.items():
                self.store.views.set_shown(path, digest, shown)
