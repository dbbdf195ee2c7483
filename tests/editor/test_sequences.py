from itertools import takewhile

from hypothesis import given, settings, strategies as st

from betools.text.sequences import common_ends

pieces = st.lists(st.sampled_from([b"\0", b"a", b"\xff", b"a" * 3000]), max_size=6).map(b"".join)


def equal_at_start(old, new):
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(pieces, pieces)
def test_the_common_head_and_tail_are_the_longest_and_do_not_overlap(old, new):
    head = equal_at_start(old, new)
    tail = equal_at_start(old[head:][::-1], new[head:][::-1])
    assert common_ends(old, new) == common_ends(list(old), list(new)) == (head, tail)
