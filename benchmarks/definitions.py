"""Times `read ::name` beside a search for the name, in the search benchmark's tree of 10,000 files."""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.client import Client
from benchmarks.search import plant

_ROUNDS = 5
_TARGET_RATIO = 2
_DEFINITIONS = "class TideTable:\n    def forecast(self):\n        pass\n\n\ndef log_event(name):\n    pass\n"
_USES = "\nfrom tides import log_event\n\n\ndef run():\n    log_event(1)\n    return log_event(2)\n"
_NAMES = {
    "TideTable.forecast": "A method that one file names",
    "load_settings": "A function that 25 files define",
    "log_event": "A function that every file calls",
    "__init__": "A method that most files define",
}


def main() -> int:
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch, "project")
        plant(top)
        for path in top.rglob("file*.py"):
            path.write_text(path.read_text() + _USES)
        (top / "tides.py").write_text(_DEFINITIONS)
        environment = {**os.environ, "BETTER_EDIT_SNAPSHOT_DIR": str(Path(scratch, "state"))}
        print("| Name | read (ms) | find (ms) | Ratio |\n|---|--:|--:|--:|")
        with Client(sys.argv[1:] or [sys.executable, "-m", "betools"], top, environment) as client:
            for name, label in _NAMES.items():
                reads, finds = [], []
                for _ in range(_ROUNDS):
                    client.call("be-read", file=f"::{name}")
                    reads.append(1000 * client.seconds)
                    client.call("be-find", text=name.rpartition(".")[2], word=True)
                    finds.append(1000 * client.seconds)
                ratios.append(median(reads) / median(finds))
                print(f"| {label} | {median(reads):.0f} | {median(finds):.0f} | {ratios[-1]:.1f} |")
    return 0 if max(ratios) <= _TARGET_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
