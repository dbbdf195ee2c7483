"""Refactors a project at random, runs its own check after each change, and undoes the change.

Run from the repository's root, on a copy of the project in which the check passes:

    python -m benchmarks.refactoring ~/click --sources src --check "python -m pytest -qx"
    python -m benchmarks.refactoring ~/zod --sources src --check "npx tsc --noEmit"

It fetches and builds nothing. It fails if a project broke while `left` was empty, or an undo was not exact.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.refactoring.tasks import KINDS, pick_tasks
from benchmarks.refactoring.trials import Outcome, Trial, Trials

PASSING = (Outcome.DONE, Outcome.PASSES_WITH_LEFT)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.refactoring",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "project", type=Path, help="the project's folder, whose files are changed and restored"
    )
    parser.add_argument("--check", required=True, help="a shell command that passes in that folder")
    parser.add_argument("--sources", nargs="+", default=["."], metavar="DIR", help="where to pick from")
    parser.add_argument("--count", type=int, default=100, help="how many refactorings to try")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rope", metavar="PYTHON", help="a Python that has rope, to give it the same tasks")
    parser.add_argument("--only-rope", action="store_true", help="leave our own tool out")
    return parser.parse_args()


def print_table(tool: str, trials: list[Trial]) -> None:
    print(f"\n| {tool} | Tried | " + " | ".join(each.value for each in Outcome) + " |")
    print("|---" * (len(Outcome) + 2) + "|")
    for kind in (*KINDS, None):
        counts = Counter(each.outcome for each in trials if kind in (None, each.task.kind))
        if counts:
            cells = " | ".join(str(counts[each]) for each in Outcome)
            print(f"| {kind or 'all'} | {counts.total()} | {cells} |")
    top_level = [each for each in trials if each.task.kind != "rename method"]
    at_once = sum(each.outcome in PASSING for each in top_level)
    made = sum(each.outcome is not Outcome.REFUSED for each in top_level)
    print(f"\nTop-level renames and moves: {len(top_level)} tried, {made} made, {at_once} passed at once.")
    seconds = [each.seconds for each in trials]
    print(f"Seconds for one: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}.")
    if advised := [each.advised for each in trials if each.advised]:
        passed = sum(each in PASSING for each in advised)
        print(
            f"Refusals that named definitions to take along: {len(advised)}, of which {passed} then passed."
        )


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as state:
        os.environ["BETTER_EDIT_SNAPSHOT_DIR"] = state
        project = arguments.project.resolve()
        trials = Trials(project, arguments.check)
        if failure := trials.check():
            sys.exit(f"The check fails before any change:\n{failure}")
        tasks = pick_tasks(
            project, arguments.sources, arguments.kinds, arguments.count, Random(arguments.seed)
        )
        ours = [] if arguments.only_rope else [trials.with_our_tool(task) for task in tasks]
        if ours:
            print_table("be-refactor", ours)
            print(f"Undone exactly: {sum(each.is_undone for each in ours)} of {len(ours)}.")
        if arguments.rope:
            print_table("rope", [trials.with_rope(task, arguments.rope) for task in tasks])
    return any(Outcome.BROKEN in (each.outcome, each.advised) or not each.is_undone for each in ours)


if __name__ == "__main__":
    sys.exit(main())
