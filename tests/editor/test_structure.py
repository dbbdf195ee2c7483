import pytest

import betools
from betools import Edit, Target

PYTHON = """class A:
    @cached
    def f(self):
        return 1


class B:
    def f(self):
        return (2,
                3)
"""
HTML = "<ul>\n  <li\n    title='a > b'>x</li>\n</ul>\n<p>y</p><br>\n"


def test_the_structure_tools_answer_with_lines(fs):
    fs["m.py"], fs["p.html"] = PYTHON.replace("\n", "\r\n").encode("utf-8-sig"), HTML
    function, tag = betools.func_range("m.py", 4, fs=fs), betools.tag_range("p.html:3", fs=fs)
    assert (function.start, function.end, tag.start, tag.end, tag.tag) == (2, 4, 2, 3, "li")
    assert [each.name for each in betools.outline("m.py", fs=fs).symbols] == ["A", "A.f", "B", "B.f"]
    assert [each.name for each in betools.outline("m.py:8", fs=fs).symbols] == ["B", "B.f"]
    balance = betools.balance("m.py", verbose=True, fs=fs)
    assert (balance.balanced, balance.matched[-1].open_line, balance.matched[-1].close_line) == (True, 9, 10)


@pytest.mark.parametrize(
    ("line", "code"), [(None, "invalid"), (-1, "out_of_range"), (11, "out_of_range"), (5, "not_found")]
)
def test_a_line_that_is_in_nothing_is_refused(fs, line, code):
    fs["m.py"] = PYTHON
    for call in (betools.func_range, betools.tag_range):
        with pytest.raises(betools.EditError) as refusal:
            call("m.py", line, fs=fs)
        assert refusal.value.code == code


@pytest.mark.parametrize(
    ("name", "target", "lines"),
    [("m.py", "function:A.f", (2, 4)), ("m.py", "marker:return (", (9, 9)), ("p.html", "tag:li", (2, 3))],
)
def test_what_a_target_reads_is_what_it_replaces(fs, name, target, lines):
    fs["m.py"], fs["p.html"] = PYTHON, HTML
    before, read = fs[name].splitlines(), betools.read(name, target=target, fs=fs)
    assert (read.start, read.end) == lines
    assert betools.insert(name, "X", target=target, preview=True, fs=fs).after == read.end
    betools.replace(name, "@cached", target=target, fs=fs)
    assert fs[name].splitlines() == [*before[: read.start - 1], b"@cached", *before[read.end :]]


def test_a_target_that_matches_twice_is_read_with_a_warning_but_not_edited(fs):
    fs["m.py"] = PYTHON
    assert "B.f" in betools.read("m.py", target=Target("function", "f"), fs=fs).warnings[0]
    with pytest.raises(betools.AmbiguousError) as refusal:
        betools.delete("m.py", target=Target("function", "f"), fs=fs)
    assert "A.f (2-4)" in refusal.value.message
    assert "B.f (8-10)" in refusal.value.message


def test_a_target_that_shares_its_line_does_not_take_its_neighbour_along(fs):
    fs["p.html"] = HTML
    with pytest.raises(betools.AmbiguousError):
        betools.delete("p.html", target=Target("tag", "p"), fs=fs)


def test_with_a_view_a_target_that_has_changed_is_stale(fs):
    fs["m.py"] = PYTHON
    view = betools.outline("m.py", fs=fs).viewed_code_id
    fs["m.py"] = PYTHON.replace("return 1", "return 100")
    with pytest.raises(betools.StaleError):
        betools.delete("m.py", target=Target("function", "A.f"), viewed_code_id=view, fs=fs)
    betools.batch(
        [Edit("move", "m.py", target=Target("function", "B.f"), to="n.py:ALL", viewed_code_id=view)], fs=fs
    )
    assert fs["n.py"].decode() == PYTHON.partition("class B:\n")[2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_balance_names_only_what_this_edit_broke(fs, encoding):
    fs["m.js"] = "// 注释\nfunction f() {\n  g(1);\n}\nlet a = 1;\n".encode(encoding)
    assert "line 3" in betools.replace("m.js:3", "  g(1;", encoding=encoding, fs=fs).balance
    assert betools.replace("m.js:5", "let a = 2;", encoding=encoding, fs=fs).balance == ""
    assert betools.replace("m.js:3", "  g(1);", encoding=encoding, fs=fs).balance == ""


def test_a_preview_does_not_disturb_the_kept_syntax(fs):
    fs["m.py"] = PYTHON
    betools.delete("m.py:1-6", preview=True, fs=fs)
    assert betools.func_range("m.py", 9, fs=fs).start == 8


def test_an_edit_of_deeply_nested_code_goes_through(fs):
    fs["m.js"] = "a = 1;\nb = " + "[" * 50_000 + "]" * 50_000 + ";\n"
    betools.replace("m.js:1", "a = 2;", fs=fs)
    assert fs["m.js"].startswith(b"a = 2;\n")
