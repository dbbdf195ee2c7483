"""Real grammars hang and crash a real worker."""

import os
import signal
import time
from contextlib import closing
from itertools import product

import pytest

from betools.structure.results import ByteEdit, EditCheck, GaveUp, Problem, Symbol
from betools.worker import checks, questions
from betools.worker.protocol import Check, Question
from betools.worker.supervisor import Supervisor
from tests.structure.samples import SAMPLES
from tests.worker.helpers import CRASHES, HANGS, SOUND, check, children, edited, on_linux, text

SKIPPED = EditCheck([], "skipped")
UNCLOSED = EditCheck([Problem("unclosed", "(", 2)], "full")
OUTLINE = [Symbol("f", "function", 1, 2)]
HOSTILE = [
    b"(" * 1500 + b")" * 1500,
    b"<a>" * 1500,
    b">" * 600 + b" a\n",
    b"- " * 600 + b"a\n",
    b"".join(b" " * depth + b"if a:\n" for depth in range(600)),
    b'f"{' * 300,
    b"x " + b"<<AAAAAAAAAAAA " * 100 + b"\n",
    b"x <<" + b"A" * 1500 + b"\nb\n",
    bytes(range(1, 256)),
]


def test_a_hang_and_a_crash_cost_only_their_own_files_the_check(parser):
    broken = edited("a.py", SOUND, b"1)", b"1")
    hanging = edited("A.kt", HANGS + b"\nfun f() {}", b"\nfun f() {}", b"")
    crashing = edited("b.py", CRASHES, b"'s'", b"'t'")
    results = parser.start_checks([broken, crashing, broken, hanging, hanging, broken]).results()
    assert results == [UNCLOSED, SKIPPED, UNCLOSED, SKIPPED, SKIPPED, UNCLOSED]


@pytest.mark.parametrize(
    ("path", "data", "reason"), [("A.kt", HANGS, "time"), ("a.py", CRASHES, "crash")], ids=["hang", "crash"]
)
def test_a_question_says_why_it_has_no_answer_and_the_next_has_one(parser, monkeypatch, path, data, reason):
    with monkeypatch.context() as patch:
        patch.setattr(questions, "_SECONDS_IF_SMALL", 1.0)
        with pytest.raises(GaveUp) as caught:
            parser.syntax(text(path, data)).outline()
    assert caught.value.reason == reason
    assert parser.syntax(text("a.py", SOUND)).outline() == OUTLINE


@pytest.mark.parametrize(("path", "data"), [("A.kt", HANGS), ("b.py", CRASHES)], ids=["hang", "crash"])
def test_a_failed_warm_up_costs_the_next_edit_nothing(parser, path, data):
    parser.syntax(text("a.py", SOUND)).outline()
    parser.warm(text(path, data))
    time.sleep(0.05)
    assert check(parser, "a.py", SOUND, b"1)", b"1") == UNCLOSED


def test_hostile_text_gets_a_sane_answer_in_every_language():
    """A busy machine may run out of time. The supervisor, unlike the parser, tells that from a crash."""
    crashed = set()
    with closing(Supervisor(is_own_program=False)) as supervisor:
        for sample, data in product(SAMPLES, HOSTILE):
            before, after = text(sample.file, b""), text(sample.file, data)
            request = Check([ByteEdit(0, 0, len(data))], [data], after.identity)
            try:
                result = supervisor.ask(before.message(request, seconds=60))
                assert all(1 <= each.line <= data.count(b"\n") + 1 for each in result.problems)
                outline = supervisor.ask(after.message(Question("outline"), seconds=60))
                assert all(each.start <= each.end for each in outline)
            except GaveUp as error:
                assert not hasattr(error, "__notes__"), "only a grammar may fail, not our own code"  # noqa: PT017
                if error.reason == "crash":
                    crashed.add(sample.file)
    assert crashed <= {"ci.yml"}


def test_a_fault_in_the_engine_is_a_crash_with_its_cause(parser):
    with pytest.raises(GaveUp) as caught:
        parser.syntax(text("a.py", SOUND)).enclosing("one")
    assert caught.value.reason == "crash"
    assert "TypeError" in caught.value.__notes__[0]


@on_linux
def test_a_worker_that_is_killed_while_idle_is_replaced_unnoticed(parser):
    others = children()
    assert check(parser, "a.py", SOUND, b"1)", b"1") == UNCLOSED
    (worker,) = children() - others
    os.kill(worker, signal.SIGKILL)
    assert check(parser, "a.py", SOUND, b"1)", b"1") == UNCLOSED
    assert worker not in children()


@on_linux
def test_a_stopped_worker_holds_up_neither_a_warm_up_nor_the_start_of_a_check(parser, monkeypatch):
    others = children()
    parser.syntax(text("a.py", SOUND)).outline()
    (worker,) = children() - others
    os.kill(worker, signal.SIGSTOP)
    large = SOUND + b"# more than a pipe holds\n" * 40_000
    with monkeypatch.context() as patch:
        patch.setattr(checks, "_SECONDS", 0.2)
        pending = parser.start_checks([edited("a.py", SOUND, b"1)", large)])
    parser.warm(text("b.py", large))
    assert worker in children()
    assert pending.results() == [SKIPPED]
    assert worker not in children()
    assert check(parser, "a.py", SOUND, b"1)", b"1") == UNCLOSED
