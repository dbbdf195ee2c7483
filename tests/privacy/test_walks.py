"""A walk passes over private files, and still serves all the others."""

import os

import pytest

from tests.privacy.serving import Served, advised_glob, put


@pytest.mark.parametrize("rule", ["deals/", "*.md"])
def test_a_named_folder_may_start_with_something_private(project, rule):
    put(".cursorignore", rule), put("work/deals/plan.md", "def price(): 1\n")
    put("work/open.py", "def price(): 2\n")
    with Served() as server:
        replies = [server.call(tool, file="work") for tool in ("read", "outline")]
        replies.append(server.call("find", text="price", path="work"))
        replies.append(server.call("replace-all", old="price", content="cost", path="work"))
    assert [("open.py" in each, "deals" in each) for each in replies] == [(True, False)] * 4


@pytest.mark.parametrize("glob", ["*.py", "**/*.py", "s?c/*"])
def test_a_rule_that_matches_a_globs_spelling_does_not_refuse_it(project, glob):
    put(".cursorignore", "/*\n!/src"), put("src/a.py", "price\n"), put("b.py", "price\n")
    with Served() as server:
        found = server.call("find", text="price", path=glob)
        assert server.call("write", file=glob, content="x").startswith(("permission", "invalid"))
    assert ("src/a.py" in found, "b.py" in found) == (True, False)


def test_the_advice_for_a_glob_in_a_private_folder_works(project):
    put(".cursorignore", "deals/"), put("deals/plan.md", "price\n")
    with Served() as server:
        refusal = server.call("find", text="price", path="deals/*.md")
    with Served("--allow", advised_glob(refusal)) as server:
        assert "1\tprice" in server.call("find", text="price", path="deals/*.md")


def test_a_hard_link_to_a_private_file_stops_no_refactoring(project):
    put(".cursorignore", "deals/"), put("util.py", "def load_prices():\n    pass\n")
    private = put("deals/use.py", "from util import load_prices\n")
    os.link(private, "twin.py")
    with Served() as server:
        assert "event_id" in server.call("refactor", file="util.py::load_prices", name="fetch_prices")
    assert "load_prices" in private.read_text()
