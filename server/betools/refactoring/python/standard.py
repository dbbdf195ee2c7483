"""What Python's standard library has, as far as the modules that this program loads can tell."""

import argparse
import builtins
import collections.abc
import datetime
import enum
import logging
import pathlib
import typing

from betools.refactoring.records import BUILT_IN

_COMMON_TYPES = (int, float, pathlib.Path, datetime.timedelta, logging.Logger, argparse.ArgumentParser)
_PLAIN_MODULES = {
    BUILT_IN.module: builtins,
    "collections": collections,
    "collections.abc": collections.abc,
    "enum": enum,
    "typing": typing,
    "typing_extensions": typing,
}
"""Their classes call no method that they do not define themselves."""


def is_common_member(name: str) -> bool:
    return any(hasattr(each, name) for each in _COMMON_TYPES)


def class_has(dotted_name: str, member: str) -> bool | None:
    """Tell whether a class such as `collections.abc.Set` has a member. None if the class is not known."""
    found = _class_named(dotted_name)
    # `hasattr` would also see the members of a metaclass, such as `register`.
    return None if found is None else any(member in vars(each) for each in getattr(found, "__mro__", ()))


def class_requires(dotted_name: str, member: str) -> bool:
    """Tell whether such a class has an abstract method of this name."""
    return member in getattr(_class_named(dotted_name), "__abstractmethods__", ())


def _class_named(dotted_name: str) -> object:
    module, _, name = dotted_name.rpartition(".")
    found = getattr(_PLAIN_MODULES[module], name, None) if module in _PLAIN_MODULES else None
    return typing.get_origin(found) or found
