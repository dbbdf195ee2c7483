"""Picks refactorings at random. It reads the outline, and nothing that the refactoring itself works out."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from random import Random
from typing import NamedTuple

import betools

KINDS = {"rename": 7, "rename method": 3, "move definition": 6, "move module": 3, "move folder": 1}
"""Each with its weight in the draw."""
SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
TEST_FILE = re.compile(r"(^|/)(tests?|__tests__|test_[^/]*|conftest\.py|[^/]*\.(test|spec|d)\.\w+)(/|$)")
VARIABLE = re.compile(r"^(?:(?:export )?(?:const|let) )?([A-Za-z_]\w*)(?:: [^=\n]+)? = ", re.MULTILINE)
LONG_STRING = re.compile(r'""".*?"""|`[^`]*`', re.DOTALL)
ENTRY_FILES = ("__init__", "__main__", "index")


class Task(NamedTuple):
    kind: str
    file: str
    definition: str = ""
    name: str | None = None
    to: str | None = None

    @property
    def address(self) -> str:
        return f"{self.file}::{self.definition}" if self.definition else self.file

    def __str__(self) -> str:
        return f"{self.address} --name {self.name}" if self.name else f"{self.address} --to {self.to}"


def pick_tasks(
    project: Path, sources: Sequence[str], kinds: Sequence[str], count: int, random: Random
) -> list[Task]:
    """Draw different tasks, until there are enough or none is left."""
    fs = betools.RealFileSystem(project)
    paths = sorted(
        path for source in sources for path in (project / source).rglob("*") if path.suffix in SUFFIXES
    )
    names = (path.relative_to(project).as_posix() for path in paths if "node_modules" not in path.parts)
    files = [PurePosixPath(name) for name in names if not TEST_FILE.search(name)]
    pools: dict[str, list[Task]] = {kind: [] for kind in kinds}
    for task in (*_definition_tasks(project, fs, files, random), *_file_tasks(files, sources, random)):
        pools.get(task.kind, []).append(task)
    tasks: list[Task] = []
    while len(tasks) < count and (open_kinds := [kind for kind in pools if pools[kind]]):
        (kind,) = random.choices(open_kinds, [KINDS[each] for each in open_kinds])
        tasks.append(pools[kind].pop(random.randrange(len(pools[kind]))))
    return tasks


def _definition_tasks(
    project: Path, fs: betools.FileSystem, files: list[PurePosixPath], random: Random
) -> Iterator[Task]:
    for file in files:
        outline = betools.outline(str(file), fs=fs)
        text = (project / file).read_text("utf-8", "replace")
        lines = text.split("\n")
        # The outline names the functions in an object literal as if they stood at the top of the file.
        symbols = {
            each.name: each.kind
            for each in outline.symbols
            if "." in each.name or not lines[each.start - 1][:1].isspace()
        }
        variables = VARIABLE.findall(LONG_STRING.sub("", text))
        siblings = [each for each in files if each.parent == file.parent and each != file and _is_plain(each)]
        for name in dict.fromkeys([*symbols, *variables]):
            *owners, last = name.split(".")
            if not last.isidentifier() or last.endswith("__") or last == "constructor":
                continue
            if not owners:
                yield Task("rename", str(file), name, name=_new_name(last))
                is_new = not siblings or random.random() < 0.5
                to = file.with_stem("moved_here") if is_new else random.choice(siblings)
                yield Task("move definition", str(file), name, to=str(to))
            elif len(owners) == 1 and symbols.get(owners[0]) == "class":
                yield Task("rename method", str(file), name, name=_new_name(last))


def _file_tasks(files: list[PurePosixPath], sources: Sequence[str], random: Random) -> Iterator[Task]:
    for file in filter(_is_plain, files):
        renamed = file.with_stem(f"{file.stem}_moved")
        for to in (renamed, file.parent / "deeper" / random.choice([file, renamed]).name):
            yield Task("move module", str(file), to=str(to))
    tops = {PurePosixPath(each) for each in sources}
    for folder in sorted({file.parent for file in files} - tops):
        for to in (folder.with_name(f"{folder.name}_moved"), folder.parent / "deeper" / folder.name):
            yield Task("move folder", str(folder), to=str(to))


def _is_plain(file: PurePosixPath) -> bool:
    return file.stem not in ENTRY_FILES


def _new_name(name: str) -> str:
    if name.isupper():
        return f"{name}_RENAMED"
    return f"{name}_renamed" if name.islower() else f"{name}Renamed"
