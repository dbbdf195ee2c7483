"""What the server does while a call runs. The tests hold a file's lock to make the call long."""

import asyncio
import json
import os
import re
from contextlib import ExitStack
from unittest.mock import Mock

import pytest
from mcp import Client, StdioServerParameters

from betools.fs.locks import lock_files
from betools.mcp.watcher import Cancelled
from tests.editor.agents import Agent
from tests.editor.programs import PROGRAM, request, text_of, tool_call
from tests.privacy.serving import Served, put

REPLACE = {"file": "a.txt:1", "content": "b"}


def cancellation(identifier):
    message = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": identifier}}
    return json.dumps(message).encode()


@pytest.fixture
def lock(project):
    with ExitStack() as held:
        held.enter_context(lock_files([str(put(project / "a.txt", "a\n"))]))
        yield held


def test_a_ping_is_answered_once_and_other_requests_keep_their_turn(project, lock):
    with Served() as server:
        server.send(tool_call(1, "be-replace", **REPLACE), tool_call(2, "be-read", file="a.txt"))
        server.send(request(3, "ping"))
        assert server.receive() == {"jsonrpc": "2.0", "id": 3, "result": {}}
        lock.close()
    assert [each["id"] for each in server.said] == [3, 1, 2]
    assert "1\tb" in text_of(server.said[-1])


@pytest.mark.parametrize(("tool", "arguments"), [("be-replace", REPLACE), ("be-read", {"file": "a.txt"})])
def test_a_call_that_is_cancelled_while_it_runs_writes_nothing_and_gets_no_reply(
    project, lock, tool, arguments
):
    with Served() as server:
        server.send(request(1, "tools/call", name=tool, arguments=arguments, _meta={"progressToken": 7}))
        assert server.receive()["params"]["progressToken"] == 7
        server.send(cancellation(1), tool_call(2, "be-trx", action="rollback"))
        lock.close()
    (reply,) = [each for each in server.said if "id" in each]
    assert (reply["id"], text_of(reply).partition(":")[0]) == (2, "not_found")
    assert (os.listdir(), (project / "a.txt").read_text()) == (["a.txt"], "a\n")


def test_the_cancellation_of_another_request_stops_nothing(project, lock):
    with Served() as server:
        server.send(tool_call(1, "be-replace", **REPLACE), cancellation("1"), request(2, "ping"))
        server.receive()
        lock.close()
    assert [each["id"] for each in server.said] == [2, 1]
    assert (project / "a.txt").read_text() == "b\n"


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_official_client_sees_progress_grow(project, lock, mode):
    server = StdioServerParameters(command=PROGRAM[0], args=list(PROGRAM[1:]), env=dict(os.environ))
    seen = []

    async def note(progress, _total, _message):
        seen.append(progress)
        if len(seen) == 2:
            lock.close()

    async def talk():
        async with Client(server, mode=mode) as client:
            return await client.call_tool("be-replace", REPLACE, progress_callback=note)

    assert not asyncio.run(talk()).is_error
    assert seen[0] < seen[1]


def test_the_lines_of_a_cancelled_read_do_not_count_as_shown(project):
    put("a.txt", "a\nb\n"), put("sub/b.txt", "b\n"), put("c.txt", "c\n")
    with Served() as server:
        view = re.search(r"view=(\d+)", server.call("read", file="a.txt:1"))[1]
        server.call("read", file="c.txt")
        with lock_files([str(project / "sub/b.txt")]):
            arguments = {"files": ["a.txt", "c.txt", "sub/b.txt"]}
            meta = {"progressToken": 7}
            server.send(request(2, "tools/call", name="be-read", arguments=arguments, _meta=meta))
            server.receive()
            server.send(cancellation(2), request(3, "ping"))
            while server.receive().get("id") != 3:
                pass
        assert server.call("write", file="sub/b.txt", content="x").startswith("stale")
        assert server.call("edit", file="a.txt", view=view, edits=[["2", "x"]]).startswith("stale")
        assert "event_id" in server.call("write", file="c.txt", content="x")


def test_a_cancellation_after_the_reply_changes_nothing(project):
    put("a.txt", "a\nb\n")
    with Served() as server:
        view = re.search(r"view=(\d+)", server.call("read", file="a.txt"))[1]
        server.send(cancellation(1), tool_call(2, "be-edit", file="a.txt", view=view, edits=[["2", "x"]]))
        assert "event_id" in text_of(server.receive())


def test_a_cancelled_commit_forgets_nothing(project):
    agent = Agent()
    agent("write", file="a.txt", content="a")
    agent.session.confirm_wanted = Mock(side_effect=Cancelled)
    with pytest.raises(Cancelled):
        agent("trx", action="commit")
    assert len(agent("trx").snapshots) == 1
