"""Only the start of a file is parsed to name the definitions there, which must not change the names."""

import pytest

from betools.structure.readers import code, markdown
from betools.structure.syntax import Syntax
from tests.structure.samples import SAMPLES

IN_A_STRING = b'def f():\n    g()\n    return """\n\none\n\ntwo\n\nthree\n"""\n\ndef g(): pass\n'


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.file)
def test_the_names_are_those_that_the_whole_tree_gives(sample):
    data = "\n".join([sample.source] * 3).encode()
    whole = Syntax(sample.file, data)
    whole.prepare()
    for line in range(1, sample.source.count("\n") + 3):
        assert Syntax(sample.file, data).names_around([line]) == whole.names_around([line])


def test_text_in_a_string_is_not_taken_for_the_next_statement():
    assert Syntax("a.py", IN_A_STRING).names_around([2, 5]) == ["f", "f"]


def test_the_rest_of_a_long_file_is_not_parsed(monkeypatch):
    sizes, parse = [], code.parse
    monkeypatch.setattr(code, "parse", lambda *words: sizes.append(len(words[1])) or parse(*words))
    assert Syntax("a.py", b"def f():\n    pass\n\n" * 1000).names_around([2]) == ["f"]
    assert 0 < sum(sizes) < 100


def test_nor_is_the_rest_of_a_long_python_class(monkeypatch):
    sizes, parse = [], code.parse
    monkeypatch.setattr(code, "parse", lambda *words: sizes.append(len(words[1])) or parse(*words))
    data = b"class A:\n" + b"    def f():\n        pass\n\n    # Next.\n\n" * 1000
    assert Syntax("a.py", data).names_around([3, 5]) == ["A.f", "A"]
    assert 0 < sum(sizes) < 200


def test_nor_is_the_rest_of_a_long_document(monkeypatch):
    sizes, parse = [], markdown.parse
    monkeypatch.setattr(markdown, "parse", lambda *words: sizes.append(len(words[1])) or parse(*words))
    data = b"---\n# a\nb: 1\n\n# c\nd: 2\n---\n\n" + b"# Top\n\ntext\n\n```\n\n# No\n```\n\n" * 10_000
    assert Syntax("a.md", data).names_around([3, 11, 9015]) == ["", "Top", "Top"]
    assert 0 < sum(sizes) < 30_000
