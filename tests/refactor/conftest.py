import subprocess
import sys
from textwrap import dedent

import pytest

import betools


class Workspace:
    """A project on disk. Texts are dedented, and lose their first newline."""

    def __init__(self, folder):
        self.folder = folder

    def put(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(self._bytes(text))

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    def check(self, file, changes, left=(), **arguments):
        """Refactor, and compare every file. In `changes`, None stands for a file that is gone."""
        before = self.files()
        result = betools.refactor(file, **arguments)
        expected = before | {
            name: text if text is None else self._bytes(text) for name, text in changes.items()
        }
        after = self.files()
        assert after.keys() == {name for name, text in expected.items() if text is not None}
        for name, data in after.items():
            assert data.decode(errors="replace") == expected[name].decode(errors="replace"), name
            assert data == expected[name]
        assert [f"{each.file}:{each.line}" for each in result.left] == list(left)
        return result

    def refused(self, error, file, **arguments):
        """Give the message of a call that must fail and change nothing."""
        before = self.files()
        with pytest.raises(error) as caught:
            betools.refactor(file, **arguments)
        assert self.files() == before
        return caught.value.message

    def python(self, *words):
        done = subprocess.run([sys.executable, "-B", *words], capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @staticmethod
    def _bytes(text):
        return text if isinstance(text, bytes) else dedent(text).removeprefix("\n").encode()


@pytest.fixture
def w(project):
    return Workspace(project)
