"""The few settings of git that decide which files a walk sees. No setting can make this run a program."""

import io
import os
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from betools.fs.base import FileSystem
from betools.fs.repositories import Checkout, join, read_git_file
from betools.search.wildcards import Wildcards

if TYPE_CHECKING:
    from dulwich.config import ConfigFile

_MAY_MATTER = re.compile(rb"(?i)include|excludesfile|ignorecase|precomposeunicode|extensions")
"""Most config files hold none of these words, and so need no parser."""


class GitSettings(NamedTuple):
    excludes_file: str
    ignore_case: bool
    composes_accents: bool
    """Whether the index spells an accent as one character where the disk may have two, as on macOS."""
    hash_bytes: int


def settings_of(fs: FileSystem, checkout: Checkout) -> GitSettings:
    config = _Config(fs, checkout)
    for path in _personal_files():
        config.load(path)
    config.load(join(checkout.common_folder, "config"))
    if _is_true(config.values.get("extensions.worktreeconfig")):
        config.load(join(checkout.git_folder, "config.worktree"))
    values = config.values | dict(_from_environment())
    excludes_file = values.get("core.excludesfile", os.path.join(_xdg_folder(), "ignore"))
    return GitSettings(
        excludes_file=os.path.join(checkout.top, os.path.expanduser(excludes_file)),
        ignore_case=_is_true(values.get("core.ignorecase")),
        composes_accents=_is_true(values.get("core.precomposeunicode")),
        hash_bytes=32 if values.get("extensions.objectformat") == "sha256" else 20,
    )


class _Config:
    """The values of the config files loaded so far, by `section.name`. A later file wins."""

    def __init__(self, fs: FileSystem, checkout: Checkout) -> None:
        self._fs, self._checkout = fs, checkout
        self.values: dict[str, str] = {}

    def load(self, path: str) -> None:
        if not _MAY_MATTER.search(read_git_file(self._fs, path)):
            return
        folder = os.path.dirname(path)
        conditions: dict[str, Callable[[str], bool]] = {
            "gitdir:": lambda glob: self._is_in_folder(glob, folder, ignore_case=False),
            "gitdir/i:": lambda glob: self._is_in_folder(glob, folder, ignore_case=True),
            "onbranch:": self._is_on_branch,
            "hasconfig:remote.*.url:": self._has_remote,
        }
        parsed = self._parse(path, conditions)
        for section in parsed.sections():
            for name, value in parsed.items(section):
                self.values[_text(b".".join([*section, name])).lower()] = _text(value)

    def _parse(self, path: str, conditions: dict[str, Callable[[str], bool]]) -> "ConfigFile":
        from dulwich.config import ConfigFile

        def open_file(name: str | os.PathLike[str]) -> io.BytesIO:
            return io.BytesIO(read_git_file(self._fs, os.path.normpath(name).replace(os.sep, "/")))

        try:
            return ConfigFile.from_file(
                open_file(path),
                config_dir=os.path.dirname(path),
                file_opener=open_file,
                condition_matchers=conditions,
            )
        except ValueError:
            # Git would refuse to work at all. A search is still of use without this file.
            return ConfigFile()

    def _is_in_folder(self, glob: str, config_folder: str, *, ignore_case: bool) -> bool:
        if glob.startswith("~/"):
            glob = os.path.realpath(os.path.expanduser("~")) + glob[1:]
        elif glob.startswith("./"):
            glob = os.path.realpath(config_folder) + glob[1:]
        elif not os.path.isabs(glob):
            glob = "**/" + glob
        git_folder = self._checkout.git_folder.replace(os.sep, "/")
        return _matches(glob.replace(os.sep, "/"), git_folder, ignore_case=ignore_case)

    def _is_on_branch(self, glob: str) -> bool:
        head = _text(read_git_file(self._fs, join(self._checkout.git_folder, "HEAD"))).strip()
        branch = head.removeprefix("ref: refs/heads/")
        return branch != head and _matches(glob, branch)

    def _has_remote(self, glob: str) -> bool:
        own = self._parse(join(self._checkout.common_folder, "config"), {})
        remotes = (section for section in own.sections() if section[0].lower() == b"remote")
        urls = (value for remote in remotes for name, value in own.items(remote) if name.lower() == b"url")
        return any(_matches(glob, _text(url)) for url in urls)


def _matches(glob: str, text: str, *, ignore_case: bool = False) -> bool:
    """Tell whether a condition's glob matches the whole text. One that ends in a slash is a prefix."""
    line = "/" + glob.lstrip("/") + ("**" if glob.endswith("/") else "")
    wildcards = Wildcards([os.fsencode(line)], by_bytes=True, ignore_case=ignore_case)
    return bool(wildcards.verdict(text.lstrip("/"), is_folder=False))


def _personal_files() -> Iterator[str]:
    """Yield the config files of the system and of the user, the weakest first."""
    if not _is_true(os.environ.get("GIT_CONFIG_NOSYSTEM")):
        yield os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig")
    if "GIT_CONFIG_GLOBAL" in os.environ:
        yield os.environ["GIT_CONFIG_GLOBAL"]
    else:
        yield os.path.join(_xdg_folder(), "config")
        yield os.path.expanduser("~/.gitconfig")


def _from_environment() -> Iterator[tuple[str, str]]:
    count = os.environ.get("GIT_CONFIG_COUNT", "")
    for number in range(min(int(count), len(os.environ)) if count.isdecimal() else 0):
        key = os.environ.get(f"GIT_CONFIG_KEY_{number}", "")
        yield key.lower(), os.environ.get(f"GIT_CONFIG_VALUE_{number}", "")


def _xdg_folder() -> str:
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")


def _is_true(value: str | None) -> bool:
    return (value or "").lower() in ("true", "yes", "on", "1")


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")
