"""Tries every tool and batch operation on a private file, by every name that leads to it.

The calls are derived from the catalogue, so a new tool or operation is tried too. An argument of a
new name fails these tests until it has a row in `PLACES` or `SAMPLES`.
"""

import json
import os
import shutil
from itertools import product
from pathlib import Path
from typing import get_args

import pytest

from betools.catalogue import TOOL_NAMES, tool_named
from betools.plan.steps.operations import OPERATIONS
from betools.requests import Op
from tests.editor.programs import tree
from tests.privacy.serving import Served, put

pytestmark = pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege there")

SECRET = "s3cr3t7f3a9c"
PLAN = "work/deals/plan.py"
RULE = "/work/deals/"
TEXT = "def price():\n  return '<b>%s</b>'\n"

PLACES = {"file", "path", "files", "from", "to", "patch"}
"""The arguments that name files."""
SAMPLES = {
    "text": ["return"],
    "content": ["x = 1"],
    "old": ["return", "  return '<b>nearly</b>'"],
    "edits": [[["2", "x = 1"]]],
    "view": ["123456"],
    "target": [{"kind": "function", "value": "price"}],
    "name": ["cost"],
    "line": [2],
    "indent": [2],
    "context": [2],
    "preview": [True],
    "verbose": [True],
    "syntax": [True],
    "raw": [True],
    "executable": [True],
    "encoding": ["latin-1"],
    # These only narrow what a call does, or change how it is shown.
    **dict.fromkeys(["brief", "format", "exact", "start", "end", "after_line", "regex", "word"], ()),
    **dict.fromkeys(["ignore_case", "count", "exclude", "step", "event_id"], ()),
}
USUAL = {"text", "content", "line", "action"}
"""Optional in some schema, though a call does little without them."""
WITH_EVERY_ARGUMENT = (PLAN, "work")
"""One file and one folder are tried with each optional argument. All names would take too long."""
PATCHES = (
    "--- a/{0}\n+++ b/{0}\n@@ -1,2 +1,2 @@\n-def price():\n+x = 1\n   return '<b>nearly</b>'\n",
    "diff --git a/{0} b/new.py\ncopy from {0}\ncopy to new.py\n",
    "diff --git a/{0} b/new.py\nrename from {0}\nrename to new.py\n",
    "*** Begin Patch\n*** Delete File: {0}\n*** End Patch\n",
    "*** Begin Patch\n*** Add File: {0}\n+x = 1\n*** End Patch\n",
    "{0}\n<<<<<<< SEARCH\ndef price():\n=======\nx = 1\n>>>>>>> REPLACE\n",
)


def lay_out(project, rule=""):
    """Make the files afresh, and return the names of the private one."""
    for entry in project.iterdir():
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    put(".cursorignore", rule), put(PLAN, TEXT % SECRET), put("open.py", TEXT % "open")
    put("user.py", "from work.deals.plan import price\nprice()\n")
    os.symlink(PLAN, "link.py"), os.symlink("work/deals", "door"), os.link(PLAN, "twin.py")
    uri = (project / PLAN).as_uri().replace("deals", "de%61ls")
    return [PLAN, "link.py", "door/plan.py", "twin.py", "door/../deals/plan.py", str(project / PLAN), uri]


def values_of(place, name, is_write):
    if place == "patch":
        return [patch.format(name) for patch in PATCHES]
    if place == "files":
        return [[{"file": name, "content": "x = 1"}]] if is_write else [[name, "open.py"]]
    if place == "from" and not name.startswith("file:"):
        name = f"file://{name}"
    return [name, f"{name}:2", f"{name}::price"]


def calls_with(names, required, choices, name, *, is_write=False):
    """Yield arguments with the name in each place, alone and with each optional argument in turn."""
    places = [each for each in names if each in PLACES]
    samples = {each: choices.get(each) or SAMPLES[each] for each in names if each not in PLACES}
    fixed = [each for each in samples if each in required or each in USUAL]
    extras = [{}, *({each: value} for each in samples if each not in fixed for value in samples[each])]
    if name not in WITH_EVERY_ARGUMENT:
        extras = [{}]
    for place in places:
        others = [each for each in places if each != place and (each in required or each == "to")]
        fillings = [{}] if required.isdisjoint(others) else []
        fillings += [dict.fromkeys(others, other) for other in ("open.py:1", "new.py")] if others else []
        if "from" in others:
            fillings = [{"from": "file://open.py:1"}]
        for value, filling, extra in product(values_of(place, name, is_write), fillings, extras):
            for chosen in product(*(samples[each] for each in fixed)):
                arguments = {place: value, **filling, **extra, **dict(zip(fixed, chosen, strict=True))}
                if place == "files":
                    arguments.pop("content", None)
                yield arguments


