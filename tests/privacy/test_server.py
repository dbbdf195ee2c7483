"""Private files as a client meets them."""

import json
import os
import re
from pathlib import Path

import pytest

from betools.catalogue import tool_named
from tests.editor.programs import cli, cli_json, git, tree
from tests.privacy.serving import Served, advised_glob, put

SECRET = "s3cr3t7f3a9c"
PLAN = "deals/plan.md"


@pytest.fixture
def deals(project):
    put(".cursorignore", "deals/\n"), put(PLAN, f"price {SECRET}\nend\n"), put("a.md", "price list\n")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_refusal_is_the_manuals_and_its_advice_works(deals, language):
    with Served("--lang", language) as server:
        refusal = server.call("read", file=PLAN)
    manual = (Path(__file__).parents[2] / "docs" / language / "privacy.md").read_text("utf-8")
    assert refusal.startswith("permission: ")
    assert refusal.removeprefix("permission: ") in manual
    put("deals/other.md", "price other\n")
    with Served("--allow", advised_glob(refusal)) as server:
        assert SECRET in server.call("read", file=f"{PLAN}:1")
        found = server.call("find", text="price")
        server.call("delete", file=f"{PLAN}:1")
    assert (SECRET in found, "other" in found, Path(PLAN).read_text()) == (True, False, "end\n")


def test_the_command_line_is_not_bound(deals):
    assert SECRET.encode() in cli("read", PLAN).stdout


def test_a_rule_holds_from_the_next_call_and_for_earlier_views_and_chips(project):
    put(PLAN, f"a\n{SECRET}\nb\n")
    with Served() as server:
        view = re.search(r"view=(\d+)", server.call("read", file=PLAN))[1]
        chip = re.search(r"chip://\w+", server.call("delete", file=f"{PLAN}:2"))[0]
        put("deals/.aiignore", "plan.md")
        replies = [
            server.call("edit", file=PLAN, view=view, edits=[["1", "c"]]),
            server.call("write", file="new.md", content=chip),
            server.call("insert-chip", **{"from": chip, "to": "new.md:ALL"}),
            server.call("insert-chip"),
            server.call("trx", action="diff"),
            server.call("trx", action="rollback"),
        ]
        assert replies[0].startswith("permission")
        assert (SECRET in "".join(replies), os.listdir()) == (False, ["deals"])
        put("deals/.aiignore", "plan.rs")
        server.call("trx", action="rollback")
    assert SECRET in Path(PLAN).read_text()


def test_another_callers_edit_of_a_private_file_is_neither_shown_nor_undone(project, deals):
    undone = cli_json("replace", f"{PLAN}:1", "--content", "cost")["event_id"]
    cli("trx", "rollback")
    done = cli_json("delete", f"{PLAN}:1")["event_id"]
    before = tree(project)
    with Served() as server:
        for action in tool_named("trx").parameters["action"].shape.choices:
            for more in ({"event_id": done}, {"event_id": undone}, {"file": "deals"}, {}):
                server.call("trx", action=action, **more)
    assert SECRET not in json.dumps(server.said)
    assert tree(project) == before


def test_another_callers_edit_of_a_rule_file_is_not_undone(project, deals):
    event = cli_json("write", ".aiignore", "--content", "a.md")["event_id"]
    with Served() as server:
        assert server.call("trx", action="rollback", event_id=event).startswith("permission")
    assert Path(".aiignore").exists()


@pytest.mark.parametrize("name", [".git/hooks/pre-commit", ".cursorignore", "sub/.aiignore", "locked/a"])
def test_no_kind_of_change_reaches_a_protected_file(project, deals, name):
    put(".claude/settings.json", '{"permissions": {"deny": ["Edit(locked/**)"]}}')
    edits = [{"op": "write", "file": name, "content": "x"}]
    if not os.path.exists(name):
        edits += [{"op": op, "file": "a.md", "to": name} for op in ("rename", "copy")]
    with Served() as server:
        server.call("read", file=name)
        replies = [
            server.call("batch", edits=[each], preview=preview) for each in edits for preview in (True, False)
        ]
        put(name, "deals/\n")
        assert "deals/" in server.call("read", file=name)
        replies.append(server.call("replace", file=f"{name}:1", content="x"))
        replies.append(server.call("batch", edits=[{"op": "remove", "file": name}]))
        replies.append(server.call("batch", edits=[{"op": "chmod", "file": name, "executable": True}]))
    assert {each.partition(":")[0] for each in replies} == {"permission"}
    assert "can damage the repository" not in "".join(replies)
    with Served("--allow", advised_glob(replies[-2])) as server:
        server.call("batch", edits=[{"op": "remove", "file": name}])
    assert not os.path.exists(name)


@pytest.mark.parametrize("to", [".claude", ".git/hooks", "deals/more", "locked"])
def test_a_folder_cannot_carry_files_into_a_protected_place(project, deals, to):
    put("carrier/settings.json", "{}"), put("carrier/a.sql")
    with Served("--deny", "locked/*.sql") as server:
        for op in ("rename", "copy"):
            edit = {"op": op, "file": "carrier", "to": to}
            assert server.call("batch", edits=[edit]).startswith("permission")


def test_a_search_obeys_git_even_where_its_files_are_private(project):
    put(".gitignore", "*.log\n"), put("tracked.log", "price\n"), put("junk.log", "price\n")
    git("init"), git("add", "-f", "tracked.log")
    put(".aiignore", ".*\n")
    with Served() as server:
        found = server.call("find", text="price")
        for name in (".gitignore", ".git/config"):
            assert server.call("read", file=name).startswith("permission")
    assert ("tracked.log" in found, "junk.log" in found) == (True, False)


