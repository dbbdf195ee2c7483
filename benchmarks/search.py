"""Times find beside ripgrep, and replace-all on 100 and 1,000 files. Needs Linux and `rg`.

The tree is 10,000 files and 100 MB of this Python's standard library, with nested ignore files.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.client import Client
from benchmarks.sources import source, text_of

_FILES, _FILE_BYTES = 10_000, 10_000
_ROUNDS = 9
_IGNORED = "__pycache__/\n*.py[cod]\n/dist\n.env*\n!.env.example\ndocs/**/generated\n*.log\n"
_SEARCHES: dict[str, tuple[dict[str, Any], list[str]]] = {
    "Rare text": ({"text": "load_settings"}, ["-F"]),
    "Common text": ({"text": "return"}, ["-F"]),
    "A word, in either case": ({"text": "timeout", "word": True, "ignore_case": True}, ["-Fwi"]),
    "A regular expression": ({"text": r"def \w+_settings\(", "regex": True}, []),
    "A regular expression that is common": ({"text": r"def \w+\(", "regex": True}, []),
}


def plant(top: Path) -> None:
    corpus = text_of(source(100_000))
    (top / ".git").mkdir(parents=True)
    (top / ".gitignore").write_text(_IGNORED)
    for number in range(_FILES):
        folder = top / f"package{number // 500}" / f"module{number // 20}"
        if number % 20 == 0:
            folder.mkdir(parents=True)
            (folder.parent / ".gitignore").write_text("scratch_*\n!keep.log\n")
            (folder / "scratch_1.py").write_text("load_settings()\n")
        start = corpus.index("\n\ndef ", number * 7919 % (len(corpus) // 2))
        text = corpus[start : corpus.index("\n", start + _FILE_BYTES) + 1]
        needle = "def load_settings():\n    pass\n" if number % 400 == 0 else ""
        (folder / f"file{number}.py").write_text(needle + text)


def searches(command: list[str], top: Path, environment: dict[str, str]) -> Iterator[str]:
    plant(top)
    yield "| Search | Lines | find (ms) | ripgrep (ms) | Ratio |\n|---|--:|--:|--:|--:|"
    with Client(command, top, environment) as client:
        for label, (arguments, flags) in _SEARCHES.items():
            ours, theirs = [], []
            for _ in range(_ROUNDS):
                total = json.loads(client.call("be-find", **arguments))["total"]
                ours.append(client.seconds)
                started = time.perf_counter()
                words = ["rg", "--hidden", "-n", *flags, arguments["text"], "."]
                printed = subprocess.run(words, cwd=top, env=environment, capture_output=True, check=True)
                theirs.append(time.perf_counter() - started)
                if total != (expected := printed.stdout.count(b"\n")):
                    raise RuntimeError(f"{label}: find has {total} lines, and ripgrep {expected}.")
            mine, peer = 1000 * median(ours), 1000 * median(theirs)
            yield f"| {label} | {total:,} | {mine:.0f} | {peer:.0f} | {mine / peer:.1f} |"
        yield f"\nPeak memory of the server: {client.megabytes():.0f} MB\n"


def renames(command: list[str], scratch: Path, environment: dict[str, str]) -> Iterator[str]:
    yield "| Files | replace-all (ms) | Reply (bytes) | rollback (ms) |\n|--:|--:|--:|--:|"
    for count in (100, 1000):
        top = scratch / str(count)
        top.mkdir()
        for number in range(count):
            (top / f"file{number}.py").write_text(f"{text_of(source(200))}load_settings({number})\n")
        with Client(command, top, environment) as client:
            changes, undos = [], []
            for _ in range(3):
                client.call("be-replace-all", path=".", old="load_settings", content="fetch", count=count)
                changes.append(client.seconds)
                size = client.reply_bytes
                client.call("be-trx", action="rollback")
                undos.append(client.seconds)
        yield f"| {count:,} | {1000 * median(changes):,.0f} | {size:,} | {1000 * median(undos):,.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search", description=__doc__)
    parser.add_argument("--program", type=Path, help="a frozen program; the default runs the source")
    program = parser.parse_args().program
    command = [str(program.resolve())] if program else [sys.executable, "-m", "betools"]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        environment = os.environ | {"HOME": name, "XDG_STATE_HOME": name, "XDG_CONFIG_HOME": name}
        print(*searches([*command, "--output", "json"], scratch / "tree", environment), sep="\n")
        print(*renames(command, scratch, environment), sep="\n")


if __name__ == "__main__":
    main()
