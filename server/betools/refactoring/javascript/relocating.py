"""Makes specifiers, and the aliases in config files, follow a module or a folder that moves."""

import posixpath
import re

from betools.refactoring import prose
from betools.refactoring.edits import Edits
from betools.refactoring.javascript.finding import QUOTED, holders_of_dots, importers_of, nameless_words
from betools.refactoring.javascript.modules import Modules, MovedModules, Route, split_query
from betools.refactoring.javascript.naming import Manner, specifier_for
from betools.refactoring.javascript.suffixes import is_relative, is_served, joined, mock_of, split_suffix
from betools.refactoring.project import File
from betools.refactoring.relocating import Relocation
from betools.refactoring.targets import sound_survey

_ABOUT_THE_PLACE = re.compile(
    rb"\b__(?:dir|file)name\b|\bimport\.meta\.(?:url|dirname|filename|glob)|\brequire\.context\b"
    rb"""|\b(?:import|require)\(\s*(?:`\.[^`]*\$\{|["']\.[^"']*["']\s*\+)"""
)
_STARTS_AT_THE_FILE = re.compile(
    rb"""(?:<reference path=|\bfrom\s+|\bimport[\s(]+|\brequire\(|\burl\(|\b(?:src|href)=)["']\Z"""
)
_URL_OF_THE_FILE = re.compile(rb"""["'`],\s*import\.meta\.url""")
_HOLDS_PATHS = (".json", ".css", ".scss", ".less", ".html", ".astro", ".mdx")


def write_relocation(modules: Modules, relocation: Relocation, edits: Edits) -> None:
    """Write all that specifiers need, in code and in other files."""
    project, moved = edits.project, relocation.moved
    after = MovedModules(modules, moved, relocation.new_path)
    _follow_aliases(modules, after, edits)
    others = [file for path in moved if path.endswith(_HOLDS_PATHS) and (file := project.file(path))]
    if relocation.old in moved:
        words = nameless_words(modules, moved)
        others += holders_of_dots(project, modules, moved)
        others += project.holding(words, most=None) if words else ()
        if hidden := modules.hidden_by(relocation.new):
            others += importers_of(project, modules, [hidden])
        if (mock := mock_of(relocation.old)) in project.paths:
            edits.leave(mock, 0)
    for file in {each.path: each for each in (*relocation.holders, *relocation.files, *others)}.values():
        _Follower(modules, after, relocation, edits, file).write()


def rebased(specifier: str, old: str, new: str) -> str:
    """Spell a relative path of the file at `old` for the file at `new`."""
    return _relative(joined(posixpath.dirname(old), specifier), new, like=specifier)


def leave_places(edits: Edits, file: File, part: range) -> None:
    """List the code that depends on which folder it is in."""
    for found in _ABOUT_THE_PLACE.finditer(file.text, part.start, part.stop):
        if not edits.is_settled(file.path, found.start()):
            edits.leave(file.path, found.start())


def _relative(path: str, importer: str, *, like: str) -> str:
    # The path may lie above the project's root, so both start from a folder that is deep enough.
    depth = "_/" * (path.count("../") + 1)
    spelling = posixpath.relpath(f"/{depth}{path}", f"/{depth}{posixpath.dirname(importer)}")
    return ("" if is_relative(spelling) else "./") + spelling + ("/" if like.endswith("/") else "")


def _follow_aliases(modules: Modules, after: MovedModules, edits: Edits) -> None:
    """Change the targets in `paths` and `exports`. The names before them stay, and so do their users."""
    for alias in (each for each in modules.aliases.everywhere() if each.config):
        text = edits.project.file_or_new(alias.config).text
        target, base = after.followed(alias).target, edits.new_path(alias.base)
        target = target if "*" in alias.spelled else target.removesuffix("*")
        is_same = joined(base, alias.spelled) == joined("", target)
        new = alias.spelled if is_same else prose.relative(target, base, like=alias.spelled)
        for found in re.finditer(rb'"(%b)"(?!\s*:)' % re.escape(alias.spelled.encode()), text):
            if not is_same:
                edits.replace(alias.config, *found.span(1), new)
        for found in re.finditer(rb'"(?:%b)"\s*:' % re.escape(alias.pattern.encode()), text):
            edits.settle(alias.config, *found.span())


