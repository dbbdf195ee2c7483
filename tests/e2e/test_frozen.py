"""What only freezing can break: modules imported by name, and the streams' encoding."""

from pathlib import Path

import pytest

from tests.e2e.driving import call, client_of, output_of, result_of
from tests.structure.samples import SAMPLES
from tests.worker.helpers import CRASHES


@pytest.mark.anyio
async def test_every_language_has_its_outline(binary):
    outlines = {}
    async with client_of(binary) as client:
        for sample in SAMPLES:
            Path(sample.file).write_bytes(sample.source.encode())
            symbols = (await call(client, "be-outline", file=sample.file))["symbols"]
            outlines[sample.file] = {each["name"]: (each["start"], each["end"]) for each in symbols}
    assert outlines == {sample.file: sample.outline for sample in SAMPLES}


@pytest.mark.anyio
async def test_a_grammar_that_crashes_takes_only_the_worker_with_it(binary):
    Path("deep.py").write_bytes(CRASHES)
    Path("config.yaml").write_bytes(b"server:\n  port: 1\n")
    Path("config.toml").write_bytes(b"[server]\nport = 1\n")
    async with client_of(binary) as client:
        assert (await client.call_tool("be-outline", {"file": "deep.py"})).is_error
        for file in ("config.yaml", "config.toml"):
            assert (await call(client, "be-outline", file=file))["symbols"][0]["name"] == "server"


def test_a_search_has_its_patterns_and_ignore_files(binary):
    for name, data in {".gitignore": b"*.log\n", "a.log": b"load2\n", "a.py": b"load2\n"}.items():
        Path(name).write_bytes(data)
    found = result_of(binary, "find", r"load\d", "--regex")["results"]
    assert [each["file"] for each in found] == ["a.py"]


def test_a_language_without_a_grammar_is_read_by_its_lexer(binary):
    Path("main.hs").write_bytes(b"-- (\nmain = print [1\n")
    unbalanced = result_of(binary, "balance", "--file", "main.hs")["unbalanced"]
    assert [(each["symbol"], each["line"]) for each in unbalanced] == [("[", 2)]


@pytest.mark.parametrize("encoding", ["gb18030", "big5", "shift_jis", "euc_kr", "utf-16-le"])
def test_encodings_are_bundled(binary, encoding):
    Path("text.txt").write_bytes("中文\n".encode(encoding))
    assert "中文" in result_of(binary, "read", "--file", "text.txt", "--encoding", encoding)["content"]


def test_streams_and_file_names_are_utf_8_in_the_c_locale(binary, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    output_of(binary, "write", "--file", "名字.txt", "--content-file", "-", stdin="é 中文\n".encode())
    assert Path("名字.txt").read_bytes() == "é 中文\n".encode()
    assert "é 中文" in output_of(binary, "read", "--file", "名字.txt")


def test_help_is_in_chinese_on_request(binary):
    assert "文件" in output_of(binary, "read", "--help", "--lang", "zh")