def calls_of(subject, name):
    """Yield the calls of a tool, or of `op:NAME`, as pairs of a tool's name and its arguments."""
    if subject.startswith("op:"):
        op = subject.removeprefix("op:")
        operation = OPERATIONS[op]
        names, required = ["file", *operation.takes], {"file", *operation.needs}
        view = {"view": "123456"} if "edits" in required else {}
        for arguments in calls_with(names, required, {}, name):
            yield "batch", {"edits": [{"op": op, **view, **arguments}]}
        return
    parameters = tool_named(subject).parameters
    required = {key for key, each in parameters.items() if each.required}
    choices = {"action": parameters["action"].shape.choices} if "action" in parameters else {}
    for arguments in calls_with(list(parameters), required, choices, name, is_write=subject == "write"):
        yield subject, arguments


SUBJECTS = [*(name for name in TOOL_NAMES if name != "batch"), *(f"op:{op}" for op in get_args(Op))]


def test_without_a_rule_the_calls_reach_the_file(project):
    """Otherwise the next test would prove nothing of that tool."""
    missed = []
    with Served() as server:
        for subject in SUBJECTS:
            for tool, arguments in calls_of(subject, PLAN):
                lay_out(project)
                if SECRET in server.call(tool, **arguments) or not server.said[-1]["result"].get("isError"):
                    break
            else:
                missed.append(subject)
    assert missed == []


def test_no_call_shows_stores_copies_or_changes_a_private_file(project, tmp_path, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(state := tmp_path / "state"))
    names = lay_out(project, RULE)
    before = Path(PLAN).read_bytes(), os.stat(PLAN).st_mode
    folders = [
        "work/deals",
        "work",
        "door",
        ".",
        "**/*.py",
        "work/deals/plan.p",
        "work/de\u0430ls/plan.py",
    ]
    refused = set()
    with Served() as server:
        for subject, name in product(SUBJECTS, [*names, *folders]):
            for tool, arguments in calls_of(subject, name):
                reply = server.call(tool, **arguments)
                assert SECRET not in reply, (tool, arguments)
                if reply.startswith("permission") and "--allow" in reply:
                    refused.add((subject, name))
                if server.said[-1]["result"].get("isError"):
                    continue
                holders = [each for each in project.rglob("*.py") if not each.is_symlink()]
                holders = {each.name for each in holders if each.is_file() and SECRET in each.read_text()}
                assert holders == {"plan.py", "twin.py"}, (tool, arguments)
                assert (Path(PLAN).read_bytes(), os.stat(PLAN).st_mode) == before, arguments
                if "event_id=" in reply:
                    lay_out(project, RULE)
        stored = b"".join(tree(state).values())
    # Some operations act on a symlink itself, which leaves its target alone.
    assert {name for _, name in set(product(SUBJECTS, names)) - refused} <= {"link.py"}
    assert SECRET not in json.dumps(server.said)
    assert stored
    assert SECRET.encode() not in stored + b"".join(tree(state).values())


def test_notebooks_images_and_searches_by_name_show_nothing_private(project, tmp_path, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(state := tmp_path / "state"))
    lay_out(project, RULE)
    cell = {"cell_type": "code", "source": [f"from open import price\nprice('{SECRET}')"], "outputs": []}
    put("work/deals/a.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}))
    put("work/deals/a.png", b"\x89PNG\r\n\x1a\n" + SECRET.encode())
    with Served() as server:
        for name in ("a.ipynb", "a.png"):
            os.symlink(f"work/deals/{name}", f"link_{name}"), os.link(f"work/deals/{name}", f"twin_{name}")
            for way in ("work/deals/", "door/", "link_", "twin_"):
                assert server.call("read", file=way + name).startswith("permission")
            assert "deals" not in server.call("read", file=name)
        assert server.call("read", file="::price").startswith("open.py:1-2")
        assert "total=1" in server.call("find", text="price($$$A)", syntax=True)
        assert "ipynb" not in server.call("delete", file="open.py::price")
    assert SECRET not in json.dumps(server.said)
    assert SECRET.encode() not in b"".join(tree(state).values())
