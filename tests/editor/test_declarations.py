"""A tool is one declaration, and is handed its state."""

import pkgutil
from collections.abc import Iterator

import pytest

import betools
import betools.tools
from betools.calls.declaration import DECLARED, tool
from betools.calls.parameters import shape_of
from betools.catalogue import TOOL_NAMES, tool_named
from betools.replies.rendering import Style
from betools.session.session import Session
from tests.editor.programs import cli


def rows(result: betools.ReadResult, style: Style) -> Iterator[str]:
    yield result.content


def test_each_module_is_a_tool_that_is_described_and_exported():
    modules = [each.name for each in pkgutil.iter_modules(betools.tools.__path__)]
    assert sorted(modules) == sorted(name.replace("-", "_") for name in TOOL_NAMES)
    assert set(modules) <= set(betools.__all__)
    assert [tool_named(name).name for name in TOOL_NAMES] == list(TOOL_NAMES)


def test_a_list_of_strings_is_an_array():
    shape = shape_of(list[str])
    assert (shape.json_type, shape.items[0].json_type) == ("array", "string")


@pytest.mark.parametrize("annotation", [float, bytes, dict[str, str], list[float], str | bool])
def test_a_type_that_cannot_be_offered_is_an_error_at_import(annotation):
    def odd(session: Session, value: annotation) -> betools.ReadResult: ...

    with pytest.raises(TypeError, match="cannot take"):
        tool(rows, example="")(odd)
    assert "odd" not in DECLARED


def test_a_result_without_a_renderer_is_an_error_at_import():
    def odd(session: Session) -> betools.TrxResult: ...

    with pytest.raises(TypeError, match="cannot render"):
        tool(rows, example="")(odd)


class Falsy(betools.MemoryFileSystem):
    def __len__(self):
        return 0


class Unhashable(betools.MemoryFileSystem):
    __hash__ = None

    def __eq__(self, other):
        return True


@pytest.mark.parametrize("kind", [Falsy, Unhashable])
def test_any_file_system_gets_the_write_and_a_history_of_its_own(project, kind):
    first, second = kind(), kind()
    betools.write("f", "x", fs=first)
    assert (first["f"], list(project.iterdir()), betools.trx(fs=second).snapshots) == (b"x", [], [])


@pytest.mark.parametrize("value", ["--output=dist", "--help", "-h", "--lang=zh", "--version", "--"])
def test_the_command_line_never_reads_a_value_as_a_flag(project, value):
    cli("write", "f", "-c", value)
    assert (project / "f").read_text() == value
