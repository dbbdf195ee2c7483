"""Times refactorings in a project of 3,000 files, 50 of which use the definition.

Run from the repository's root: python -m benchmarks.refactoring.speed PROGRAM

Each file has about 300 lines from Python's standard library. Each call is the first of a new server.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.client import Client
from benchmarks.sources import source, text_of

FILES, USERS, FILES_IN_A_FOLDER, LINES, ROUNDS = 3000, 50, 50, 300, 5
HOME = "app/base/prices.py"
DEFINITIONS = """\
RATE = 2


def net_price(amount):
    return amount * 2


def total():
    return 0


class Ledger:
    def settle(self):
        return RATE
"""
USE = "from app.base.prices import Ledger, net_price\n\nPRICE = net_price(Ledger().settle())\n"

CALLS = {
    "Rename a function": ("refactor", {"file": f"{HOME}::net_price", "name": "net_amount"}),
    "Rename a method": ("refactor", {"file": f"{HOME}::Ledger.settle", "name": "get"}),
    "Move a function": ("refactor", {"file": f"{HOME}::net_price", "to": "app/base/amounts.py"}),
    "Move a module": ("refactor", {"file": HOME, "to": "app/costs.py"}),
    "Refuse a name that every file holds": ("refactor", {"file": f"{HOME}::total", "name": "gross"}),
    "Delete a line": ("delete", {"file": f"{HOME}:3"}),
    "Delete a function that 50 files import": ("delete", {"file": f"{HOME}::net_price"}),
    "Delete a function whose name every file holds": ("delete", {"file": f"{HOME}::total"}),
}


def make_project(folder: Path) -> None:
    filler = text_of(source(LINES)) + "total = 0\n"
    texts = {HOME: DEFINITIONS}
    for number in range(FILES):
        head = USE if number % (FILES // USERS) == 0 else ""
        texts[f"app/part{number // FILES_IN_A_FOLDER}/module{number}.py"] = head + filler
    for name, text in texts.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.with_name("__init__.py").touch()
    (folder / "app" / "__init__.py").touch()
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    subprocess.run(["git", "add", "."], cwd=folder, check=True)


def time_call(client: Client, tool: str, arguments: dict[str, str]) -> tuple[float, str]:
    """Give the call's seconds and what became of it, and undo it."""
    try:
        reply = client.call(f"be-{tool}", **arguments)
    except RuntimeError as error:
        return client.seconds, str(error).split()[2].rstrip(":")
    seconds = client.seconds
    client.call("be-trx", action="rollback")
    if tool == "refactor":
        return seconds, reply.partition("\n")[0]
    warnings = {"still import it": "names importers", "no time": "out of time"}
    return seconds, ", ".join(label for words, label in warnings.items() if words in reply)


def main() -> None:
    program = str(Path(sys.argv[1]).absolute())
    print("| Call | Median (ms) | Most (ms) | Result |\n|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        make_project(folder)
        environment = os.environ | {"BETTER_EDIT_SNAPSHOT_DIR": str(Path(scratch, "state"))}
        for label, (tool, arguments) in CALLS.items():
            rounds = []
            for _ in range(ROUNDS):
                with Client([program], folder, environment) as client:
                    rounds.append(time_call(client, tool, arguments))
            times = [1000 * seconds for seconds, _ in rounds]
            results = "; ".join(sorted({result for _, result in rounds}))
            print(f"| {label} | {median(times):,.0f} | {max(times):,.0f} | {results} |", flush=True)


if __name__ == "__main__":
    main()
