"""Refuses a new module whose name Python would find elsewhere, or which would hide another."""

import posixpath
import re
import sys
from collections.abc import Callable, Collection

from betools.errors import ConflictError
from betools.messages import say
from betools.refactoring.bindings import Bindings, Meaning, is_sure
from betools.refactoring.conflicts import taken
from betools.refactoring.edits import Edits
from betools.refactoring.glances import code_holding
from betools.refactoring.prose import folders_above
from betools.refactoring.python.modules import Modules, is_python, stem_of
from betools.refactoring.python.naming import Naming

_ALWAYS_STANDARD = frozenset({
    "abc", "atexit", "builtins", "codecs", "encodings", "errno", "faulthandler", "gc", "genericpath", "io",
    "itertools", "marshal", "ntpath", "os", "posix", "posixpath", "pwd", "runpy", "site", "stat", "sys",
    "time",
})  # fmt: skip
"""These are built into Python or loaded at its start, so no file of the same name comes before them."""


def check_new_module(
    modules: Modules,
    bindings: Bindings,
    edits: Edits,
    old: str,
    new: str,
    *,
    leaving: Collection[str] = (),
    may_hide: Callable[[Meaning | None], bool],
) -> None:
    """Raise `ConflictError` if the file or folder `new` cannot be imported as the edits spell it.

    Its code comes from `old`, and the files in `leaving` will be gone. `may_hide` tells which
    names of its package it may share.
    """
    project = edits.project
    is_file = new.endswith((".py", ".pyi"))
    stem = stem_of(new) if is_file else new
    is_package = stem == new or stem == posixpath.dirname(new)
    staying = sorted(path for path in project.paths if path.endswith(".py") and path not in leaving)

    def is_filled(folder: str) -> bool:
        return any(path.startswith(f"{folder}/") for path in staying)

    if not is_package and is_filled(stem):
        raise taken(project, stem, None, posixpath.basename(stem))
    for each in (stem, *folders_above(stem)[:-1]):
        if is_filled(each):
            break
        folder, name = posixpath.split(each)
        if f"{each}.py" in staying and f"{each}.pyi" != new:
            raise taken(project, f"{each}.py", None, name)
        package = posixpath.join(folder, "__init__.py")
        # Loading a module binds its name in its package.
        meaning = bindings.own(package, name) if package in staying else None
        if is_sure(meaning) and not may_hide(meaning):
            raise taken(project, package, None, name)
    _check_standard_name(modules, bindings, edits, stem, Naming(modules, old, ()).root(stem))


def _check_standard_name(modules: Modules, bindings: Bindings, edits: Edits, stem: str, root: str) -> None:
    project = edits.project
    name = stem.removeprefix(root).lstrip("/").partition("/")[0]
    if name not in sys.stdlib_module_names or modules.at(posixpath.join(root, name)):
        return
    if name in _ALWAYS_STANDARD:
        imports_it = re.compile(rb"(?m)^[ \t]*(?:from|import) +%b\b" % name.encode())
        before = {path: project.file_or_new(path) for path in edits.paths}
        is_clash = any(
            is_python(before[path])
            and len(imports_it.findall(text)) > len(imports_it.findall(before[path].text))
            for path, text in edits.changed_texts().items()
        )
    else:
        users = code_holding(project, "python", [name])
        surveys = (bindings.unit.survey(file.path) for file in users if file.path.startswith(root))
        is_clash = any(
            each.module.partition(".")[0] == name for survey in surveys if survey for each in survey.imports
        )
    if is_clash:
        raise ConflictError(say("refactor.standard_module", name=name))
