"""Measures the guards against slips on real commits: what they refuse of right work, and catch of wrong.

Run from the repository's root: python -m benchmarks.slips --help
"""

import argparse
import os
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.slips import careless, replay
from benchmarks.tokens.commits import commits_in

FILES_A_COMMIT = 3
"""So that one sweeping commit does not outweigh the rest."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.slips", description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+", metavar="REPOSITORY")
    parser.add_argument("--commits", type=int, default=400, help="how many of the newest commits to take")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    chance = Random(arguments.seed)
    replayed, suspects, outcomes = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for repository in arguments.repositories:
        for files in commits_in(repository, arguments.commits, Counter()):
            for hunks in chance.sample(files, min(FILES_A_COMMIT, len(files))):
                for hunk in hunks:
                    kind = os.path.splitext(hunk.file)[1] or "other"
                    replayed[kind] += 1
                    if reason := replay.doubt_about(hunk):
                        suspects[kind] += 1
                        print(f"{repository}: {reason}")
                outcomes.update(careless.work(hunks, chance))

    print(f"\nSuspect: {suspects.total()} of {replayed.total():,} hunks")
    print("; ".join(f"{kind} {suspects[kind]} of {count:,}" for kind, count in replayed.most_common(10)))
    print("\n| Edits | Made | Refused | Share refused |\n|---|--:|--:|--:|")
    for kind in sorted({kind for kind, _ in outcomes}):
        made, refused = outcomes[kind, "made"], outcomes[kind, "refused"]
        print(f"| {kind} | {made:,} | {refused:,} | {refused / (made + refused):.2%} |")


if __name__ == "__main__":
    main()
