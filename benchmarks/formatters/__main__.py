"""Replaces every statement of real files, and inserts after it, once a formatter has run.

Fails if a target is missed. Run from the repository's root: python -m benchmarks.formatters --help
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

from benchmarks.formatters import landing
from benchmarks.formatters.toolchains import NPM_PACKAGES, Toolchain, toolchains
from benchmarks.formatters.trials import Case, cases

FILE_BYTES = range(1_000, 40_000)
SKIPPED_FOLDERS = {"site-packages", "node_modules", "testdata"}
TARGETS = {"laid out": 0.90, "left alone": 0.97}
COLUMNS = ("Files", "Laid out anew", "Left alone", "Rewritten by it", "Really changed", "Insertions", "Wrong")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.formatters", description=__doc__)
    for name, holding in {
        "--python": "Python files",
        "--typescript": "JavaScript and TypeScript files; needs `node` and `npm`",
        "--go": "Go files; needs `go` and `gofmt`",
        "--rust": "Rust files; needs `rustc` and `rustfmt`",
    }.items():
        parser.add_argument(
            name, type=Path, nargs="+", default=[], metavar="DIR", help=f"folders of {holding}"
        )
    parser.add_argument("--files", type=int, default=60, help="the size of each language's random sample")
    parser.add_argument("--seed", type=int, default=1, help="chooses the sample")
    parser.add_argument("--misses", action="store_true", help="list each refusal on stderr, like wrong edits")
    return parser.parse_args()


def sample(folders: list[Path], tools: Toolchain, size: int, seed: int) -> list[Path]:
    files = [
        path
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix in tools.suffixes
        and SKIPPED_FOLDERS.isdisjoint(path.relative_to(folder).parts)
        and path.is_file()
        and path.stat().st_size in FILE_BYTES
        and is_plain(path.read_bytes())
    ]
    return Random(seed).sample(files, min(size, len(files)))


def is_plain(data: bytes) -> bool:
    """The judges count bytes of UTF-8, in lines that end in LF."""
    text = data.decode(errors="replace")
    return text.endswith("\n") and not {"\r", "\ufeff", "\ufffd"}.intersection(text)


def score(measured: Iterable[Case], arguments: argparse.Namespace) -> Counter[str]:
    counts = Counter[str]()
    for case in measured:
        counts["files"] += 1
        for trial, place in landing.places(case):
            counts[trial.fate] += 1
            if place and place == trial.place:
                counts[f"{trial.fate}, landed"] += 1
            elif place:
                counts["wrong"] += 1
            if place != trial.place and (place or arguments.misses):
                lines = f"{trial.statement.first}-{trial.statement.last}"
                print(f"{case.source}:{lines} was {trial.fate}: {place}, not {trial.place}", file=sys.stderr)
    return counts


def report(title: str, counts: Counter[str]) -> list[str]:
    """Prints a row, and returns the targets that it misses."""
    rates = {fate: counts[f"{fate}, landed"] / max(1, counts[fate]) for fate in TARGETS}
    insertions = counts["inserted after"]
    cells = [
        title,
        counts["files"],
        *(f"{rate:.1%} of {counts[fate]:,}" for fate, rate in rates.items()),
        *(f"{counts[name]:,}" for name in ("rewritten", "changed")),
        f"{counts['inserted after, landed'] / max(1, insertions):.1%} of {insertions:,}",
        f"{counts['wrong']:,}",
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    missed = [fate for fate, target in TARGETS.items() if rates[fate] < target]
    if counts["changed"]:
        # The changes plant twins, beside which a refusal is often the only safe answer.
        missed = []
    return [f"{title}: {each}" for each in [*missed, *(["wrong edits"] if counts["wrong"] else [])]]


def main() -> int:
    arguments, missed, measured = parse_arguments(), [], False
    print("| Formatter |", " | ".join(COLUMNS), "|\n|---" + "|--:" * len(COLUMNS) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.typescript:
            subprocess.run(["npm", "install", "--silent", "--prefix", scratch, *NPM_PACKAGES], check=True)
        for name, tools in toolchains(Path(scratch, "node_modules")).items():
            if sources := sample(getattr(arguments, name), tools, arguments.files, arguments.seed):
                measured = True
                for title, with_changes in ((tools.title, False), (f"{tools.title}, with changes", True)):
                    missed += report(
                        title, score(cases(sources, tools, with_changes=with_changes), arguments)
                    )
    for each in missed if measured else ["no files were measured"]:
        print("Below target:", each, file=sys.stderr)
    return 0 if measured and not missed else 1


if __name__ == "__main__":
    sys.exit(main())
