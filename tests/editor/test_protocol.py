"""Roots, cancelled calls, and what must not end the server."""

import json
import os
import subprocess

import pytest

from tests.editor.programs import PROGRAM, cli, converse, request, text_of, tool_call, tree


def notification(method, **params):
    return json.dumps({"jsonrpc": "2.0", "method": f"notifications/{method}", "params": params}).encode()


@pytest.fixture
def client_with_roots():
    """Starts a server, and gives a function that calls it as a client that offers these roots."""
    servers = []

    def start(roots, *flags, cwd):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        servers.append(server := subprocess.Popen([*PROGRAM, *flags], cwd=cwd, bufsize=0, **pipes))

        def exchange(*lines):
            server.stdin.write(b"\n".join(lines) + b"\n")
            while "method" in (message := json.loads(server.stdout.readline())):
                result = {"roots": [{"uri": each.as_uri()} for each in roots]}
                server.stdin.write(json.dumps({"id": message["id"], "result": result}).encode() + b"\n")
            return message

        exchange(request(0, "initialize", protocolVersion="2025-11-25", capabilities={"roots": {}}))
        server.stdin.write(notification("initialized") + b"\n")
        return exchange

    yield start
    for server in servers:
        server.communicate(timeout=60)


def write(file):
    return tool_call(1, "be-write", file=str(file), content="x")


def test_roots_take_the_place_of_the_home_folder(project, home, client_with_roots):
    exchange = client_with_roots([project], cwd=home)
    exchange(write("src/new.py"))
    assert tree(project) == {"src/new.py": b"x"}
    assert text_of(exchange(write(home / "f"))).startswith("outside_root")


def test_roots_are_added_and_asked_for_again_when_they_change(project, tmp_path, client_with_roots):
    (added := tmp_path.resolve() / "added").mkdir()
    exchange = client_with_roots(roots := [project], cwd=project)
    assert text_of(exchange(write(added / "f"))).startswith("outside_root")
    roots[:] = [added]
    exchange(notification("roots/list_changed"), write(added / "f"))
    assert str(project / "g") in text_of(exchange(write("g")))
    assert (tree(added), tree(project)) == ({"f": b"x"}, {"g": b"x"})


def test_given_roots_expand_the_home_folder_and_shut_out_the_clients(project, home, client_with_roots):
    (home / "work").mkdir()
    exchange = client_with_roots([project], "--root", "~/work", cwd=project)
    exchange(write("f"))
    assert text_of(exchange(write(project / "f"))).startswith("outside_root")
    assert tree(home / "work") == {"f": b"x"}


def test_in_the_home_folder_a_relative_name_is_answered_with_its_absolute_path(home):
    wrote, missing = converse([write("f"), tool_call(2, "be-read", file="g")], cwd=home)
    assert str(home.resolve() / "f") in text_of(wrote)
    assert str(home.resolve()) in text_of(missing)


def test_a_call_that_is_cancelled_before_it_starts_does_not_run(project):
    lines = [write("f"), notification("cancelled", requestId=1), request(2, "ping")]
    assert ([reply["id"] for reply in converse(lines)], os.listdir()) == ([2], [])


@pytest.mark.parametrize("depth", [40, 900, 200_000])
def test_no_nesting_ends_the_server(project, depth):
    nested = "[" * depth + "]" * depth
    as_value = tool_call(1, "be-batch", edits="@").replace(b'"@"', nested.encode())
    *refusals, ping = converse([as_value, tool_call(2, "be-batch", edits=nested), request(3, "ping")])
    assert ["error" in each or each["result"]["isError"] for each in refusals] == [True, True]
    assert ping["result"] == {}


def test_a_closed_input_is_a_clean_exit(project):
    done = cli()
    assert done.stdout + done.stderr == b""


def test_only_the_chosen_tools_are_listed_served_and_named(project):
    lines = [request(1, "initialize", protocolVersion="2025-11-25"), request(2, "tools/list"), write("f")]
    greeting, listed, refused = converse(lines, "--tools", "read,edit")
    assert [tool["name"] for tool in listed["result"]["tools"]] == ["be-read", "be-edit"]
    instructions = greeting["result"]["instructions"]
    assert (instructions.count("be-"), "error" in refused, os.listdir()) == (2, True, [])
    assert "Prefer it" in instructions
    assert "can be undone." in instructions[:250], "Codex shows no more"
    assert str(project) in instructions


def test_no_reply_is_unbounded(project):
    (project / "min.js").write_text("a=1;" * 500_000 + "end")
    (reply,) = converse([tool_call(1, "be-replace", file="min.js", old="end", content="", format="diff")])
    assert (reply["result"].get("isError", False), len(text_of(reply)) < 50_000) == (False, True)
