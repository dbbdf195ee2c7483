import random
import re
import shutil
import subprocess
import sys
import unicodedata
from contextlib import suppress
from itertools import product

import pytest

import betools
from betools.search import time_limit
from betools.search.counting import counter_for
from betools.search.pattern import Pattern
from betools.search.regex_syntax import pieces_of


def replaced(data, old, content, encoding=None, **flags):
    fs = betools.MemoryFileSystem({"f": data})
    with suppress(betools.NotFoundError):
        betools.replace_all(old, content, "f", encoding=encoding, fs=fs, **flags)
    return fs["f"]


@pytest.mark.parametrize(
    ("text", "old", "expected"),
    [
        (
            "load $load load$ _load load_ load2 reload a.load(",
            "load",
            "X $load load$ _load load_ load2 reload a.X(",
        ),
        ("调用load函数 loadを éload loadé", "load", "调用X函数 Xを éload loadé"),
        ("数据 数据库 数据_1 (数据)", "数据", "X 数据库 数据_1 (X)"),
        ("$el $el2 a$el", "$el", "X $el2 a$el"),
        ("load(x) reload(x)", "load(", "Xx) reload(x)"),
        ("aa.a.a", "a.a", "aa.X"),
    ],
)
def test_words(text, old, expected):
    assert replaced(text.encode(), old, "X", word=True).decode() == expected


@pytest.mark.parametrize(
    ("text", "old", "content", "expected"),
    [
        ("f(1)\r\nf(2)\r\n", r"f\((\d)\)$", r"g(\1,\n0)", "g(1,\r\n0)\r\ng(2,\r\n0)\r\n"),
        ("a \r\n\r\nb\t\n", r"\s+$", "", "a\r\n\r\nb\n"),
        ("a\r\nb\n", ".*", r"<\0>", "<a>\r\n<b>\n"),
        ("\ufeffa\n\nb\n", "^", "# ", "\ufeff# a\n# \n# b\n"),
        ("a\nb", "$", ";", "a;\nb;"),
        ("a,\nb\n", "[^,]+", "x", "x,\nx\n"),
        ("a\n\nb\n", r"\s*[^\n]*b", "x", "a\n\nx\n"),
        ("x\r\ndebug\r\ny\r\n", r"^debug\n", "", "x\r\ny\r\n"),
        ("/*a\nb*/c", r"/\*[\s\S]*?\*/", "", "c"),
        ("/*a\nb*/c", r"(?s)/\*.*?\*/", "", "c"),
        ("def café(名):", r"def (\w+)\(([\w,]+)", r"\2 \1", "名 café):"),
        ("ab", "(?P<first>a)(x)?", r"\g<first>\g<1>0\2\\\d中", "aa0\\\\d中b"),
        ("中文", "x*", "-", "-中-文-"),
        ("\\n", r"\\n", "x", "x"),
    ],
)
def test_regular_expressions(text, old, content, expected):
    assert replaced(text.encode(), old, content, regex=True).decode() == expected


ATOMS = r"""
a é É 中 _ . \. \w \W \d \D \s \S \u00e9 [aé] [^a] [^\x00-\x7f] [\w-] [-\w] [\W_]
[^\W\d] [^\w.] [\s\d] [^\S] [\S_] [\D] (?i:é) (?i:[a-z]) (?-i:a)
"""
CHARACTERS = [*"aaAb_-.,1٣éÉß中—😀  \xa0\u3000\t", "\udce9", "\udcff", "\udc80"]


def random_expression(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 3)):
        atom = rng.choice(ATOMS.split())
        if depth == 0 and rng.random() < 0.25:
            atom = f"({random_expression(rng, 1)}|{random_expression(rng, 1)})"
        # The first is never optional, since tools differ over empty matches.
        repeats = ["", "", "+", "+?", "{1,2}", *(["*", "?"] if parts else [])]
        parts.append(rng.choice(["", "", "", "", r"\b", r"\B"]) + atom + rng.choice(repeats))
    return rng.choice(["", "", "", "^"]) + "".join(parts) + rng.choice(["", "", r"\b", "$"])


@pytest.mark.parametrize("characters", [CHARACTERS[:9], CHARACTERS[:-3], CHARACTERS], ids=len)
def test_an_expression_means_what_it_does_to_python(characters):
    rng = random.Random(len(characters))
    found = 0
    for _ in range(150):
        expression, ignore_case = random_expression(rng), rng.random() < 0.2
        pattern = Pattern(expression, regex=True, ignore_case=ignore_case)
        judge = re.compile(expression, re.IGNORECASE if ignore_case else 0)
        for _ in range(3):
            data = "".join(rng.choices([*characters, "\n"], k=60)).encode(errors="surrogateescape")
            lines = data.decode(errors="surrogateescape").split("\n")
            expected = [(each[0], *each.groups("")) for line in lines for each in judge.finditer(line)]
            ours = [
                tuple(data[start:end].decode(errors="surrogateescape") for start, end in match)
                for match in pattern.matches(data)
            ]
            assert ours == expected, (expression, data)
            matching = [number for number, line in enumerate(lines) if judge.search(line)]
            assert pattern.lines(data, 2) == (matching[:2], len(matching)), (expression, data)
            assert pattern.occurs_in(data) == bool(expected)
            assert not (expected and pattern.clue.rules_out(data)), (expression, data)
            found += bool(expected)
    assert found > 100


