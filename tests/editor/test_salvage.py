import json

from hypothesis import given, settings, strategies as st

from betools.mcp.salvage import request_id, salvage

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)
texts = st.lists(st.sampled_from([*'a中😀"\\\n\t{}],: ', '"id":9,', '"content":"', '"file":'])).map("".join)


def encoded(contents, id_last, ascii_only):
    edits = [{"op": "write", "file": f"f{index}", "content": text} for index, text in enumerate(contents)]
    body = {"method": "tools/call", "params": {"name": "be-batch", "arguments": {"edits": edits}}}
    envelope = {"jsonrpc": "2.0", "id": 7}
    return json.dumps(body | envelope if id_last else envelope | body, ensure_ascii=ascii_only).encode()


@SEEDED
@given(st.lists(texts, min_size=1, max_size=3), st.booleans(), st.booleans())
def test_every_content_is_recovered_whole_when_only_the_rest_is_broken(contents, id_last, ascii_only):
    line = encoded(contents, id_last, ascii_only).replace(b'"edits":', b"edits:")
    assert salvage(line) == ("batch", [(f"f{index}", text) for index, text in enumerate(contents)], True)
    assert request_id(line, line) == 7


@SEEDED
@given(texts, st.booleans(), st.data())
def test_a_request_cut_anywhere_gives_the_start_of_its_content_and_never_a_wrong_id(content, id_last, data):
    line = encoded([content], id_last, False)
    line = line[: data.draw(st.integers(0, len(line) - 1))]
    found = salvage(line)
    assert request_id(line, line) in (7, None)
    for _, text in found.contents[:1]:
        assert text == content or not found.complete
        assert content.startswith(text[:-1])


@SEEDED
@given(st.lists(texts.map(str.encode) | st.binary(max_size=4)).map(b"".join))
def test_any_bytes_give_valid_text(line):
    assert all(text.encode().decode() == text for _, text in salvage(line).contents)
