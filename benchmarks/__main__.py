"""Runs the frozen program beside its peers on Linux, and prints a Markdown table."""

import argparse
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import comparisons, endurance, install, patches, views
from release.build import build

_REFERENCE = "@modelcontextprotocol/server-filesystem"
_COLUMNS = ("ours", "original", "reference", "floor")
_MEASURES = {
    "edits": comparisons.edits_and_reads,
    "first": comparisons.first_edits,
    "batches": comparisons.batches,
    "patch": patches.one_line,
    "hunks": patches.many_hunks,
    "launches": comparisons.launches,
    "cli": comparisons.command_lines,
    "long": endurance.long_run,
    "large": endurance.large_file,
    "notebook": endurance.large_notebook,
    "views": views.landings,
    "limits": endurance.refusals,
}


def rows(options: argparse.Namespace, scratch: Path) -> Iterator[comparisons.Row]:
    release = options.release or build(scratch / "release", None).parent
    with tarfile.open(next(release.glob("better-edit-tools-*.tar.gz"))) as archive:
        archive.extractall(scratch / "program", filter="data")
    subprocess.run(["npm", "install", "--silent", "--prefix", scratch, _REFERENCE], check=True)
    commands = {
        "ours": [str(scratch / "program" / "better-edit-tools")],
        "reference": ["node", str(scratch / "node_modules" / _REFERENCE / "dist" / "index.js"), "."],
    }
    if options.original:
        commands["original"] = [str(options.original.resolve())]
    for name in options.only or [*_MEASURES, "install"]:
        if name == "install":
            seconds = install.measure(release, rounds=15)
            ours, floor = (1000 * median(seconds[each]) for each in ("install", "by hand"))
            yield "Install from loopback (ms)", {"ours": ours, "floor": floor}
        else:
            yield from _MEASURES[name](commands)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--release", type=Path, metavar="DIR", help="a built release; the default builds one")
    parser.add_argument("--original", type=Path, metavar="PROGRAM", help="the Go program, to measure it too")
    parser.add_argument("--only", action="append", choices=[*_MEASURES, "install"])
    options = parser.parse_args()
    print(f"| Measure | {' | '.join(_COLUMNS)} |\n|---|{'--:|' * len(_COLUMNS)}")
    with tempfile.TemporaryDirectory() as scratch:
        for label, values in rows(options, Path(scratch)):
            cells = [
                f"{values[name]:,.{int(0 < values[name] < 100)}f}" if name in values else ""
                for name in _COLUMNS
            ]
            print(f"| {label} | {' | '.join(cells)} |", flush=True)


main()
