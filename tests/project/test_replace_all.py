import random
import re
from contextlib import suppress

import pytest

import betools
from betools import Edit
from betools.search import replacing

PROJECT = {
    ".gitignore": "build/\n",
    "build/out.py": "load()\n",
    "src/a.py": "def load():\r\n    pass\r\n",
    "src/b.py": "x = load() + load()\nreload()",
}


def contents(fs):
    return {name: fs.read(fs.resolve(name)).decode() for name in PROJECT}


def test_a_rename_is_one_call_and_one_undo(make_fs):
    fs = make_fs(PROJECT)
    preview = betools.replace_all("load", "fetch", ".", word=True, preview=True, fs=fs)
    assert (preview.replaced, preview.event_id, contents(fs)) == (3, None, PROJECT)
    result = betools.replace_all("load", "fetch", ".", word=True, count=3, fs=fs)
    assert [(each.file, each.affected) for each in result.results] == [("src/a.py", "1"), ("src/b.py", "1")]
    changed = {"src/a.py": "def fetch():\r\n    pass\r\n", "src/b.py": "x = fetch() + fetch()\nreload()"}
    assert contents(fs) == PROJECT | changed
    betools.trx("rollback", fs=fs)
    assert contents(fs) == PROJECT


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"count": 2}, "mismatch", "4 matches, not 2:\nsrc/a.py: 1\nsrc/b.py: 3"),
        ({"count": -1}, "invalid", "less than 0"),
        ({"old": "absent"}, "not_found", "does not occur"),
        ({"path": "*.rs"}, "not_found", "does not occur"),
        ({"old": ""}, "invalid", "empty"),
        ({"path": ""}, "invalid", "path is missing"),
        ({"path": "src/a.py:1-9"}, "out_of_range", "2 lines"),
        ({"content": "\0"}, "invalid", "NUL"),
    ],
)
def test_a_refusal_changes_nothing(arguments, code, words):
    fs = betools.MemoryFileSystem(PROJECT)
    with pytest.raises(betools.EditError) as refused:
        betools.replace_all(**{"old": "load", "content": "fetch", "path": ".", **arguments}, fs=fs)
    assert (refused.value.code, contents(fs)) == (code, PROJECT)
    assert words in refused.value.message


@pytest.mark.parametrize("many", [0, 5000])
def test_the_result_is_exactly_what_python_makes(monkeypatch, many):
    monkeypatch.setattr(replacing, "_MANY", many)
    rng = random.Random(many)
    patterns = ["a", "ab", r"\n", r"a\n", r"\na", r"\n\n", "a+", "^a", "b$", r"^a\n", r"a\nb", "^.+$"]
    for _ in range(700):
        text = "".join(rng.choices("aab\n\n", k=rng.randint(1, 12)))
        old, content = rng.choice(patterns), rng.choice(["", "", "x", "\n", "x\n", "\nx"])
        bom = rng.choice(["", "\ufeff"])
        newline = rng.choice(["\n", "\r\n"]) if "\n" in text else "\n"
        before = (bom + text.replace("\n", newline)).encode()
        fs = betools.MemoryFileSystem({"f.txt": before})
        expected = bom + re.sub(old, content, text, flags=re.M).replace("\n", newline)
        with suppress(betools.NotFoundError):
            betools.replace_all(old, content, "f.txt", regex=True, fs=fs)
            assert fs["f.txt"].decode() == expected, (before, old, content)
            betools.trx("rollback", fs=fs)
        assert fs["f.txt"] == before


@pytest.mark.parametrize(("limit", "content"), [("REPLACEMENTS", "y"), ("FILE_BYTES", "yy")])
def test_the_work_of_one_call_is_limited_and_the_advice_works(monkeypatch, limit, content):
    monkeypatch.setattr(replacing, limit, 3)
    fs = betools.MemoryFileSystem({"a": "x\nx\n", "b": "x\nx\n"})
    with pytest.raises(betools.TooLargeError, match="or a range"):
        betools.replace_all("x", content, ".", fs=fs)
    assert betools.replace_all("x", content, "a:2", fs=fs).replaced == 1


def test_the_habits_of_other_tools_get_advice_that_works():
    fs = betools.MemoryFileSystem({"a": "f(x)\n"})
    assert "set regex" in betools.find(r"f\((.)\)", fs=fs).warnings[0]
    with pytest.raises(betools.NotFoundError) as refused:
        betools.replace_all(r"f\((.)\)", "g($1)", "a", fs=fs)
    assert "set regex" in refused.value.message
    with pytest.raises(betools.SuspectError, match=r"write \\g<1>") as doubted:
        betools.replace_all(r"f\((.)\)", "g($1)", "a", regex=True, fs=fs)
    betools.replace_all(r"f\((.)\)", f"chip://{doubted.value.chip}", "a", regex=True, fs=fs)
    assert fs["a"] == b"g($1)\n"
    betools.trx("rollback", fs=fs)
    assert betools.replace_all(r"f\(.\)", "$1", "a", regex=True, preview=True, fs=fs).replaced == 1
    assert not betools.replace_all(r"f\((.)\)", r"g(\g<1>)", "a", regex=True, fs=fs).warnings
    assert fs["a"] == b"g(x)\n"


