"""Edits against simple models. The examples are the same on every run."""

import itertools
import re

from hypothesis import assume, given, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import betools

SEEDED = settings(derandomize=True, deadline=None, database=None)
BOM = b"\xef\xbb\xbf"
pieces = st.sampled_from([b"\n", b"\n", b"\r\n", b"\r", b"a", b"\xff", b"\x0c", BOM, "é\u2028".encode()])
files = st.lists(pieces | st.binary(max_size=3), max_size=12).map(b"".join)
new_lines = st.lists(st.text("xy \t\\", max_size=3), max_size=3)


def split(data):
    """A file as its BOM and a list of (text, ending)."""
    bom = BOM if data.startswith(BOM) else b""
    return bom, [pair for pair in re.findall(rb"(?s)(.*?)(\r?\n|\Z)", data[len(bom) :]) if any(pair)]


@settings(SEEDED, max_examples=600)
@given(files, new_lines, st.data())
def test_an_edit_of_arbitrary_bytes_changes_its_lines_alone_and_can_be_undone(before, added, data):
    assume(b"\0" not in before and not before.startswith((b"\xff\xfe", b"\xfe\xff")))
    assume(b"\n" in before or b"\r" not in before)
    bom, lines = split(before)
    start = data.draw(st.integers(0, len(lines)))
    end = data.draw(st.integers(start, len(lines)))
    fs, content = betools.MemoryFileSystem({"f": before}), "".join(f"{line}\n" for line in added)
    if start == end:
        result = betools.insert(f"f:{start}", content, fs=fs)
    else:
        result = betools.replace(f"f:{start + 1}-{end}", content, fs=fs)

    texts = (
        [text for text, _ in lines[:start]]
        + [line.encode() for line in added]
        + [text for text, _ in lines[end:]]
    )
    kept_above, kept_below = (b"".join(map(b"".join, part)) for part in (lines[:start], lines[end:]))
    if lines and not lines[-1][1] and end == len(lines) and not added and texts and texts[-1]:
        kept_above = kept_above.removesuffix(lines[start - 1][1])
    assert fs["f"].startswith(bom + kept_above)
    assert fs["f"].endswith(kept_below)
    assert [text for text, _ in split(BOM + fs["f"].removeprefix(bom))[1]] == texts
    assert result.total == len(texts) or fs["f"] == BOM
    betools.trx("rollback", fs=fs)
    assert fs["f"] == before


class Editing(RuleBasedStateMachine):
    """Every line has an identity, which the editor cannot see.

    Many lines read alike. Another program adds, removes and rewrites lines, but leaves the twins, since
    nothing could tell which of two it removed. So an edit that lands must land on the very lines of its view.
    """

    def __init__(self):
        super().__init__()
        self.fs, self.identities = betools.MemoryFileSystem(), itertools.count()
        self.lines = [self.line(text) for text in ["{}", "same", "{}", "}}", "same", "same", "{}", "}}"]]
        self.views, self.undo = [], []
        self.save()

    def line(self, text):
        identity = next(self.identities)
        return identity, text.format(f"line{identity}")

    def text(self):
        return "".join(f"{text}\n" for _, text in self.lines)

    def save(self):
        self.fs["f"] = self.text()

    @rule()
    def read(self):
        self.views.append([betools.read("f", fs=self.fs).viewed_code_id, list(self.lines), True])

    @precondition(lambda self: any(lines for _, lines, _ in self.views))
    @rule(
        data=st.data(), texts=st.lists(st.sampled_from(["{}", "same", "}}"]), max_size=3), keep=st.booleans()
    )
    def edit(self, data, texts, keep):
        view, seen, only_we_wrote = data.draw(st.sampled_from([each for each in self.views if each[1]]))
        start = data.draw(st.integers(0, len(seen) - 1))
        wanted = seen[start : start + (1 if keep else data.draw(st.integers(1, 3)))]
        # New text in place of old is unlike it, or the line could rightly be taken to be unchanged.
        added = [self.line(text if keep else "{}") for text in texts]
        content = "".join(f"{text}\n" for _, text in added)
        place = next((n for n in range(len(self.lines)) if self.lines[n : n + len(wanted)] == wanted), None)
        assume(place is not None or not keep)
        try:
            if keep:
                result = betools.insert(f"f:{start + 1}", content, viewed_code_id=view, fs=self.fs)
            else:
                address = f"f:{start + 1}-{start + len(wanted)}"
                result = betools.replace(address, content, viewed_code_id=view, fs=self.fs)
        except betools.StaleError:
            assert place is None or not only_we_wrote
            return
        # Lines that were only parted can be rejoined by a twin, in a way that no comparison sees.
        assume(place is not None or only_we_wrote or not set(wanted) <= set(self.lines))
        assert place is not None
        self.undo.append(list(self.lines))
        self.lines[place : place + len(wanted)] = (wanted if keep else []) + added
        # An edit's view takes only the numbers that were shown, so the caller reads first.
        betools.read("f", fs=self.fs)
        self.views.append([result.viewed_code_id, list(self.lines), True])

    @rule(data=st.data(), count=st.integers(0, 2), removes=st.booleans())
    def change_from_outside(self, data, count, removes):
        start = data.draw(st.integers(0, len(self.lines)))
        removes = removes and start < len(self.lines) and self.lines[start][1].startswith("line")
        self.lines[start : start + removes] = [self.line("{}") for _ in range(count)]
        self.save()
        self.undo.clear()
        for view in self.views:
            view[2] = False

    @precondition(lambda self: self.undo)
    @rule()
    def roll_back(self):
        betools.trx("rollback", fs=self.fs)
        self.lines = self.undo.pop()

    @invariant()
    def the_file_is_what_the_model_says(self):
        assert self.fs["f"].decode() == self.text()


TestEditing = Editing.TestCase
TestEditing.settings = settings(SEEDED, max_examples=120, stateful_step_count=25)
