"""Decides what a server may read and change, and explains each refusal."""

import os
import re
import stat
from collections.abc import Collection

from betools.errors import OutsideRootError, PermissionDeniedError
from betools.fs.real import RealFileSystem
from betools.fs.repositories import checkout_of
from betools.messages import say
from betools.privacy import claude_settings
from betools.privacy.flags import Flags, flag_rules, glob_for
from betools.privacy.hard_links import HardLinks, entries_under
from betools.privacy.ignore_files import IGNORE_FILES
from betools.privacy.rulebook import Project, Rulebook, Verdict
from betools.privacy.symlinks import Symlinks
from betools.session.privacy import Privacy, is_secret

# Windows takes `name::$DATA` for the file itself.
_VERSION_CONTROL = re.compile(r"[/\\](\.(?:git|hg|svn|jj))(?:[/\\]|::|$)", re.IGNORECASE)
_IGNORE_FILE = "|".join(map(re.escape, IGNORE_FILES))
# The name `.claude` counts too, since a symlink of that name brings settings along.
_SETTINGS = r"\.claude(?:[/\\]settings(?:\.local)?\.json)?"
_RULE_FILE = re.compile(rf"[/\\](?:{_IGNORE_FILE}|{_SETTINGS})(?:::|$)", re.IGNORECASE)


