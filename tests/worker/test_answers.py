"""The worker answers as the engine does, and is sent no more than it needs."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from betools.structure.results import EditCheck, GaveUp, Problem, Symbol
from betools.structure.syntax import Syntax
from betools.worker import checks
from betools.worker.channel import Channel
from betools.worker.questions import PARSE_BYTES
from betools.worker.text import WHOLE_BYTES
from tests.structure.samples import SAMPLES
from tests.worker.helpers import CRASHES, SOUND, check, children, edited, on_linux, text

FUNCTION = SOUND + b"\n"
COPIES = WHOLE_BYTES // len(FUNCTION) // 2 + 1
MIDDLE = b"def middle():\n    return h(2)\n\n"
LARGE = FUNCTION * COPIES + MIDDLE + FUNCTION * COPIES
MIDDLE_LINE = 3 * COPIES + 1
MEDIUM = MIDDLE + FUNCTION * 4000


@pytest.fixture
def sent(monkeypatch):
    """The size of each message to a worker."""
    sizes, ask = [], Channel._ask

    def measuring(channel, message):
        sizes.append(len(pickle.dumps(message)))
        return ask(channel, message)

    monkeypatch.setattr(Channel, "_ask", measuring)
    return sizes


def test_every_question_has_the_engines_answer(parser):
    for sample in SAMPLES:
        data = sample.source.encode()
        remote, local = parser.syntax(text(sample.file, data)), Syntax(sample.file, data)
        for method, *arguments in [
            ("outline",),
            ("function_at", 3),
            ("enclosing", 3),
            ("element_at", 3),
            ("find_functions", next(iter(sample.outline), "f")),
            ("find_elements", "button"),
            ("balance", True),
            ("rigid_lines", 1, 9),
        ]:
            assert getattr(remote, method)(*arguments) == getattr(local, method)(*arguments)


def test_lines_are_followed_through_a_formatter_unless_the_parser_fails(parser):
    formatted = parser.syntax(text("a.py", b"\ndef f():\n    return g(\n        1,\n    )\n"))
    assert formatted.relaid(SOUND, [(2, 2), (1, 1)]) == [(3, 5), (2, 2)]
    assert formatted.relaid(CRASHES, [(1, 1)]) == [None]


def test_threads_get_their_own_answers(parser):
    def names(number):
        return [each.name for each in parser.syntax(text("a.py", b"def f%d(): pass" % number)).outline()]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(names, range(200))) == [[f"f{number}"] for number in range(200)]


def test_a_thousand_files_are_checked_in_order(parser):
    files = [edited(f"{n}.py", b"\n" * n + SOUND, b"1)", b"1") for n in range(1000)]
    lines = [each.problems[0].line for each in parser.start_checks(files).results()]
    assert lines == list(range(2, 1002))


def test_a_file_is_sent_once_and_then_only_its_changes(parser, sent):
    first = edited("a.py", MEDIUM, b"h(2)", b"h(3)")
    assert parser.start_checks([first]).results() == [EditCheck([], "full")]
    assert max(sent) > len(MEDIUM)
    sent.clear()
    # The same again, as an edit follows its preview.
    assert parser.start_checks([first]).results() == [EditCheck([], "full")]
    assert check(parser, "a.py", first.after.data, b"h(", b"h((").problems == [Problem("unclosed", "(", 2)]
    assert sum(sent) < 2000


def test_a_file_that_the_worker_has_dropped_is_sent_again(parser, sent):
    for number in range(20):
        parser.syntax(text(f"{number}.py", MEDIUM if number == 0 else SOUND)).enclosing(1)
    sent.clear()
    assert parser.syntax(text("0.py", MEDIUM)).enclosing(1).name == "middle"
    assert max(sent) > len(MEDIUM)


@pytest.mark.parametrize(("path", "head"), [("a.py", b"\n"), ("script", b"#!/usr/bin/python3\n")])
def test_a_large_file_is_checked_and_asked_about_in_excerpts(parser, sent, path, head):
    large, line = head + LARGE, MIDDLE_LINE + 1
    assert check(parser, path, large, b"h(2)", b"h(3)") == EditCheck([], "partial")
    assert check(parser, path, large, b"h(2)", b"h(3") == EditCheck(
        [Problem("unclosed", "(", line + 1)], "partial"
    )
    assert parser.syntax(text(path, large)).enclosing(line) == Symbol("middle", "function", line, line + 1)
    assert sum(sent) < 50_000


def test_many_lines_are_named_in_one_question(parser, sent):
    source = b"x = 1\nclass A:\n    def f(self):\n        pass\n\n    y = 2\ndef g(): pass\nz = 3\n"
    names = parser.syntax(text("a.py", source)).start_naming([8, 1, 4, 3, 6, 7, 4])()
    assert names == ["", "", "A.f", "A.f", "A", "g", "A.f"]
    assert len(sent) == 1


@pytest.mark.parametrize(("path", "data"), [("a.py", LARGE), ("a.log", SOUND)], ids=["large", "unknown"])
def test_lines_get_no_names_where_parsing_would_not_pay(parser, sent, path, data):
    assert parser.syntax(text(path, data)).start_naming([2])() == [""]
    assert not sent


def test_a_large_file_on_one_line_is_edited_without_a_check(parser):
    assert check(parser, "a.js", b"a();" * WHOLE_BYTES + b"b();", b"b()", b"b(") == EditCheck([], "skipped")


def test_a_file_past_the_size_limit_is_not_parsed(parser):
    with pytest.raises(GaveUp) as caught:
        parser.syntax(text("a.py", b" " * (PARSE_BYTES + 1))).outline()
    assert caught.value.reason == "size"


def test_after_a_check_that_took_too_long_later_ones_stay_near_the_edit(parser, monkeypatch):
    first = edited("a.py", MIDDLE + FUNCTION * 60_000, b"h(2)", b"h(3)")
    with monkeypatch.context() as patch:
        patch.setattr(checks, "_SECONDS", 0.01)
        assert parser.start_checks([first]).results() == [EditCheck([], "skipped")]
    assert check(parser, "a.py", first.after.data, b"h(3)", b"h(3") == EditCheck(
        [Problem("unclosed", "(", 2)], "partial"
    )


def test_a_large_file_is_searched_for_markers_only_when_an_edit_could_add_one(parser, monkeypatch):
    searches, search = [], checks.conflict_markers
    monkeypatch.setattr(checks, "conflict_markers", lambda *each: searches.append(1) or search(*each))
    data, kinds = MEDIUM, []
    for old, new in [
        (b"h(2)", b"h(3)"),
        (b"h(3)", b"h(4)"),
        (b"h(4)", b'"""\n>>>>>>> a\n"""'),
        (b"middle", b"m"),
    ]:
        change = edited("a.py", data, old, new)
        (result,), data = parser.start_checks([change]).results(), change.after.data
        kinds.append([each.kind for each in result.problems])
    assert (kinds, len(searches)) == ([[], [], ["conflict"], ["conflict"]], 3)


@on_linux
@pytest.mark.parametrize("path", ["a.txt", "a.md"])
def test_prose_needs_no_worker(parser, path):
    others = children()
    parser.warm(text(path, LARGE))
    assert check(parser, path, LARGE, b"h(2)", b"h(") == EditCheck([], "full")
    assert children() <= others
