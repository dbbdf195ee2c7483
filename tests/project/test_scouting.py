"""The worker searches some files of a large walk. No result may depend on which, or on whether it does."""

import os
import time

import msgspec
import pytest

import betools
from betools.catalogue import tool_named
from betools.locate import scouting, sifting
from betools.privacy import file_system
from betools.privacy.flags import Flags
from betools.search import walk
from betools.session.session import Session
from betools.session.worker_link import WorkerLink, parser_for
from betools.worker.errands import Errand

FILES = {
    **{f"a{number}.py": f"def f():\n    load({number})\n" for number in range(4)},
    "b/plain.py": "def g():\n    load(load)\n    reload()\n",
    "b/upper.py": "LOAD = SAVE = 1\n",
    "b/unrelated.py": "pass\n",
    "b/empty.py": "",
    "c/crlf.py": "load()\r\nload()\r\n",
    "c/bom.py": "\ufeffload('é')\n",
    "c/latin1.py": "load('é')\n".encode("latin-1"),
    "c/wide.py": "load()\n".encode("utf-16"),
    "d/1.dat": "load\n",
    "d/2.dat": b"\0\1\2",
    "d/logo.png": b"\x89PNG\0load",
    "d/large.txt": "load()\n" + "#" * 1_100_000 + "\n",
    "d/long.txt": "#\n" * 40_000 + "load()\n",
    "d/long_binary.txt": "#\n" * 40_000 + "\0load()\n",
    "d/wide.txt": "名字".encode("utf-16"),
    "e/.env": "load=hunter2\n",
    "e/private.py": "load('hunter2')\n",
    "e/cells.ipynb": '{"cells": [{"cell_type": "code", "metadata": {}, "source": ["lo\\u0061d()"],'
    ' "outputs": [], "execution_count": null}], "metadata": {}, "nbformat": 4, "nbformat_minor": 2}',
}


@pytest.fixture
def call(put, monkeypatch):
    """Calls a tool as a new server would, in a project that counts as large. Gives the result as a dict."""
    # A worker that was forked later would keep a test's patches.
    parser_for("server").start()
    put(FILES)
    os.link("e/private.py", "e/twin.py")
    monkeypatch.setattr(scouting, "_BATCH_FILES", 2)
    monkeypatch.setattr(scouting, "_WALKING_SECONDS", 60)

    def run(tool, **arguments):
        fs = file_system.GuardedFileSystem(["."], Flags(deny=["private.py"], allow=[]))
        session = Session(fs, "server")
        session.privacy = fs.privacy
        return without_views(msgspec.to_builtins(tool_named(tool).call(session, arguments)))

    return run


@pytest.fixture
def errands(monkeypatch):
    """Lets each errand end before the walk goes on, so that the worker gets every batch. Lists them."""
    started, start = [], WorkerLink.start_errand

    def start_and_wait(*arguments):
        started.append(start(*arguments))
        while not started[-1].has_ended:
            time.sleep(0.001)
        return started[-1]

    monkeypatch.setattr(WorkerLink, "start_errand", start_and_wait)
    return started


def without_views(value):
    if isinstance(value, dict):
        return {key: without_views(each) for key, each in value.items() if key != "viewed_code_id"}
    return [without_views(each) for each in value] if isinstance(value, list) else value


def alone(monkeypatch, call, tool, **arguments):
    """Call without the worker, and read each file with care."""
    with monkeypatch.context() as patch:
        patch.setattr(scouting, "_BATCH_FILES", 1000)
        patch.setattr(sifting, "read_ordinary", lambda *_: None)
        return call(tool, **arguments)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("find", {"text": "load"}),
        ("find", {"text": "load", "word": True, "ignore_case": True}),
        ("find", {"text": r"(re|^)load\(", "regex": True}),
        ("find", {"text": "()\nload"}),
        ("find", {"text": "é"}),
        ("find", {"text": "é", "encoding": "latin-1"}),
        ("find", {"text": "名"}),
        ("find", {"text": "save"}),
        ("find", {"text": "hunter2"}),
        ("find", {"text": "load($X)", "syntax": True}),
        ("read", {"file": "::g"}),
        ("replace-all", {"old": "load", "content": "fetch", "path": ".", "preview": True}),
    ],
)
def test_a_result_is_the_same_with_the_workers_help(call, errands, monkeypatch, tool, arguments):
    expected = alone(monkeypatch, call, tool, **arguments)
    assert not errands
    assert call(tool, **arguments) == expected
    left_to_caller = [path for errand in errands for path, lines in errand.result if lines is None]
    assert len(left_to_caller) < 2 * (len(errands) - 1)
    monkeypatch.setattr(scouting, "_BATCH_FILES", 1000)
    assert call(tool, **arguments) == expected
    assert "twin.py" not in str(expected)


