import hashlib

from hypothesis import given, settings, strategies as st

from betools.session.files import document_of
from betools.text.change import Splice, splice
from betools.text.document import Span

lines = st.lists(st.sampled_from([b"\n", b"a" * 32_766 + b"\n", b"b" * 32_767 + b"\n"]), max_size=5)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(lines, st.lists(lines, max_size=4), st.data())
def test_a_digest_kept_through_edits_is_that_of_the_whole_content(first, insertions, choices):
    documents = [document_of(b"".join(first))]
    for new in insertions:
        # A preview or a refusal leaves several edits of one document.
        before = choices.draw(st.sampled_from(documents))
        if choices.draw(st.booleans()):
            assert before.digest == hashlib.sha256(before.data).digest()
        start = choices.draw(st.integers(0, before.total))
        end = choices.draw(st.integers(start, before.total))
        edit = Splice(Span(start, end), b"".join(new), len(new))
        documents.append(splice(before, [edit], unterminated=choices.draw(st.booleans())).after)
    assert [each.digest for each in documents] == [hashlib.sha256(each.data).digest() for each in documents]
