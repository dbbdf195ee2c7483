import asyncio
import base64
import json
import os
import re

import pytest
from mcp import Client, MCPError, StdioServerParameters

import betools
from tests.editor.programs import PROGRAM, cli, converse, request, text_of, tool_call

NAMES = """read find edit replace insert delete write batch replace-all patch refactor outline func-range
    tag-range balance insert-chip trx"""
PREFIX = "io.modelcontextprotocol/"
STATELESS = {f"{PREFIX}protocolVersion": "2026-07-28", f"{PREFIX}clientCapabilities": {}}


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_official_client_lists_reads_and_edits(project, mode, version):
    (project / "app.py").write_bytes(b"def f():\r\n    return 1\r\n")
    server = StdioServerParameters(
        command=PROGRAM[0], args=list(PROGRAM[1:]), cwd=project, env=dict(os.environ)
    )

    async def talk():
        async with Client(server, mode=mode) as client:
            assert client.protocol_version == version
            assert "be-edit" in client.instructions
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == [f"be-{name}" for name in NAMES.split()]
            assert [tool.annotations.read_only_hint for tool in tools[:3]] == [True, True, False]
            read = (await client.call_tool("be-read", {"file": "app.py"})).content[0].text
            view = re.search(r"view=(\S+)", read)[1]
            edit = {"file": "app.py:2", "content": "    return 2", "viewed_code_id": view}
            assert not (await client.call_tool("be-replace", edit)).is_error
            assert (await client.call_tool("be-replace", edit)).is_error
            with pytest.raises(MCPError):
                await client.call_tool("be-nothing", {})

    asyncio.run(talk())
    assert (project / "app.py").read_bytes() == b"def f():\r\n    return 2\r\n"


def test_a_known_version_is_echoed_and_any_other_gets_the_newest(project):
    asked = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "1999-01-01", ["odd"]]
    replies = converse([request(1, "initialize", protocolVersion=version) for version in asked])
    assert [reply["result"]["protocolVersion"] for reply in replies] == [
        *asked[:4],
        "2025-11-25",
        "2025-11-25",
    ]


def test_stateless_requests_carry_their_version_and_capabilities(project):
    discovered, listed, unsupported, incomplete, ping = converse(
        [
            request(1, "server/discover", _meta=STATELESS),
            request(2, "tools/list", _meta=STATELESS),
            request(3, "tools/list", _meta={**STATELESS, f"{PREFIX}protocolVersion": "2099-01-01"}),
            request(4, "tools/list", _meta={f"{PREFIX}protocolVersion": "2026-07-28"}),
            request(5, "ping", _meta=STATELESS),
        ]
    )
    assert "2026-07-28" in discovered["result"]["supportedVersions"]
    assert listed["result"].keys() == {"resultType", "tools", "ttlMs", "cacheScope", "_meta"}
    assert [each["error"]["code"] for each in (unsupported, incomplete, ping)] == [-32022, -32602, -32601]
    assert unsupported["error"]["data"]["requested"] == "2099-01-01"


def test_faulty_messages_get_errors_and_the_server_goes_on(project):
    replies = converse(
        [
            b"42",
            b"[]",
            b'{"jsonrpc": "2.0", "id": 1}',
            b'{"jsonrpc": "2.0", "id": null, "method": "ping"}',
            request(2, "resources/list"),
            request(3, "tools/call", name="be-read", arguments=[]),
            b"not json",
            b"\xff\xfe",
            b"[" * 100_000,
            b"",
            b'{"jsonrpc": "2.0", "method": "notifications/cancelled"}',
            b'{"jsonrpc": "2.0", "id": 9, "result": {}}',
            b"\xef\xbb\xbf" + request("last", "ping") + b"\r",
        ]
    )
    assert [(reply["id"], reply["error"]["code"]) for reply in replies[:-1]] == [
        *[(None, -32600), (None, -32600), (1, -32600), (None, -32600), (2, -32601), (3, -32602)],
        *[(None, -32700)] * 3,
    ]
    assert replies[-1] == {"jsonrpc": "2.0", "id": "last", "result": {}}


def test_a_json_rpc_batch_is_answered_as_one(project):
    (reply,) = converse(
        [b"[" + request(1, "ping") + b',{"jsonrpc":"2.0","method":"n"},' + request(2, "ping") + b"]"]
    )
    assert [each["id"] for each in reply] == [1, 2]


