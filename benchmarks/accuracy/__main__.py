"""Measures function ranges, false alarms and deleted brackets on real code. Fails if a target is missed.

Run from the repository's root: python -m benchmarks.accuracy --help
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.accuracy import oracles
from benchmarks.accuracy.scoring import Score
from betools.structure.languages import language_of

SEED = 1
LARGEST_FILE_BYTES = 500_000
# Folders of other projects' code, or of code that is wrong on purpose.
SKIPPED_FOLDERS = {"site-packages", "testdata"}
COLUMNS = {
    "ranges": "Function ranges equal",
    "quiet": "Valid files with no alarm",
    "found": "Deleted brackets found by balance",
    "edit": "Reported after the edit",
    "agree": "Balance agrees with the edit's check",
    "survive": "Other ranges still equal",
}
TARGETS = {"ranges": 0.99, "quiet": 0.99, "found": 0.95}

Oracle = Callable[[list[Path]], Iterator[oracles.Truth]]
Corpus = tuple[str, list[Path], Oracle]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    for name, holding in {
        "--python": "Python files",
        "--typescript": ".ts and .tsx files",
        "--go": "Go files; needs `go`",
        "--headers": "C and C++ headers",
        "--valid": "valid files in any language, for false alarms only",
    }.items():
        parser.add_argument(
            name, type=Path, nargs="+", default=[], metavar="DIR", help=f"folders of {holding}"
        )
    parser.add_argument("--tsc", type=Path, metavar="DIR", help="the `typescript` npm package; needs `node`")
    parser.add_argument("--files", type=int, default=300, help="the size of each language's random sample")
    parser.add_argument("--misses", action="store_true", help="list each miss on stderr")
    arguments = parser.parse_args()
    if arguments.typescript and not arguments.tsc:
        parser.error("--typescript needs --tsc")
    return arguments


def corpora(arguments: argparse.Namespace) -> Iterator[Corpus]:
    yield "Python", files_in(arguments.python, ".py"), oracles.python
    typescript = partial(oracles.typescript, package=arguments.tsc)
    yield "TypeScript", files_in(arguments.typescript, (".ts", ".tsx")), typescript
    yield "Go", files_in(arguments.go, ".go"), oracles.go
    yield "C and C++ headers", files_in(arguments.headers, ".h"), oracles.c_headers
    by_language = defaultdict(list)
    for path in files_in(arguments.valid, ""):
        if language := language_of(path.name, path.read_bytes()):
            by_language[language.name].append(path)
    for name, paths in sorted(by_language.items()):
        yield name, paths, oracles.taken_as_valid


def files_in(folders: list[Path], suffixes: str | tuple[str, ...]) -> list[Path]:
    return [
        path
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.name.endswith(suffixes)
        and not path.name.endswith(".d.ts")
        and SKIPPED_FOLDERS.isdisjoint(path.relative_to(folder).parts)
        and path.is_file()
        and path.stat().st_size <= LARGEST_FILE_BYTES
    ]


def cell(score: Score, measure: str) -> str:
    right, tried = score.right[measure], score.tried[measure]
    return f"{right / tried:.2%} of {tried:,}" if tried else ""


def main() -> int:
    arguments = parse_arguments()
    print("| Language |", " | ".join(COLUMNS.values()), "|\n|---" + "|---" * len(COLUMNS) + "|")
    measured = False
    missed = []
    for name, files, oracle in corpora(arguments):
        if paths := Random(SEED).sample(files, min(arguments.files, len(files))):
            score = Score(show_misses=arguments.misses)
            score.add(oracle(paths), Random(SEED))
            print(f"| {name} |", " | ".join(cell(score, measure) for measure in COLUMNS), "|", flush=True)
            measured |= bool(score.tried)
            missed += [
                f"{name}: {COLUMNS[measure]}"
                for measure, target in TARGETS.items()
                if score.right[measure] < target * score.tried[measure]
            ]
    for each in missed if measured else ["no files were measured"]:
        print("Below target:", each, file=sys.stderr)
    return 0 if measured and not missed else 1


if __name__ == "__main__":
    sys.exit(main())
