"""Lets a walk follow the ignore rules of a checkpoint, after they have been changed or removed."""

from collections.abc import Mapping
from typing import Any, cast

from betools.fs.base import FileSystem, Kind
from betools.fs.repositories import join

RULE_FILE = ".gitignore"


def with_old_rules(fs: FileSystem, rules: Mapping[str, bytes]) -> FileSystem:
    """Give the file system as it would be if these ignore files, by path, had their old content."""
    return cast(FileSystem, _Overlay(fs, rules))


class _Overlay:
    def __init__(self, fs: FileSystem, rules: Mapping[str, bytes]) -> None:
        self._fs, self._rules = fs, rules

    def __getattr__(self, name: str) -> Any:
        return getattr(self._fs, name)

    def read(self, path: str) -> bytes:
        return self._rules[path] if path in self._rules else self._fs.read(path)

    def list_folder(self, path: str) -> dict[str, Kind]:
        entries = self._fs.list_folder(path)
        return {**entries, RULE_FILE: "file"} if join(path, RULE_FILE) in self._rules else entries
