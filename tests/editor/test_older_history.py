"""A history that an earlier release stored, with an edit that it left half made, works whole."""

import pytest

import betools
from tests.editor.test_folders import files_in
from tests.editor.test_state import Stored, database_of_format  # noqa: F401 (a fixture)

KILLED = {"k": b"k\n", "l": b"l\n", "z": b"Z\n", "b/x": b"", "u": b"u\n", "q": b"p\n"}
"""In the middle of renaming `tool` to `tool/main` and `p` to `q`, and editing `z`."""
SETTLED = {"k": b"k\n", "l": b"l\n", "z": b"z\n", "b/x": b"", "u": b"u\n", "p": b"p\n", "tool": b"t\n"}


@pytest.fixture
def stored(database_of_format):  # noqa: F811
    def load(number, files):
        # On Windows an open file could not be replaced by its upgraded copy.
        database_of_format(f"{number}_pending").close()
        return Stored(files)

    return load


def test_a_half_made_edit_of_format_1_is_undone(stored):
    fs = stored(1, {"a": "A\n", "b": "b\n", "new/c": "c"})
    assert "was undone" in betools.trx(fs=fs).warnings[0]
    assert (files_in(fs), fs.exists("/new")) == ({"a": b"a\n", "b": b"b\n"}, False)


def test_a_half_made_edit_of_format_2_is_undone(stored):
    fs = stored(2, KILLED)
    fs.make_folder("/tool", None, None)
    assert "was undone" in betools.trx(fs=fs).warnings[0]
    assert files_in(fs) == SETTLED


def test_a_half_made_edit_of_format_2_is_finished_if_someone_has_built_on_it(stored):
    fs = stored(2, {**KILLED, "z": b"Z\ntheirs\n"})
    assert "was completed" in betools.trx(fs=fs).warnings[0]
    assert (fs["tool/main"], fs["q"], fs["z"]) == (b"t\n", b"p\n", b"Z\ntheirs\n")


def test_the_renames_of_format_2_are_undone_and_redone_by_identity(stored):
    fs = stored(2, KILLED)
    fs.set_mode("/b/x", 0o755)
    betools.trx("redo", fs=fs)
    assert (fs["d/v"], "u" in fs) == (b"U\n", False)
    assert "rename from u\nrename to d/v\n" in betools.trx("diff", fs=fs).diff
    betools.trx("rollback", step=3, fs=fs)
    assert (files_in(fs), fs.exists("/d")) == ({**SETTLED, "a/x": b""}, False)
    assert (fs.mode("/a/x"), fs.mode("/b/x")) == (0o755, 0o644)


def test_a_chip_of_format_2_keeps_its_rename_removal_and_write(stored):
    fs = stored(2, KILLED)
    betools.batch(source="chip://cf204e", fs=fs)
    assert (fs["kept"], fs["w"], "k" in fs, "l" in fs) == (b"k\n", b"w", False, False)