@pytest.mark.parametrize(("flags", "is_shown"), [((), False), (("--allow", ".env*"), True)])
def test_a_search_names_a_secret_and_shows_it_only_when_it_is_named(project, flags, is_shown):
    put(".env.production", f"TOKEN={SECRET}\n")
    with Served(*flags) as server:
        found = server.call("find", text="TOKEN")
        assert (".env.production" in found, SECRET in found) == (True, is_shown)
        assert SECRET in server.call("find", text="TOKEN", path=".env.production")
        replaced = server.call("replace-all", old="TOKEN", content="KEY", path=".", preview=True)
        assert (SECRET in replaced) == is_shown


def test_a_servers_checkpoint_holds_no_private_file(project, deals, tmp_path, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(state := tmp_path / "state"))
    os.link(PLAN, "twin.md")
    with Served() as server:
        server.call("trx", action="checkpoint")
        put("a.md", "changed\n")
        server.call("trx", action="restore")
    assert Path("a.md").read_text() == "price list\n"
    assert Path("twin.md").exists()
    assert SECRET.encode() not in b"".join(tree(state).values())


def test_another_callers_checkpoint_neither_shows_nor_restores_a_protected_file(project, deals):
    os.link(PLAN, "twin.md")
    cli("trx", "checkpoint", "--name", "start")
    put(PLAN, "cost\n"), put("deals/new.md"), put(".cursorignore", "deals/\nmore\n"), put(".aiignore", "x")
    expected = tree(project)
    put("a.md", "changed\n")
    with Served() as server:
        assert "+changed" in server.call("trx", action="diff", name="start")
        server.call("trx", action="restore", name="start")
    assert SECRET not in json.dumps(server.said)
    assert tree(project) == expected


def test_files_beside_the_settings_can_be_made_undone_and_redone(project):
    with Served() as server:
        server.call("write", file=".claude/commands/review.md", content="x\n")
        server.call("trx", action="rollback")
        assert os.listdir() == []
        server.call("trx", action="redo")
    assert tree(project) == {".claude/commands/review.md": b"x\n"}


@pytest.mark.parametrize("op", ["rename", "copy", "remove"])
def test_the_advice_for_a_folder_that_holds_a_private_file_works(project, op):
    put(".aiignore", "/old/*.sql"), put("old/a.sql"), put("old/b.sql")
    edit = {"op": op, "file": "old"} | ({} if op == "remove" else {"to": "new"})
    with Served() as server:
        refusal = server.call("batch", edits=[edit])
    with Served("--allow", advised_glob(refusal)) as server:
        assert "event_id" in server.call("batch", edits=[edit])


def test_a_refactoring_neither_changes_nor_shows_a_private_importer(project, deals):
    put("util.py", "def load_prices():\n    pass\n")
    importer = put("deals/use.py", f"from util import load_prices\nx.load_prices('{SECRET}')\n")
    before = importer.read_bytes()
    with Served() as server:
        assert "event_id" in server.call("refactor", file="util.py::load_prices", name="fetch_prices")
        assert "event_id" in server.call("refactor", file="util.py", to="lib.py")
        server.call("read", file="::load_prices"), server.call("read", file="use.py")
    assert importer.read_bytes() == before
    assert not re.search(f"{SECRET}|deals", json.dumps(server.said))


def test_a_name_that_is_too_long_is_invalid(deals):
    with Served() as server:
        assert server.call("read", file="a/" * 20_000 + "x").startswith("invalid")


@pytest.mark.parametrize("later", ["", "C=3\n"])
def test_a_preview_or_a_refused_edit_copies_no_secret(project, tmp_path, monkeypatch, later):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(state := tmp_path / "state"))
    put(".env", f"A=1\nTOKEN={SECRET}\n")
    with Served() as server:
        view = re.search(r"view=(\d+)", server.call("read", file=".env"))[1]
        put(".env", f"{later}A=1\nTOKEN={SECRET}\n")
        server.call("edit", file=".env", view=view, edits=[["1", "A=2"]], preview=True)
        server.call("replace", file=".env:1", content="A=2", preview=True)
        assert SECRET.encode() not in b"".join(tree(state).values())
        assert "event_id" in server.call("replace", file=".env", old="A=1", content="A=2")
        assert "rolled_back=1" in server.call("trx", action="rollback")


@pytest.mark.parametrize(
    ("tool", "name"), [("read", "deals"), ("read", "deals::price"), ("outline", "deals")]
)
def test_a_private_folder_is_refused_by_its_rule(deals, tool, name):
    with Served() as server:
        assert server.call(tool, file=name).startswith("permission: deals: it is private, by the rule")


def test_a_chip_made_from_a_private_chip_is_private(deals):
    chip = cli_json("delete", f"{PLAN}:1")["chip"]
    copy = cli_json("replace", "a.md:90", "--content", f"chip://{chip}", "--old", "x" * 50, status=1)["chip"]
    assert SECRET.encode() in cli("read", f"chip://{copy}").stdout
    with Served() as server:
        assert server.call("read", file=f"chip://{copy}").startswith("not_found")


def test_the_list_of_chips_shows_no_line_of_a_secret(project):
    put(".env", f"TOKEN={SECRET}\n")
    chip = f"chip://{cli_json('delete', '.env:1')['chip']}"
    with Served() as server:
        listed = server.call("insert-chip")
        assert (chip in listed, SECRET in listed) == (True, False)
        assert SECRET in server.call("read", file=chip)