def test_a_view_from_before_still_serves_the_lines_that_stayed():
    fs = betools.MemoryFileSystem({"a.py": "a = 1\nb = 2\nc = 3\n"})
    view = betools.read("a.py", fs=fs).viewed_code_id
    betools.replace_all("a = 1", "a = (\n    1\n)", ".", fs=fs)
    betools.edit("a.py", view, [("3", "c = 4")], fs=fs)
    betools.replace_all("=", "+=", "a.py:2", viewed_code_id=view, fs=fs)
    assert fs["a.py"] == b"a = (\n    1\n)\nb += 2\nc = 4\n"


def test_each_changed_file_is_checked_and_a_broken_one_is_never_left_out(put, run):
    put({f"{number:03}.py": "x = f(1)\n" for number in range(300)} | {"z.py": "x = f(\n    1)\n"})
    result = betools.replace_all(r"f\($", "f", ".", regex=True, preview=True)
    assert [each.file for each in result.results if each.balance] == ["z.py"]
    call = (
        '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"be-replace-all","arguments":%s}}\n'
    )
    reply = run(stdin=call % r'{"old":"f\\((1\\))?","content":"g(1)","regex":true,"path":"."}').stdout
    assert len(reply) < 7000
    assert re.search(r"replaced=301 files=301.*z\.py.*balance: .*more", reply)


def test_a_read_only_file_stops_it_all_and_is_named(put, project):
    put({"a.py": "x\n", "b.py": "x\n", "c.py": "x\n", "d.py": "other\n"})
    for name in ("b.py", "c.py", "d.py"):
        (project / name).chmod(0o444)
    with pytest.raises(betools.PermissionDeniedError, match=r"b\.py, c\.py($|\n)"):
        betools.replace_all("x", "y", ".", preview=True)
    assert betools.replace_all("x", "y", "a.py").replaced == 1


def test_a_file_in_another_encoding_is_named_and_the_advice_works():
    files = {"a.txt": "名 a\n", "gbk.txt": "名\n".encode("gbk"), "wide.txt": "名\n".encode("utf-16")}
    fs = betools.MemoryFileSystem(files)
    [warning] = betools.replace_all("名", "字", ".", fs=fs).warnings
    for name, encoding in (("gbk.txt", "gbk"), ("wide.txt", "utf-16")):
        assert name in warning
        betools.replace_all("名", "字", name, encoding=encoding, fs=fs)
        assert fs[name].decode(encoding) == "字\n"


def test_half_of_a_character_is_never_replaced():
    fs = betools.MemoryFileSystem({"a.txt": "表 \\\n".encode("shift_jis"), "b.txt": "调用\\\n".encode("gbk")})
    for path in (".", "b.txt"):
        with pytest.raises(betools.EncodingError, match="may split a character"):
            betools.replace_all("\\", "/", path, fs=fs)
    betools.replace_all("\\", "/", "a.txt", encoding="shift_jis", fs=fs)
    betools.replace_all("\\", "/", "b.txt", encoding="gbk", fs=fs)
    assert (fs["a.txt"].decode("shift_jis"), fs["b.txt"].decode("gbk")) == ("表 /\n", "调用/\n")


def test_a_word_is_not_cut_at_a_letter_that_does_not_decode():
    fs = betools.MemoryFileSystem({"a.txt": "café caf\n".encode("cp1252")})
    with pytest.raises(betools.EncodingError, match="line 1"):
        betools.replace_all("caf", "bar", ".", word=True, fs=fs)
    betools.replace_all("caf", "bar", "a.txt", word=True, encoding="cp1252", fs=fs)
    assert fs["a.txt"].decode("cp1252") == "café bar\n"


def test_in_a_batch_it_shares_lines_and_files_with_other_edits():
    fs = betools.MemoryFileSystem({"a.py": "left(right)\nend\n", "b.py": "left\n", "c.py": "left\n"})
    edits = [
        Edit("replace-all", ".", "right", "left", word=True, count=3),
        Edit("replace-all", "*.py", "left", "RIGHT", ignore_case=True),
        Edit("delete", "a.py:2"),
        Edit("rename", "b.py", to="d.py"),
        Edit("remove", "c.py"),
    ]
    betools.batch(edits, fs=fs)
    assert (fs["a.py"], fs["d.py"], "c.py" in fs) == (b"right(left)\n", b"right\n", False)


def test_a_failed_batch_keeps_its_replace_all():
    fs = betools.MemoryFileSystem({"a.py": "x\ny", "b.py": "z\n"})
    with pytest.raises(betools.NotFoundError) as refused:
        betools.batch([Edit("replace-all", ".", "w\n", "y"), Edit("replace-all", ".", "v", "absent")], fs=fs)
    assert [each.edit for each in refused.value.failures] == [2]
    betools.batch([Edit("replace-all", ".", "v", "z")], source=refused.value.chip, fs=fs)
    assert (fs["a.py"], fs["b.py"]) == (b"x\nw\n", b"v\n")
