import re

import pytest

from tests.privacy.serving import Served


def test_a_server_keeps_to_its_privacy_and_shows_what_it_left(w):
    w.put(
        {
            ".aiignore": "hidden.py\n",
            ".env": "HOOK=util.load\nKEY=sesame\n",
            "hidden.py": "def f(): pass\n",
            "util.py": "def load(): pass\n",
            "m.py": "y = 1\nx.load()\n",
        }
    )
    with Served() as server:
        assert server.call("refactor", file="hidden.py::f", name="g").startswith("permission")
        assert server.call("refactor", file="hidden.py", to="b.py").startswith("permission")
        assert server.call("refactor", file="util.py::load", to="hidden.py").startswith("permission")
        reply = server.call("refactor", file="util.py::load", name="get")
        assert ".env holds the name too" in reply
        assert "HOOK" not in reply
        (view,) = re.findall(r"m\.py view=(\d+)\n2\tx\.load\(\)", reply)
        assert "event_id" in server.call("edit", file="m.py", view=view, edits=[["2", "x.get()"]])
    assert w.files()[".env"].startswith(b"HOOK=util.load")


def test_a_reply_that_cannot_hold_all_that_was_left_gives_the_code_first(w):
    w.put({"util.py": "def load(): pass\n", "a.md": "We load it.\n" * 3000, "z.py": "x.load()\n"})
    with Served() as server:
        reply = server.call("refactor", file="util.py::load", name="get")
    assert len(reply) < 50_000
    assert "1\tx.load()" in reply
    assert int(re.search(r"no room for (\d+)", reply)[1]) + reply.count("We load it.") == 3000


@pytest.mark.parametrize(
    ("rules", "says_so"),
    [
        ({".aiignore": "vault/\n"}, True),
        ({".aiignore": "plan.py\n"}, True),
        ({".aiignore": "*.csv\n"}, False),
        ({".aiignore": "vault/\n", ".gitignore": "vault/\n"}, False),
    ],
)
def test_a_refactoring_says_that_it_passed_over_private_code_and_names_none(w, rules, says_so):
    w.put({"util.py": "def load(): pass\n", "vault/plan.py": "from util import load\n", "a.csv": "", **rules})
    with Served() as server:
        reply = server.call("refactor", file="util.py::load", name="get")
    assert ("Private files were not searched" in reply) == says_so
    assert not says_so or "plan" not in reply