def test_a_message_past_the_limit_is_refused_under_its_id(project):
    huge = b'{"method":"tools/call","params":{"x":"' + b"x" * 64 * 1024 * 1024 + b'"},"jsonrpc":"2.0","id":7}'
    refused, ping = converse([huge, request(8, "ping")])
    assert (refused["id"], refused["error"]["code"], ping["result"]) == (7, -32600, {})


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_tool_list_is_small(project, language):
    reply = cli("--lang", language, "--no-prefix", stdin=request(1, "tools/list")).stdout
    tools = json.loads(reply)["result"]["tools"]
    assert [tool["name"] for tool in tools] == NAMES.split()
    assert {tool["description"].isascii() for tool in tools} == {language == "en"}
    assert len(reply) + len("be-") * len(tools) <= 10_500


def test_the_reply_to_a_one_line_edit_is_small(project):
    (project / "module.py").write_text(f"x = '{'a' * 70}'\n")
    reply = cli(stdin=tool_call(1, "be-replace", file="module.py:1", content=f"x = '{'b' * 70}'")).stdout
    assert b"b" * 70 in reply
    assert len(reply) <= 400


def test_json_output_is_both_text_and_structured(project):
    done, refused = converse(
        [tool_call(1, "be-write", file="f", content="é"), tool_call(2, "be-read", file="../f")],
        "--output",
        "json",
    )
    for reply in (done, refused):
        assert json.loads(text_of(reply)) == reply["result"]["structuredContent"]
    assert done["result"]["structuredContent"]["results"][0]["bytes"] == 2
    assert (refused["result"]["isError"], json.loads(text_of(refused))["code"]) == (True, "outside_root")


def test_more_roots_can_be_given(project, home):
    converse(
        [tool_call(1, "be-write", file=str(home / "f"), content="x")], "--root", ".", "--root", str(home)
    )
    assert (home / "f").read_text() == "x"


def test_the_older_tool_names_and_an_empty_insert_chip_work(project):
    calls = [
        ("be-write", {"file": "f", "content": "x"}),
        ("be-delete", {"file": "f:1"}),
        ("be-insert-chip", {}),
    ]
    calls += [("be-trx-status", {}), ("be-trx-rollback", {"step": "1"}), ("be-trx-commit", {})]
    replies = converse([tool_call(1, name, **arguments) for name, arguments in calls], "-o", "json")
    chips, status, rollback, commit = (json.loads(text_of(reply)) for reply in replies[2:])
    assert (len(chips["chips"]), len(status["snapshots"]), rollback["rolled_back"], commit["committed"]) == (
        1,
        2,
        1,
        1,
    )


def broken_write(content, ending=b'"}}}'):
    return tool_call(5, "be-write", file="f", content="@").partition(b"@")[0] + content + ending


@pytest.mark.parametrize(
    ("line", "saved", "complete"),
    [
        (broken_write(b"a\ttab\\n"), "a\ttab\n", True),
        (broken_write(rb'print("hi", "\d\u00e9")'), r'print("hi", "\dé")', True),
        (broken_write(b"one\n\n42\ntwo"), "one\n\n42\ntwo", True),
        (broken_write(b"cut sho", b""), "cut sho", False),
        (broken_write(rb"half \ud83d"), "half \ufffd", False),
    ],
)
def test_a_broken_request_is_answered_under_its_id_and_saved_but_not_run(project, line, saved, complete):
    replies = converse([line])
    assert (replies[0]["id"], replies[0]["error"]["code"], list(project.iterdir())) == (5, -32700, [])
    chip = re.search(r"chip://\w+", replies[-1]["error"]["message"])[0]
    result = betools.insert_chip(chip, "f:ALL")
    assert ((project / "f").read_bytes(), not result.warnings) == (saved.encode(), complete)


def test_requests_after_one_that_was_cut_short_are_served(project):
    _, batch = converse([broken_write(b"cut sho", b""), b"[" + request(6, "ping") + b"]"])
    assert batch == [{"jsonrpc": "2.0", "id": 6, "result": {}}]


@pytest.mark.parametrize("output", ["text", "json"])
def test_an_image_is_a_content_part_of_its_own(project, output):
    picture = b"GIF89a\x01\x00\x01\x00\x00\xff\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x00;"
    (project / "dot.gif").write_bytes(picture)
    arguments = [*PROGRAM[1:], "--output", output]
    server = StdioServerParameters(command=PROGRAM[0], args=arguments, env=dict(os.environ))

    async def talk():
        async with Client(server) as client:
            return await client.call_tool("be-read", {"file": "dot.gif"})

    result = asyncio.run(talk())
    caption, image = result.content
    assert (image.type, image.mime_type, base64.b64decode(image.data)) == ("image", "image/gif", picture)
    assert "dot.gif" in caption.text
    assert image.data not in f"{caption.text}{result.structured_content}"
