import pytest

from betools.structure.results import Element, NamedLines
from tests.structure.helpers import syntax


@pytest.mark.parametrize(
    ("file", "source", "line", "element"),
    [
        ("a.html", "<div>\n<img\nsrc='a'>\n</div>", 3, Element("img", "void", 2, 3)),
        ("a.html", "<div>\n<x-y/>\n</div>", 2, Element("x-y", "self_closing", 2, 2)),
        ("a.html", "<ul>\n<li>a\nb\n<li>c\n</ul>", 3, Element("li", "implied", 2, 3)),
        ("a.html", "<div>\n<p>a\nb\n<table></table>\n</div>", 3, Element("p", "implied", 2, 3)),
        ("a.html", "<table>\n<tr>\n<td>a\n<td>b\n<tr><td>c\n</table>", 2, Element("tr", "implied", 2, 4)),
        ("a.html", "<DIV>\ntext\n</div>", 2, Element("div", "paired", 1, 3)),
        ("a.html", "<p>\nsome <b>bold</b> text\n</p>", 2, Element("p", "paired", 1, 3)),
        ("a.html", "<div>\n<textarea>\n</div>\n</textarea>\n</div>", 3, Element("textarea", "paired", 2, 4)),
        ("a.html", "<div>\n<div>\n</div>\n\n</div>", 4, Element("div", "paired", 1, 5)),
        ("a.html", "<div>\n  <span>\n  text\n</div>", 3, Element("span", "unclosed", 2, 3)),
        ("a.xml", "<根>\n<x:项 a='é'>\n文\n</x:项>\n</根>", 3, Element("x:项", "paired", 2, 4)),
        ("a.xml", "<br>\ntext\n</br>", 2, Element("br", "paired", 1, 3)),
        ("a.jsx", "x = <>\n{a < b}\n</>;", 2, Element("", "paired", 1, 3)),
        ("a.jsx", "x = (\n<A.B>\ntext\n</A.B>);", 3, Element("A.B", "paired", 2, 4)),
        (
            "a.php",
            "<div a='<?= $a->b ?>'>\n<?php $a->c('</div>') ?>\n</div>",
            2,
            Element("div", "paired", 1, 3),
        ),
        ("a.erb", "<div>\ntext\n</div>", 2, Element("div", "paired", 1, 3)),
        ("a.html", "<p></p>\n<!-- <b>\nx\n</b> -->", 3, None),
        ("a.java", "List<String> a;\nint b;\n", 2, None),
    ],
)
def test_a_line_gives_the_innermost_element_that_holds_it(file, source, line, element):
    assert syntax(file, source).element_at(line) == element


def test_elements_are_found_by_tag_in_order_and_marked_where_they_share_a_line():
    page = syntax("a.html", "<b>\n<B>x</B> text\n</b> <!-- end -->\n")
    assert page.find_elements("B") == [NamedLines("b", 1, 3, False), NamedLines("b", 2, 2, True)]


def test_xml_tags_differ_by_case():
    assert syntax("a.xml", "<a>\n<A/>\n</a>").find_elements("A") == [NamedLines("A", 2, 2, False)]
