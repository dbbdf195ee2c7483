"""Finds the files that import a module. They need not hold any of its names, as `export *` does not."""

import posixpath
import re
from collections.abc import Collection, Iterator

from betools.refactoring.javascript.listings import indent_before
from betools.refactoring.javascript.modules import Modules, split_query
from betools.refactoring.javascript.suffixes import is_index, split_suffix
from betools.refactoring.project import File, Project
from betools.refactoring.records import Import
from betools.refactoring.unit import LanguageUnit

QUOTED = re.compile(rb"""(?<=["'`])[\w@~#$./][^"'`\s]*(?=["'`])""")
"""Any string that may be a specifier."""
_MEMBER = re.compile(rb"\s*\??\.\s*(?!then\b)[\w$]")
_ONLY_DOTS = rb"""["']\.\.?(?:/\.\.)*/?["']"""


def importers_of(project: Project, modules: Modules, targets: Collection[str]) -> list[File]:
    """Find the files of any kind in which a string may lead to one of these modules."""
    words = _last_words(modules, targets)
    spelled = b"|".join(re.escape(word.encode()) for word in words)
    files = project.holding(words, rb"""(?:%b)(?:\.\w+)?/?["'`?]""" % spelled, None)
    found = {file.path: file for file in (*files, *holders_of_dots(project, modules, targets))}
    return [file for file in found.values() if _leads_to(modules, file, targets, words)]


def named_from_outside(project: Project, modules: Modules, group: Collection[str]) -> set[str]:
    """Give those of some modules to which a string in any other file may lead."""
    words = _last_words(modules, group)
    others = (file for file in importers_of(project, modules, group) if file.path not in group)
    return {path for file in others for path in _named_in(modules, file, words) if path in group}


def barrels_over(unit: LanguageUnit, modules: Modules, path: str, name: str) -> list[str]:
    """List the modules that pass on an export of this one by `export *`, directly or through each other."""
    if path not in unit.project.paths:
        return []
    barrels = unit.project.holding(["export", "require"], unit.star_text, None)
    reached = [path]
    for source in reached:
        words = _last_words(modules, [source])
        for file in (each for each in barrels if each.path not in reached):
            survey = unit.survey(file.path) if _leads_to(modules, file, [source], words) else None
            stars = survey.stars if survey and name not in (survey.exports or ()) else ()
            if any(source in modules.locate(file.path, star).paths for star in stars):
                reached.append(file.path)
    return reached[1:]


def is_used_whole(unit: LanguageUnit, file: File, record: Import) -> bool:
    """Tell whether code uses what an import gives as a whole, and not only members that it spells."""
    if record.details.form == "inline":
        where = record.details.statement.extent
        is_statement = indent_before(file.text, where.start) == "" and file.text[where.stop :][:1] in b";\r\n"
        return not is_statement and not member_follows(file.text, where.stop)
    survey = unit.survey(file.path, [record.local])
    mentions = (each for each in survey.mentions if each.word == record.local) if survey else ()
    uses = (each for each in mentions if each.scopes and each.role in ("use", "export"))
    return not record.local or not all(_MEMBER.match(file.text, each.end) for each in uses)


def member_follows(text: bytes, end: int) -> bool:
    """Tell whether a member is read from the call that ends here, as in `(await import("m")).load`."""
    return _MEMBER.match(text, end + text.startswith(b")", end)) is not None


def nameless_words(modules: Modules, targets: Collection[str]) -> set[str]:
    """Give the last words of the aliases and package names that stand for these modules."""
    exact = (each for each in modules.aliases.everywhere() if "*" not in each.pattern and each.pattern != ".")
    return {_last_word(each.pattern) for each in exact if modules.file_at(each.target, "") in targets}


def holders_of_dots(project: Project, modules: Modules, targets: Collection[str]) -> list[File]:
    """Find the files that may import one of these modules as "." or as ".."."""
    if not any(map(modules.is_entry, targets)):
        return []
    return project.holding(["from", "require", "import"], _ONLY_DOTS, None)


def _last_words(modules: Modules, targets: Collection[str]) -> set[str]:
    """Give the words with which a specifier of one of these modules can end, dots aside."""
    words = nameless_words(modules, targets)
    for path in targets:
        words.add(_last_word(path))
        if is_index(path):
            words.add(posixpath.basename(posixpath.dirname(path)))
        if modules.is_entry(path):
            words.add(posixpath.basename(posixpath.dirname(modules.aliases.manifest_of(path))))
    return words - {""}


def _last_word(specifier: str) -> str:
    return posixpath.basename(split_suffix(split_query(specifier)[0].rstrip("/"))[0])


def _leads_to(modules: Modules, file: File, targets: Collection[str], words: set[str]) -> bool:
    return any(path in targets for path in _named_in(modules, file, words))


def _named_in(modules: Modules, file: File, words: set[str]) -> Iterator[str]:
    """Yield the modules that a file's strings may mean, among those that end in one of the words."""
    strings = {each.decode(errors="replace") for each in QUOTED.findall(file.text)}
    likely = (each for each in strings if (word := _last_word(each)) in words or word in (".", ".."))
    return (path for each in likely for path in modules.locate(file.path, each).paths)
