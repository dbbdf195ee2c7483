"""What every request and every launch pays for the tools."""

import json
import subprocess
import sys

import pytest

LIST = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n'


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(("words", "most"), [([], 10_500), (["--tools", "read,find,edit,write,trx"], 3000)])
def test_the_tool_list_keeps_to_its_budget(run, language, words, most):
    """These bytes stand for 2,400 and 750 tokens, which the token benchmark counts."""
    reply = run("--lang", language, *words, stdin=LIST).stdout
    assert "be-find" in [tool["name"] for tool in json.loads(reply)["result"]["tools"]]
    assert len(reply.encode()) <= most


@pytest.mark.parametrize("words", [[], ["read", "a.txt"], ["replace", "a.txt:1", "-c", "b"]])
def test_only_a_search_or_a_patch_imports_their_code(put, words):
    put({"a.txt": "a\n"})
    command = [sys.executable, "-v", "-m", "betools", *words]
    imports = subprocess.run(command, input=LIST, capture_output=True, text=True, check=True).stderr
    assert "import 'betools.session.session'" in imports
    for name in ("re2", "pathspec", "dulwich", "betools.search.walk", "betools.patches"):
        assert f"import '{name}'" not in imports