@pytest.mark.parametrize("name", "wds")
def test_a_class_and_its_opposite_mean_the_same_in_a_set(name):
    characters = (chr(code) for code in range(0x11000) if unicodedata.category(chr(code)) not in ("Cn", "Cs"))
    data = "".join(characters).replace("\n", "").encode()
    opposite = name.upper()
    for forms in ([f"\\{name}", f"[\\{name}]", f"[^\\{opposite}]"], [f"\\{opposite}", f"[\\{opposite}]"]):
        first, *others = (Pattern(f"{form}+", regex=True).matches(data) for form in forms)
        assert first
        assert all(each == first for each in others)


@pytest.mark.parametrize(
    ("data", "old", "expected"),
    [
        (b"a.b-c@ ^`", r"[\w-.]+@", b"X ^`"),
        (b"a-b^`", r"[\w-_]+", b"X^`"),
        ("cafe\u0301 cafe".encode(), r"\bcafe\b", "cafe\u0301 X".encode()),
        ("é a.b aXb".encode(), r"\b\Qa.b\E", "é X aXb".encode()),
        ("é ab AB aB".encode(), r"\ba(?i)b\b", "é X AB X".encode()),
        ("é a\nb".encode(), r"(?s)\b(?P<名>a).b", "é X".encode()),
        (b"x = 1  # caf\xe9 later\xe9\n", "  # .*", b"x = 1X\n"),
    ],
)
def test_classes_boundaries_and_stray_bytes(data, old, expected):
    assert replaced(data, old, "X", regex=True) == expected


def test_an_expression_with_too_many_letters_for_a_boundary_gets_advice_that_works():
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 70)))
    with pytest.raises(betools.InvalidError, match="set word"):
        replaced(text.encode(), rf"\b{text}\b", "X", regex=True)
    assert replaced(text.encode(), text, "X", regex=True, word=True) == b"X"


def test_a_word_may_be_any_of_the_alternatives():
    assert (
        replaced(b"loader load loads", "(load|loader)", r"<\1>", regex=True, word=True)
        == b"<loader> <load> loads"
    )


def test_literal_text_has_no_special_characters():
    assert replaced(b"a.b\r\n$c axb\n$c", "A.b\n$c", "\\1\n&", ignore_case=True) == b"\\1\r\n& axb\n$c"


def test_bytes_that_do_not_decode_stay():
    assert replaced(b"\xe9 a \xff a\r\n", "a", "b") == b"\xe9 b \xff b\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk", "shift_jis"])
def test_any_encoding_gives_what_python_does(encoding):
    rng = random.Random(encoding)
    for _ in range(100):
        text = "".join(rng.choices(["a", "\\", "表", "上", "\n", " "], k=rng.randint(1, 30)))
        old, newline = rng.choice(["a", "\\", "表", "a\n", "\n上"]), rng.choice(["\n", "\r\n"])
        data = text.replace("\n", newline).encode(encoding)
        expected = text.replace(old, "文").replace("\n", newline).encode(encoding)
        assert replaced(data, old, "文", encoding) == expected


def test_an_encoding_with_shift_states_is_refused_rather_than_garbled():
    with pytest.raises(betools.EncodingError):
        replaced("日本語".encode("iso2022_jp"), "本", "x", "iso2022_jp")


@pytest.mark.parametrize(
    ("old", "content"), [("(", ""), (r"[\w", ""), ("a(?=b)", ""), (r"(a)\1", ""), ("(a)", r"\2")]
)
def test_a_bad_expression_is_invalid(old, content):
    with pytest.raises(betools.InvalidError):
        replaced(b"a", old, content, regex=True)


@pytest.mark.parametrize("old", ["a", "A.a", "$a", "a(", "é", "a a"])
@pytest.mark.parametrize("letters", ["aA$_.( \n", "aAéÉ中.( \n"])
def test_the_quick_count_of_literal_text_agrees_with_the_matches(old, letters):
    text = "".join(random.Random(old).choices(letters, k=5000)).encode()
    for word, ignore_case in product([False, True], repeat=2):
        pattern = Pattern(old, word=word, ignore_case=ignore_case)
        lines = sorted({text.count(b"\n", 0, match[0][0]) for match in pattern.matches(text)})
        assert pattern.lines(text, 3) == (lines[:3], len(lines))


def counter(expression, ignore_case=False):
    pieces = pieces_of(expression, ignore_case=ignore_case)
    return counter_for(pieces, word=False, ignore_case=ignore_case)


