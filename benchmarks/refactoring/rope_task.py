"""Has rope do one task in the working folder, and tells it of a `src` folder. Run by a Python with rope."""

import ast
import json
import posixpath
import sys
import time

from rope.base.fscommands import FileSystemCommands
from rope.base.project import Project
from rope.contrib.generate import create_package
from rope.refactor.move import create_move
from rope.refactor.rename import Rename


def offset_of(source: str, definition: str) -> int:
    """Find where a definition's name stands."""
    node = ast.parse(source)
    for name in definition.split("."):
        node = next(
            each for each in _definitions(node) if name in (getattr(each, "name", 0), getattr(each, "id", 0))
        )
    line_start = sum(map(len, source.splitlines(keepends=True)[: node.lineno - 1]))
    keyword = "" if isinstance(node, ast.Name) else " "
    return source.index(keyword + name, line_start + node.col_offset) + len(keyword)


def _definitions(node):
    for child in ast.iter_child_nodes(node):
        is_assigned = isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store)
        if is_assigned or isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield child
        else:
            yield from _definitions(child)


def refactor(project: Project, file: str, definition: str, name: str | None, to: str | None) -> None:
    resource = project.get_resource(file)
    offset = offset_of(resource.read(), definition) if definition else None
    if name:
        project.do(Rename(project, resource, offset).get_changes(name, in_hierarchy="." in definition))
        return
    if definition:
        destination = project.get_file(to)
        if not destination.exists():
            destination.create()
        project.do(create_move(project, resource, offset).get_changes(destination))
        return
    # To rope, a new folder and a new name are two refactorings.
    folder, base = posixpath.split(to)
    if folder != posixpath.dirname(file):
        package = create_package(project, posixpath.basename(folder), resource.parent)
        project.do(create_move(project, resource).get_changes(package))
    if base != resource.name:
        moved = project.get_resource(posixpath.join(folder, resource.name))
        project.do(Rename(project, moved).get_changes(base.removesuffix(".py")))


def main() -> None:
    task, start, error = json.loads(sys.argv[1]), time.perf_counter(), ""
    has_src = task["file"].startswith("src/")
    try:
        # By default rope would move files with git, whose index the trials do not restore.
        project = Project(
            ".", FileSystemCommands(), ropefolder=None, source_folders=["src"] if has_src else []
        )
        refactor(project, task["file"], task["definition"], task["name"], task["to"])
    except Exception as caught:
        error = repr(caught)
    print(json.dumps({"seconds": time.perf_counter() - start, "error": error}))


if __name__ == "__main__":
    main()
