"""Each language's formatter and judge."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.formatters import judging, rust

HERE = Path(__file__).parent
NPM_PACKAGES = ["prettier@3", "typescript@5"]
_GO_SLIPS = (
    (rb"(?<=\S) {2,}", b" "),
    (rb" (:?=) ", rb"\1"),
    (rb", ", b","),
    (rb"^(\t+if) ([^;]*) \{$", rb"\1 (\2) {"),
    (rb"^(\t+[\w.]+\(.*\))$", rb"\1;"),
    (rb"\) \{$", b"){"),
)


class Toolchain(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    judge: Callable[[list[Path]], Iterator[judging.Parsed]]
    format: Callable[[list[Path]], None]
    disorder: Callable[[list[Path]], None] | None = None
    """Published Go and Rust are formatted already, so they are first laid out in another way."""


def toolchains(packages: Path) -> dict[str, Toolchain]:
    """`packages` is the `node_modules` folder with `NPM_PACKAGES`."""
    typescript = ["node", str(HERE / "statements.cjs"), str(packages / "typescript")]
    prettier = ["node", str(packages / "prettier/bin/prettier.cjs"), "--no-config", "--write"]
    return {
        "python": Toolchain("Python, ruff", (".py",), judging.python, _ruff),
        "typescript": Toolchain(
            "JavaScript and TypeScript, prettier",
            (".js", ".jsx", ".ts", ".tsx"),
            partial(judging.ask, typescript),
            partial(_run, prettier),
        ),
        "go": Toolchain(
            "Go, gofmt",
            (".go",),
            partial(judging.ask, ["go", "run", str(HERE / "statements.go")]),
            partial(_run, ["gofmt", "-w"]),
            _mistype_go,
        ),
        "rust": Toolchain("Rust, rustfmt", (".rs",), rust.judge, _rustfmt, partial(_rustfmt, width=70)),
    }


def _run(command: list[str], paths: list[Path]) -> None:
    """A formatter leaves a file that it cannot parse as it is, and so may fail for some."""
    subprocess.run([*command, *paths], capture_output=True, check=False)


def _ruff(paths: list[Path]) -> None:
    _run([sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=I", "--fix"], paths)
    _run([sys.executable, "-m", "ruff", "format", "--isolated", "--no-cache"], paths)


def _rustfmt(paths: list[Path], width: int = 100) -> None:
    for path in paths:
        # From standard input, since rustfmt would otherwise look for the file's modules.
        command = ["rustfmt", "--edition=2021", f"--config=max_width={width}"]
        done = subprocess.run(command, input=path.read_bytes(), capture_output=True, cwd=path.parent)
        if done.returncode == 0:
            path.write_bytes(done.stdout)


def _mistype_go(paths: list[Path]) -> None:
    chance = Random(1)
    for path in paths:
        lines = path.read_bytes().split(b"\n")
        for index, line in enumerate(lines):
            if b"//" not in line:
                for pattern, replacement in _GO_SLIPS:
                    if chance.random() < 0.3:
                        lines[index] = re.sub(pattern, replacement, lines[index])
        path.write_bytes(b"\n".join(lines))