def test_the_quick_count_of_an_expression_agrees_with_python():
    rng, counted = random.Random(0), 0
    atoms = [*"aB.", r"\(", r"\w", r"\W", r"\d", r"\s", r"\S", "[^a]", "[A-b]", r"[\]^-]", r"\x41"]
    for _ in range(400):
        parts = [rng.choice(atoms) + rng.choice(["", "+", "*"]) for _ in range(rng.randint(1, 3))]
        expression, ignore_case = rng.choice(["a", "B ", r"\("]) + "".join(parts), rng.random() < 0.3
        if quick := counter(expression, ignore_case):
            text = "".join(rng.choices("aaAbB1(]- \x1c\n", k=2000))
            judge = re.compile(expression, re.IGNORECASE if ignore_case else 0)
            assert quick.count(text.encode()) == len([*filter(judge.search, text.split("\n"))]), expression
            counted += 1
    assert counted > 100


@pytest.mark.parametrize("old", [r"\w+\(", r"a\w+\(", "a .*b", r"a \w*\s*\w", "a (b+)+c", "a b+?c", "a b|c"])
def test_an_expression_on_which_re_could_be_slow_is_left_to_re2(old):
    assert counter(old) is None


@pytest.mark.parametrize("letter", ["\u017f", "\u212a"])
def test_a_walk_finds_the_other_forms_of_ascii_letters(letter):
    fs = betools.MemoryFileSystem({"a.txt": b"-", "b.txt": "ask".replace(letter.casefold(), letter).encode()})
    assert betools.find("ASK", ignore_case=True, fs=fs).total == 1


@pytest.mark.parametrize("clue", ["load_all", "Timeout", "zzZz", "aj.*(x", "return", "max"])
def test_a_clue_rules_out_just_the_texts_that_lack_it_in_any_case(clue):
    rng, rules_out, absent = random.Random(clue), Pattern(clue).clue.rules_out, 0
    for _ in range(300):
        parts = [
            clue[rng.choice([0, 1, 2]) : rng.choice([None, -1])] + rng.choice(["", " "]) for _ in range(3)
        ]
        text = "".join(rng.choice([each.lower(), each.upper()]) for each in "".join(parts))
        assert rules_out(text.encode()) == (clue.lower() not in text.lower()), text
        absent += rules_out(text.encode())
    assert 0 < absent < 300


def test_every_line_of_a_match_counts():
    assert Pattern("a\nb").lines(b"a\nb\nx\na\nb a\nb\n", 3) == ([0, 1, 3], 5)


def test_a_pattern_that_backtracks_elsewhere_is_quick():
    assert Pattern("(a+)+$", regex=True).lines(b"a" * 100_000 + b"!", 1) == ([], 0)


@pytest.mark.parametrize("old", ["a[ab]{999}c", "[ab]*c|a"])
def test_matching_stops_at_its_time_limit(monkeypatch, old):
    monkeypatch.setattr(time_limit, "PATTERN_SECONDS", 0.02)
    with pytest.raises(betools.TooLargeError, match="simpler pattern"):
        Pattern(old, regex=True).matches(bytes(random.Random(0).choices(b"ab", k=110_000)))
    for thread in time_limit._abandoned:
        thread.join()


EXITING = """
import random, sys, time
import betools
from betools.__main__ import main
from betools.search import time_limit

class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(1)

sys.slow_exit = SlowExit()
time_limit.PATTERN_SECONDS, time_limit._SAFE_STEPS, time_limit._EXIT_SECONDS = 0.001, 0, {wait}
open("a.txt", "w").write("".join(random.Random(0).choices("ab", k=20_000)) + "xc")
sys.argv[1:] = ["find", "a[ab]{{999}}c", "--regex"]
{call}
"""


@pytest.mark.parametrize(
    ("call", "wait"), [("sys.exit(main())", 0), ("print(betools.find(sys.argv[2], regex=True))", 60)]
)
def test_a_match_that_was_given_up_does_not_abort_the_exit(tmp_path, call, wait):
    command = [sys.executable, "-c", EXITING.format(call=call, wait=wait)]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0
    assert "simpler pattern" in ended.stdout + ended.stderr


@pytest.mark.skipif(not shutil.which("rg"), reason="needs ripgrep")
@pytest.mark.parametrize("old", ["ab", "^$", r"\w+ \w$", r"a\s+b", "[^a]b", "^.{3}$", "É|b b", "b*"])
@pytest.mark.parametrize("ignore_case", [False, True])
def test_the_lines_are_those_of_ripgrep(old, ignore_case):
    text = "".join(random.Random(old).choices("aAbé中 \n", k=3000)).encode()
    flags = ["-i"] if ignore_case else []
    found = subprocess.run(["rg", "-n", *flags, old], input=text, capture_output=True).stdout
    expected = [int(number) - 1 for number in re.findall(rb"(?m)^(\d+):", found)]
    pattern = Pattern(old, regex=old != "ab", ignore_case=ignore_case)
    assert pattern.lines(text, 5) == (expected[:5], len(expected))
    assert pattern.lines(text, 0) == ([], len(expected))
