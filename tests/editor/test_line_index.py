from hypothesis import given, settings, strategies as st

from betools.text.line_index import LineIndex

texts = st.lists(st.sampled_from([b"\n", b"\n\n", b"x", b"x" * 700, b"x" * 1023]), max_size=9).map(b"".join)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(texts, st.lists(texts, max_size=4), st.data())
def test_an_index_kept_through_edits_finds_every_newline(data, insertions, choices):
    index = LineIndex.of(data)
    for new in insertions:
        start = choices.draw(st.integers(0, len(data)))
        end = choices.draw(st.integers(start, len(data)))
        data = data[:start] + new + data[end:]
        index = index.edited(data, start, end)
    ends = [offset + 1 for offset, byte in enumerate(data) if byte == 0x0A]
    assert [index.after_newline(number) for number in range(1, len(ends) + 2)] == [*ends, len(data)]
    assert [index.newlines_before(offset) for offset in (0, *ends, len(data))] == [
        *range(len(ends) + 1),
        len(ends),
    ]


def test_a_line_is_found_by_its_number():
    lines = [b"a\n", b"b" * 4000 + b"\n", *[b"line\r\n"] * 900, b"last"]
    data = b"".join(lines)
    spans = map(LineIndex.of(data).bytes_of, range(len(lines) + 3))
    assert [data[span.start : span.stop] for span in spans] == [b"", *lines, b"", b""]
