import subprocess
import sys

LISTING = """
import sys
import betools.mcp.protocol
from betools.catalogue import TOOL_NAMES
from betools.mcp.offer import Offer
Offer(TOOL_NAMES, "be-").listing()
print(*sys.modules)
"""


def test_listing_the_tools_imports_none_of_the_layers_that_only_calls_need():
    modules = subprocess.check_output([sys.executable, "-c", LISTING], text=True).split()
    layers = {name.split(".")[1] for name in modules if name.startswith("betools.")}
    assert "tools" in layers
    assert not layers & {"editing", "plan", "history", "refactoring", "notebooks", "patches"}