class PrivateFileError(PermissionDeniedError, OutsideRootError):
    """Its code is `permission`. Whatever passes over files outside the roots passes over private ones too."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


class PrivateFiles(Privacy):
    """The rules of a server. `start_call` must precede each call, so that changed rules take effect."""

    def __init__(self, base: str, roots: Collection[str], flags: Flags) -> None:
        self._disk = RealFileSystem(base)
        folders = tuple(dict.fromkeys([base, *filter(os.path.isdir, roots)]))
        checkout = checkout_of(self._disk, base)
        self._project = Project(base, folders, checkout)
        # Git's own folder may have any name. A bare repository may even hold its worktrees.
        is_apart = checkout and not _is_under(checkout.top, checkout.common_folder)
        self._git_folder = checkout.common_folder if checkout and is_apart else None
        self._denied = flag_rules("--deny", flags.deny, folders)
        self._allowed = flag_rules("--allow", flags.allow, folders)
        self._symlinks = Symlinks(folders)
        self.start_call()

    def start_call(self) -> None:
        """Forget what the disk said during the last call."""
        self._current: Rulebook | None = None
        self._hard_links = HardLinks(self._project.folders)
        if self._allowed:
            self._allowed.follow_links()

    def hides(self, path: str, *, is_folder: bool = False) -> bool:
        return not self._rulebook.is_clear(path) and self._hiding(path, is_folder) is not None

    def may_hide(self, folder: str, names: Collection[str]) -> Collection[str]:
        return self._rulebook.suspects(folder, names)

    def hides_lines(self, path: str) -> bool:
        return is_secret(path) and not self._is_allowed(path, is_folder=False)

    def check_read(self, path: str, *, is_folder: bool = False) -> None:
        """Raise if a rule hides the path."""
        if verdict := self._hiding(path, is_folder):
            raise self._refusal(path, self._reason(verdict))

    def check_other_name(self, path: str, other: str, *, is_folder: bool = False) -> None:
        """Raise if a rule hides `other`, which is a symlink or a hard link that leads to the path."""
        verdict = self._hiding(other, is_folder)
        if verdict and not self._may_enter(path, is_folder):
            raise self._refusal(path, say("private.other_name", reason=self._reason(verdict)))

    def check_hard_links(self, path: str, status: os.stat_result) -> None:
        """Raise if a rule hides another name of the file."""
        for other in self._hard_links.other_names(path, status):
            self.check_other_name(path, other)

    def check_change(self, path: str, *, is_folder: bool = False) -> None:
        try:
            status = os.lstat(path)
        except OSError:
            status = None
        is_folder = is_folder or (status is not None and stat.S_ISDIR(status.st_mode))
        if self._is_allowed(path, is_folder):
            return
        if reason := self._against_change(path, status, is_folder):
            raise self._refusal(path, reason)
        for other in self._hard_links.other_names(path, status) if status else ():
            reason = self._against_change(other, status, is_folder=False)
            if reason and not self._is_allowed(other, is_folder=False):
                raise self._refusal(path, say("private.other_name", reason=reason))

    def check_folder(self, path: str, *, changes: bool) -> None:
        if self._is_allowed(path, is_folder=True):
            return
        self.check_read(path, is_folder=True)
        try:
            for entry in entries_under([path]):
                if changes:
                    self.check_change(entry.path)
                else:
                    self.check_read(entry.path, is_folder=entry.is_dir(follow_symlinks=False))
                    self.check_hard_links(entry.path, os.lstat(entry.path))
        except PrivateFileError as refused:
            # Allowing that one file would only bring a refusal for the next.
            raise self._refusal(path, say("private.held", reason=refused.reason)) from None
        if changes:
            self.check_change(path)

    def note_listing(self, folder: str, names: Collection[str]) -> None:
        """Take a folder's entries, which makes the questions about them cheap."""
        self._rulebook.note_listing(folder, names)

    @property
    def _rulebook(self) -> Rulebook:
        if self._current is None:
            self._current = Rulebook(self._disk, self._project, self._denied, self._symlinks)
        return self._current

    def _hiding(self, path: str, is_folder: bool) -> Verdict | None:
        verdict = self._rulebook.verdict(path, is_folder=is_folder, changes=False)
        return None if verdict is None or self._may_enter(path, is_folder) else verdict

    def _is_allowed(self, path: str, is_folder: bool) -> bool:
        return self._allowed is not None and self._allowed.matches(path, is_folder)

    def _may_enter(self, path: str, is_folder: bool) -> bool:
        """Tell whether the path is allowed, or is a folder on the way to something that may be."""
        if is_folder and self._allowed and self._allowed.may_match_under(path):
            return True
        return self._is_allowed(path, is_folder)

    def _against_change(self, path: str, status: os.stat_result | None, is_folder: bool) -> str | None:
        """Give the reason why the path must stay as it is, if there is one."""
        if verdict := self._rulebook.verdict(path, is_folder=is_folder, changes=True):
            return self._reason(verdict)
        if found := _VERSION_CONTROL.search(path):
            return say("private.repository", folder=found[1])
        if self._git_folder and _is_under(path, self._git_folder):
            return say("private.repository", folder=self._name_of(self._git_folder))
        # A folder is judged by what it holds.
        return say("private.rule_file") if not is_folder and self._holds_rules(path, status) else None

    def _holds_rules(self, path: str, status: os.stat_result | None) -> bool:
        """Tell whether a change to the path could lift a rule."""
        if _RULE_FILE.search(path) or _is_under(path, claude_settings.MANAGED_FOLDER):
            return True
        for source in (*self._rulebook.files.paths, *self._rulebook.links):
            if os.path.normpath(source).casefold() == path.casefold():
                return True
        return status is not None and any(_leads_to(each, status) for each in self._rulebook.files.paths)

    def _reason(self, verdict: Verdict) -> str:
        rules = verdict.rules
        rule = rules.deciding_rule(verdict.path, verdict.is_folder).text
        if not rules.source:
            return say("private.flag", rule=rule)
        key = "private.hidden" if rules.hides else "private.unchangeable"
        return say(key, rule=rule, source=self._name_of(rules.source))

    def _refusal(self, path: str, reason: str) -> PrivateFileError:
        glob = glob_for(path, self._project.base)
        return PrivateFileError(
            say("private.refused", file=self._name_of(path), reason=reason, glob=glob), reason
        )

    def _name_of(self, path: str) -> str:
        return path.removeprefix(os.path.join(self._project.base, "")).replace(os.sep, "/")


def _is_under(path: str, folder: str) -> bool:
    return path.casefold().startswith(os.path.join(folder, "").casefold())


def _leads_to(path: str, status: os.stat_result) -> bool:
    try:
        return os.path.samestat(os.stat(path), status)
    except (OSError, ValueError):
        return False
