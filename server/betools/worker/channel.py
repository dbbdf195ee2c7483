"""One worker for as long as it lives, and the thread that talks to it, so that a caller need not wait."""

import math
import pickle
import signal
import sys
import threading
from collections import deque
from contextlib import suppress
from time import monotonic

from betools.structure.results import GaveUp
from betools.worker.launch import Launcher, launch
from betools.worker.protocol import GREETING, NAME, Lack, Message

_START_SECONDS = 10.0
_GRACE_SECONDS = 0.3
"""A worker ends itself at its limit. One that is still there this much later is stopped or stuck."""
_CLOCK_STEP_SECONDS = 0.02
_ALWAYS_SENT_BYTES = 16_384
"""Sending this much costs less than asking whether the worker has it."""
_WAITING_WARM_UPS = 4


class WorkerLost(Exception):
    """The worker ended, and this job was probably not the cause."""


class Job:
    def __init__(self, message: Message) -> None:
        self.message = message
        self.is_wanted = True
        self.answer: object = WorkerLost()
        self.done = threading.Event()


class Channel:
    def __init__(self, launcher: Launcher) -> None:
        self._process, ends = launch(launcher)
        self._requests = open(ends.requests, "wb")  # noqa: SIM115
        self._replies = open(ends.replies, "rb")  # noqa: SIM115
        self._lifeline = open(ends.lifeline, "wb")  # noqa: SIM115
        self._changed = threading.Condition()
        self._jobs: deque[Job] = deque()
        self._warm_ups: deque[Job] = deque(maxlen=_WAITING_WARM_UPS)
        self._current: Job | None = None
        self._deadline = monotonic() + _START_SECONDS
        self._has_answered = False
        self.has_greeted = False
        self.is_open = True
        self._thread = threading.Thread(target=self._converse, name="betools-channel", daemon=True)
        try:
            start_deaf(self._thread)
        except RuntimeError:
            self._process.end()
            self._close_pipes()
            raise

    def submit(self, message: Message) -> Job:
        job = Job(message)
        with self._changed:
            if self.is_open:
                self._jobs.append(job)
                self._changed.notify()
            else:
                job.done.set()
        return job

    def submit_when_idle(self, message: Message) -> None:
        """Queue a message whose answer nobody waits for. It is dropped if many more follow."""
        with self._changed:
            self._warm_ups.append(Job(message))
            self._changed.notify()

    def wait(self, job: Job) -> object:
        while not job.done.wait(_GRACE_SECONDS):
            if monotonic() > self._deadline + _GRACE_SECONDS:
                self._end()
        if isinstance(job.answer, Exception):
            raise job.answer
        return job.answer

    def close(self) -> None:
        self._end()
        self._thread.join(_GRACE_SECONDS)

    def disown(self) -> None:
        """Let go of the worker in a fork of the caller, which has no right to end it."""
        self._process.disown()
        self._close_pipes()

    def _converse(self) -> None:
        try:
            # A killed worker may leave half a message, which fails in any of several ways.
            with suppress(Exception):
                # A site's start-up code may print before the worker does.
                self.has_greeted = next(line for line in self._replies if NAME in line).endswith(GREETING)
                while self.has_greeted and (job := self._next_job()):
                    self._finish(job, self._exchange(job.message) if job.is_wanted else None)
        finally:
            self._end()
            self._close_pipes()

    def _next_job(self) -> Job | None:
        with self._changed:
            self._deadline = math.inf
            self._changed.wait_for(lambda: self._jobs or self._warm_ups or not self.is_open)
            if self.is_open:
                self._current = (self._jobs or self._warm_ups).popleft()
            return self._current

    def _exchange(self, message: Message) -> object:
        if message.identity and len(message.data or b"") > _ALWAYS_SENT_BYTES:
            answer = self._ask(message._replace(data=None))
            if answer is not Lack.DATA:
                return answer
        return self._ask(message)

    def _ask(self, message: Message) -> object:
        self._deadline = monotonic() + message.seconds
        pickle.dump(message, self._requests)
        self._requests.flush()
        return pickle.load(self._replies)

    def _finish(self, job: Job, answer: object) -> None:
        with self._changed:
            if job is self._current:
                self._current, self._has_answered = None, True
                job.answer = answer
                job.done.set()

    def _end(self) -> None:
        with self._changed:
            if not self.is_open:
                return
            self.is_open = False
            is_late = monotonic() >= self._deadline - _CLOCK_STEP_SECONDS
            self._process.end()
            if job := self._current:
                if is_late:
                    job.answer = GaveUp("time")
                elif not self._has_answered:
                    # An older worker may have been killed while idle, or damaged by an earlier text.
                    job.answer = GaveUp("crash")
                job.done.set()
            self._current = None
            while self._jobs:
                self._jobs.popleft().done.set()
            self._changed.notify()

    def _close_pipes(self) -> None:
        # Past the buffers, which must not be flushed, and whose locks a fork may have inherited.
        for stream in (self._requests, self._replies, self._lifeline):
            stream.raw.close()


def start_deaf(thread: threading.Thread) -> None:
    """Start a thread with every signal blocked.

    Signals then stay with the host's own threads, and a write to a dead worker raises no SIGPIPE.
    """
    if sys.platform == "win32":
        thread.start()
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        thread.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