def test_the_caller_does_not_read_what_the_worker_has(call, errands, monkeypatch):
    monkeypatch.setattr(scouting, "_BATCH_FILES", 1)
    skim, read_text, names = sifting.Sifter.skim, sifting.Sifter.read_text, []

    def watch_skim(sifter, paths):
        names.extend(f"skimmed {os.path.basename(path)}" for path in paths)
        return skim(sifter, paths)

    def watch_read(sifter, path, data):
        names.append(os.path.basename(path))
        return read_text(sifter, path, data)

    monkeypatch.setattr(sifting.Sifter, "skim", watch_skim)
    monkeypatch.setattr(sifting.Sifter, "read_text", watch_read)
    assert call("find", text="load")["total"] == 15
    unusual = ["wide.py", "2.dat", "large.txt", "logo.png", "long_binary.txt", "wide.txt", "twin.py"]
    assert names == ["skimmed a0.py", "a0.py", *unusual]


@pytest.mark.parametrize("text", ["hunter2", "HUNTER2", "hunter3"])
def test_a_search_tells_nothing_of_a_private_file_with_a_second_name(call, project, text):
    os.remove("e/.env")
    before = call("find", text=text)
    (project / "e/private.py").write_text("pass\n")
    assert call("find", text=text) == before


def test_a_worker_that_is_out_of_time_leaves_every_file_to_the_caller(put, monkeypatch):
    put({"a": "load\n", "b": "pass\n"})
    search = scouting._Search("load", False, False, False, None, True)
    assert scouting.search_files(search, ["a", "b"]) == [("a", 1)]
    monkeypatch.setattr(scouting, "_BATCH_SECONDS", -1)
    assert scouting.search_files(search, ["a", "b"]) == [("a", None), ("b", None)]


def test_an_errand_that_is_cancelled_in_time_is_not_run(project):
    link, signal = WorkerLink("server"), project / "go"
    busy = link.start_errand(
        exec, f"import os, time\nwhile not os.path.exists({str(signal)!r}): time.sleep(0.001)"
    )
    cancelled = link.start_errand(os.mkdir, str(project / "made"))
    cancelled.cancel()
    signal.touch()
    while not cancelled.has_ended:
        time.sleep(0.001)
    assert (busy.has_failed, cancelled.has_failed, os.listdir(project)) == (False, False, ["go"])


def test_a_binary_file_is_reported_after_a_text_file_with_its_suffix(call):
    assert "d/2.dat" in call("find", text="nowhere")["warnings"][-1]


@pytest.mark.parametrize(("function", "arguments"), [(os._exit, [1]), (time.sleep, [0.5]), (int, ["x"])])
def test_a_worker_that_dies_or_lags_or_fails_changes_nothing(call, monkeypatch, function, arguments):
    expected, start, started = alone(monkeypatch, call, "find", text="save"), WorkerLink.start_errand, []

    def start_another(link, *_):
        started.append(start(link, function, *arguments))
        return started[-1]

    monkeypatch.setattr(WorkerLink, "start_errand", start_another)
    # Or a quick caller could cancel them all before one has begun.
    monkeypatch.setattr(Errand, "cancel", lambda _: None)
    assert call("find", text="save") == expected
    assert 0 < len(started) <= 3
    while not started[-1].has_ended:
        time.sleep(0.01)


def test_the_files_before_the_walks_limit_are_searched(call, errands, monkeypatch):
    monkeypatch.setattr(walk, "WALK_ENTRIES", 8)
    result = call("find", text="load")
    assert [each["file"] for each in result["results"]] == ["a0.py", "a1.py", "a2.py", "a3.py", "b/plain.py"]
    assert result["truncated"]


def test_a_slow_walk_takes_turns_with_the_search(call, monkeypatch):
    expected = call("find", text="load")
    monkeypatch.setattr(scouting, "_WALKING_SECONDS", -1)
    assert call("find", text="load") == expected


def test_the_time_limit_holds_for_the_files_that_the_walk_has_passed(call, monkeypatch):
    monkeypatch.setattr(scouting, "WALK_SECONDS", -1)
    result = call("find", text="load")
    assert ([each["file"] for each in result["results"]], result["truncated"]) == (["a0.py", "a1.py"], True)
    with pytest.raises(betools.TooLargeError):
        call("replace-all", old="load", content="fetch", path=".")


def test_the_library_reads_every_file_through_the_callers_file_system(call, errands):
    class Shouting(betools.RealFileSystem):
        def read(self, path):
            return super().read(path).replace(b"pass", b"PASS")

    assert betools.find("PASS", fs=Shouting()).results[0].file == "b/unrelated.py"
    assert not errands