class _Follower:
    """One file's specifiers."""

    def __init__(
        self, modules: Modules, after: MovedModules, relocation: Relocation, edits: Edits, file: File
    ) -> None:
        self._modules, self._after, self._relocation, self._edits = modules, after, relocation, edits
        self._file, self._path, self._new_path = file, file.path, edits.new_path(file.path)

    def write(self) -> None:
        file, relocation, unit = self._file, self._relocation, self._relocation.bindings.unit
        is_moving, specifiers = self._new_path != self._path, set()
        if is_served(file.language):
            survey = unit.survey(file.path, [relocation.word])
            if is_moving:
                # Its own relative imports could not be followed if it did not parse.
                survey = sound_survey(unit, file, ())
            specifiers = {each.details.statement.specifier for each in survey.imports} if survey else set()
        for where in specifiers:
            self._follow(where, is_specifier=True)
        for found in QUOTED.finditer(file.text):
            if not self._edits.is_settled(self._path, found.start()):
                self._follow_string(range(*found.span()))
        folder_of = posixpath.dirname
        leaves_folder = folder_of(self._new_path) != folder_of(self._path)
        is_folder = relocation.old not in relocation.moved
        keeps_depth = is_folder and folder_of(relocation.old) == folder_of(relocation.new)
        if is_served(file.language) and leaves_folder and not keeps_depth:
            leave_places(self._edits, file, range(len(file.text)))

    def _follow_string(self, where: range) -> None:
        """Follow a string that no import holds, if its context shows that it starts at this file."""
        file, spelling = self._file, self._text(where)
        url = _URL_OF_THE_FILE.match(file.text, where.stop)
        if url and "${" not in spelling:
            self._edits.settle(self._path, *url.span())
        if url or _STARTS_AT_THE_FILE.search(prose.before(file.text, where.start)):
            self._follow(where, is_specifier=bool(url) or prose.is_program(file))
        elif is_relative(spelling) and "/" in spelling:
            route = self._modules.route(self._path, spelling)
            if self._path.endswith(".json") and (route or spelling.startswith("../")):
                self._follow(where, is_specifier=True)
            elif route and route.written != route.path and self._respelled(spelling, route) != spelling:
                self._edits.leave(self._path, where.start)

    def _follow(self, where: range, *, is_specifier: bool) -> None:
        specifier, query = split_query(self._text(where))
        route, new = self._modules.route(self._path, specifier), None
        if route:
            new = self._respelled(specifier, route)
        elif is_specifier and is_relative(specifier):
            # It names a file that is built later, or that git ignores.
            written = self._edits.new_path(joined(posixpath.dirname(self._path), specifier))
            is_same = joined(posixpath.dirname(self._new_path), specifier) == written
            new = specifier if is_same else _relative(written, self._new_path, like=specifier)
        elif is_specifier:
            guesses = self._modules.locate(self._path, specifier).paths
            new = None if any(each in self._relocation.moved for each in guesses) else specifier
        else:
            return
        if new is None:
            self._edits.leave(self._path, where.start)
        elif new != specifier:
            self._edits.replace(self._path, where.start, where.stop, new + query)
        self._edits.settle(self._path, where.start, where.stop)

    def _respelled(self, specifier: str, route: Route) -> str | None:
        """Give the specifier as it must be afterwards, or None if that is a matter for a package's build."""
        target = self._edits.new_path(route.path)
        now = self._after.route(self._new_path, specifier)
        if now and now.path == target and split_suffix(target)[1] == split_suffix(route.path)[1]:
            return specifier
        if route.alias and not route.alias.config and "*" not in route.alias.pattern:
            return None
        alias = route.alias and self._after.followed(route.alias)
        return specifier_for(self._after, self._new_path, target, Manner.of(route)._replace(alias=alias))

    def _text(self, where: range) -> str:
        return self._file.text[where.start : where.stop].decode(errors="surrogateescape")
