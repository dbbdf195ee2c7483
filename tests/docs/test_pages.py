"""Holds the manual to the code, and its two languages to each other."""

import re
from pathlib import Path

import pytest

import betools
from betools.catalogue import TOOL_NAMES, tool_named

ROOT = Path(__file__).parents[2]
LANGUAGES = pytest.mark.parametrize("language", ["en", "zh"])


def page(language, name):
    return (ROOT / "docs" / language / name).read_text("utf-8")


def shape(text):
    return re.findall(r"^(#+ |\||```\w*)", text, re.MULTILINE)


def test_both_languages_have_the_same_pages_with_the_same_headings_tables_and_examples():
    english, chinese = (
        sorted(path.name for path in (ROOT / "docs" / each).iterdir()) for each in ("en", "zh")
    )
    assert english == chinese
    for name in english:
        assert shape(page("en", name)) == shape(page("zh", name)), name


@pytest.mark.parametrize("name", ["README.md", "README.zh.md", "CONTRIBUTING.md", "llms.txt"])
def test_links_outside_the_site_lead_somewhere(name):
    links = re.findall(r"\]\((?!https:)([^)#]+)", (ROOT / name).read_text("utf-8"))
    assert links
    assert [link for link in links if not (ROOT / link).exists()] == []


@LANGUAGES
def test_every_tool_and_argument_is_documented(language):
    text = "".join(path.read_text("utf-8") for path in (ROOT / "docs" / language).iterdir())
    arguments = {name for tool in TOOL_NAMES for name in tool_named(tool).parameters}
    names = {f"be-{name}" for name in TOOL_NAMES} | arguments
    assert [name for name in names if not re.search(f"`{name}[`:]", text)] == []


@LANGUAGES
def test_every_error_code_is_documented(language):
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)` \|", page(language, "limits.md"), re.MULTILINE)
    assert rows == [(error.code, error.__name__) for error in betools.EditError.__subclasses__()]
