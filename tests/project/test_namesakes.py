import pytest

import betools
from betools import Edit, MemoryFileSystem, NotFoundError
from tests.editor.programs import converse, tool_call


def test_a_missing_file_is_sought_under_its_name_and_the_likeliest_comes_first():
    names = ["a/cart.py", "src/shop/cart.py", "build/cart.py"]
    fs = MemoryFileSystem({".gitignore": "build/\n", **dict.fromkeys(names, "x\n")})
    with pytest.raises(NotFoundError, match=r"is at: src/shop/cart\.py, a/cart\.py$"):
        betools.read("shop/cart.py", fs=fs)
    with pytest.raises(NotFoundError, match="Check the path"):
        betools.read("pay.py", fs=fs)
    fs["src/pay.py"] = "x\n"
    with pytest.raises(NotFoundError, match=r"src/pay\.py"):
        betools.delete("pay.py:1", fs=fs)


def test_many_misses_walk_the_project_once():
    class Counting(MemoryFileSystem):
        walks = 0

        def list_folder(self, path):
            self.walks += path.endswith("src")
            return super().list_folder(path)

    fs = Counting({f"src/{number}.py": "x\n" for number in range(50)})
    with pytest.raises(NotFoundError, match=r"src/49\.py"):
        betools.batch([Edit("delete", f"{number}.py:1") for number in range(50)], fs=fs)
    assert fs.walks == 1


def test_a_private_file_is_not_named_shown_or_outlined(project):
    for folder in ("open", "vault"):
        (project / folder).mkdir()
        (project / folder / "a.py").write_text("def load(): pass\n")
    (project / ".aiignore").write_text("vault/\n")
    calls = [("be-read", "a.py"), ("be-read", "."), ("be-read", "::load"), ("be-outline", ".")]
    for reply in converse([tool_call(1, tool, file=file) for tool, file in calls]):
        assert "open/" in str(reply)
        assert "vault" not in str(reply)
