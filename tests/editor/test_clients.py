"""Roots as real clients offer them, in both eras of the protocol, through the official client."""

import asyncio
import os

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ListRootsResult, Root

from betools.mcp.roots import path_of_root
from tests.editor.programs import PROGRAM, converse, git, request

PREFIX = "io.modelcontextprotocol/"
WITH_ROOTS = {f"{PREFIX}protocolVersion": "2026-07-28", f"{PREFIX}clientCapabilities": {"roots": {}}}

pytestmark = pytest.mark.filterwarnings("ignore:(?i).*roots.*deprecated")


def writes(folder, steps, mode="auto", flags=()):
    """Each step is the roots on offer, a file to write, and perhaps a thing to do first."""
    server = StdioServerParameters(
        command=PROGRAM[0], args=[*PROGRAM[1:], *map(str, flags)], cwd=folder, env=dict(os.environ)
    )
    offered = list(steps[0][0])

    async def list_roots(_context):
        return ListRootsResult(roots=[Root(uri=each.as_uri()) for each in offered])

    async def talk():
        replies = []
        async with Client(server, mode=mode, list_roots_callback=list_roots) as client:
            for offered[:], name, *first in steps:
                for action in first:
                    action()
                if mode == "legacy":
                    await client.send_roots_list_changed()
                result = await client.call_tool("be-write", {"file": str(name), "content": "x\n"})
                replies.append(result.content[0].text)
        return replies

    return asyncio.run(talk())


def worktree_of(project, place):
    git("-C", project, "init")
    git("-C", project, "commit", "--allow-empty", "-m", "Start")
    git("-C", project, "worktree", "add", "--detach", project / place)
    return (project / place).resolve()


@pytest.fixture
def other(project):
    folder = project.with_name("other 目录")
    folder.mkdir()
    return folder


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_folder_is_open_only_while_the_client_offers_it(project, other, mode):
    steps = [([project], other / "a"), ([project, other], other / "b"), ([project], other / "c")]
    before, _, after = writes(project, steps, mode)
    assert os.listdir(other) == ["b"]
    assert before.startswith("outside_root")
    assert after.count(str(project)) == 1


@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize("place", [".claude/worktrees/w", "../beside"])
def test_relative_names_follow_the_client_into_a_worktree_and_back(project, other, mode, place):
    tree = worktree_of(project, place)
    steps = [
        ([other, tree], "in"),
        ([tree], project / "absolute"),
        ([project], "out"),
        ([tree, project], "both"),
    ]
    assert "warning" not in "".join(writes(project, steps, mode))
    assert set(os.listdir(tree)) == {".git", "in"}
    assert set(os.listdir(project)) - {".git", ".claude"} == {"absolute", "out", "both"}


@pytest.mark.skipif(os.name == "nt", reason="a working folder cannot be removed there")
def test_the_server_outlives_the_worktree_that_it_was_started_in(project):
    tree = worktree_of(project, "../beside")
    writes(
        tree,
        [([tree], "in"), ([project], "out", lambda: git("-C", project, "worktree", "remove", "-f", tree))],
    )
    assert (project / "out").exists()


def test_another_repository_does_not_take_the_relative_names(project, other):
    git("-C", project, "init")
    git("-C", other, "init")
    (reply,) = writes(project, [([other], "a")])
    assert (project / "a").exists()
    assert f"was taken as {project / 'a'}" in reply


def test_the_root_flag_overrules_the_client_and_the_refusals_advice_works(project, other):
    steps = [([project, other], other / "a"), ([project, other], "b")]
    refusal, _ = writes(project, steps, flags=["--root", project])
    assert "give --root for it and for each of these" in refusal
    writes(project, steps, flags=["--root", other, "--root", project])
    assert (os.listdir(other), os.listdir(project)) == (["a"], ["b"])


@pytest.mark.parametrize(
    "answer", [{"requestState": "asked"}, {"inputResponses": {"roots": 7}}, {"inputResponses": []}]
)
def test_a_call_runs_only_when_it_returns_and_then_whatever_the_answer(project, answer):
    def write(name, **more):
        arguments = {"file": name, "content": "x"}
        return request(name, "tools/call", name="be-write", arguments=arguments, _meta=WITH_ROOTS, **more)

    replies = converse([write("first"), write("again", **answer)])
    assert [reply["result"]["resultType"] for reply in replies] == ["input_required", "complete"]
    assert os.listdir(project) == ["again"]


@pytest.mark.parametrize(
    "later",
    [
        {"_meta": WITH_ROOTS | {f"{PREFIX}clientCapabilities": {}}},
        {"_meta": WITH_ROOTS, "requestState": "asked"},
    ],
)
def test_a_stateless_call_has_none_of_an_earlier_calls_roots(project, other, later):
    def write(name, **more):
        arguments = {"file": str(other / name), "content": "x"}
        return request(name, "tools/call", name="be-write", arguments=arguments, **more)

    answers = {"roots": {"roots": [{"uri": other.as_uri()}]}}
    converse([write("first", _meta=WITH_ROOTS, inputResponses=answers), write("second", **later)])
    assert os.listdir(other) == ["first"]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_root_that_is_a_file_opens_only_that_file(project, other, mode):
    (file := other / "a").touch()
    _, refusal, _ = writes(project, [([file], file), ([file], other / "b"), ([file], "c")], mode)
    assert refusal.startswith("outside_root")
    assert (file.read_text(), os.listdir(other), os.listdir(project)) == ("x\n", ["a"], ["c"])


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file://wsl.localhost/Ubuntu/my%20app", "//wsl.localhost/Ubuntu/my app"),
        ("file:////server/share", "//server/share"),
        ("file://localhost/C:/app", "C:/app"),
        ("file://c%3A/app", "c:/app"),
        ("file:///C:/app", "C:/app"),
    ],
)
def test_on_windows_a_roots_host_names_a_share(uri, path):
    assert path_of_root(uri, has_shares=True) == path
