"""One small, valid file for each language, full of brackets that are not code."""

from typing import NamedTuple


class Sample(NamedTuple):
    file: str
    source: str
    outline: dict[str, tuple[int, int]]
    """Every symbol's qualified name and lines, in order."""
    function: tuple[int, str] | None = None
    """A line, and the symbol that func-range gives for it."""
    element: tuple[int, str, int, int] | None = None
    """A line, and the tag, start and end that tag-range gives for it."""
    closer: tuple[int, str, int] | None = None
    """A line to delete, and the opener that is then unclosed, with its line."""


SAMPLES = [
    Sample(
        "shapes.py",
        '''\
class Shape:
    """Has no :) in it."""

    @property
    @cached(
        size=1,
    )
    def area(self):
        def half(x):  # (
            return f"{x!r:>{2}} ["
        return half(2)
        # trailing

double = lambda x: x * 2
''',
        {"Shape": (1, 11), "Shape.area": (4, 11), "Shape.area.half": (9, 10), "double": (14, 14)},
        function=(11, "Shape.area"),
        closer=(7, "(", 5),
    ),
    Sample(
        "shapes.js",
        """\
const pattern = /[({]/; // }
export const area = (shape) => {
  if (shape) {
    return `${shape.size}}`;
  }
  return [1].map((x) => x / 2);
};
class Shape {
  static async *sides() {
    yield "(";
  }
}
""",
        {"area": (2, 7), "Shape": (8, 12), "Shape.sides": (9, 11)},
        function=(6, "area"),
        closer=(5, "{", 3),
    ),
    Sample(
        "card.jsx",
        """\
function Card({ title }) {
  return (
    <section
      onClick={() => title > 1}>
      <h1>
        It's 1) {title}
      </h1>
      <Icon />
    </section>
  );
}
""",
        {"Card": (1, 11)},
        function=(6, "Card"),
        element=(4, "section", 3, 9),
        closer=(7, "<h1>", 5),
    ),
    Sample(
        "store.ts",
        """\
interface Item {
  id: number;
}
@Injectable()
export class Store<T extends Array<Item>> {
  @Log()
  get(id: number): T {
    return <T>this.items[id];
  }
  reset = (): void => {
    this.items = [];
  };
}
""",
        {"Item": (1, 3), "Store": (4, 13), "Store.get": (6, 9), "Store.reset": (10, 12)},
        function=(6, "Store.get"),
        closer=(9, "{", 7),
    ),
    Sample(
        "list.tsx",
        """\
export default function List<T>({ items }: Props<T>) {
  return (
    <ul>
      {items.map((item) => (
        <li key={item.id}>{item.name}</li>
      ))}
    </ul>
  );
}
""",
        {"List": (1, 9)},
        function=(5, "List"),
        element=(4, "ul", 3, 7),
        closer=(9, "{", 1),
    ),
    Sample(
        "stack.go",
        """\
package stack

type Stack[T any] struct {
	items []T
}

func (s *Stack[T]) Push(item T) {
	if s == nil {
		panic(`}` + string('{'))
	}
}

func New() {}
""",
        {"Stack": (3, 5), "Stack.Push": (7, 11), "New": (13, 13)},
        function=(9, "Stack.Push"),
        closer=(10, "{", 8),
    ),
    Sample(
        "parser.rs",
        """\
struct Text<'a>(&'a str);

impl<'a> Iterator for Parser<'a> {
    #[inline]
    #[must_use]
    fn next(&mut self) -> Option<&'a str> {
        let _ = ('{', r#"")"#); /* /* ( */ */
        None
    }
}
""",
        {"Text": (1, 1), "Parser": (3, 10), "Parser.next": (4, 9)},
        function=(4, "Parser.next"),
        closer=(9, "{", 6),
    ),
    Sample(
        "Shape.java",
        '''\
class Shape {
    Shape() {}

    @Override
    public Map<String, List<String>> names() {
        return of('{', """
            ) "
            """);
    }
}
''',
        {"Shape": (1, 10), "Shape.Shape": (2, 2), "Shape.names": (4, 9)},
        function=(7, "Shape.names"),
        closer=(9, "{", 5),
    ),
    Sample(
        "list.c",
        """\
#define BEGIN {
typedef struct {
    int size;
} list;

static char *
name(list *items)
{
    if (items->size == '}') {
        return "(";
    }
    return 0;
}
""",
        {"list": (2, 4), "name": (6, 13)},
        function=(10, "name"),
        closer=(11, "{", 9),
    ),
    Sample(
        "box.cpp",
        """\
namespace geometry {
  class Box {
    int size() const { return 1'000; }
  };

  template <typename T>
  T Holder<T>::get() {
    return R"x(})x";
  }
}
""",
        {
            "geometry": (1, 10),
            "geometry.Box": (2, 4),
            "geometry.Box.size": (3, 3),
            "geometry.Holder.get": (6, 9),
        },
        function=(8, "geometry.Holder.get"),
        closer=(4, "{", 2),
    ),
    Sample(
        "Shape.cs",
        """\
class Shape
{
    [Obsolete]
    public string Name(int n)
    {
        return $"{n} (" + @"\\" + '}';
    }

    public int Size => 1;
}
""",
        {"Shape": (1, 10), "Shape.Name": (3, 7), "Shape.Size": (9, 9)},
        function=(6, "Shape.Name"),
        closer=(7, "{", 5),
    ),
    Sample(
        "shape.rb",
        """\
module Shapes
  class Square
    def self.names
      list = [
        %w[a (], /[(]/, "#{1})"
      ]
      <<~TEXT
        it's {
      TEXT
    end
  end
end
""",
        {"Shapes": (1, 12), "Shapes.Square": (2, 11), "Shapes.Square.names": (3, 10)},
        function=(8, "Shapes.Square.names"),
        closer=(6, "[", 4),
    ),
    Sample(
        "shape.php",
        """\
<p>1) Shapes</p>
<?php
class Shape {
    #[Pure]
    public function name($n) {
        return <<<TEXT
        it's {$n} (
        TEXT;
    }
}
""",
        {"Shape": (3, 10), "Shape.name": (4, 9)},
        function=(7, "Shape.name"),
        element=(1, "p", 1, 1),
        closer=(9, "{", 5),
    ),
    Sample(
        "Shape.kt",
        """\
class Shape(val size: Int) {
    @Deprecated("(")
    fun name(): String {
        return "${size} }"
    }
}

fun twice(x: Int) = x * 2
""",
        {"Shape": (1, 6), "Shape.name": (2, 5), "twice": (8, 8)},
        function=(4, "Shape.name"),
        closer=(5, "{", 3),
    ),
    Sample(
        "Shape.swift",
        """\
struct Shape {
    init() {}

    @discardableResult
    func name(_ n: Int) -> String {
        return "\\(n) }"
    }
}
""",
        {"Shape": (1, 8), "Shape.init": (2, 2), "Shape.name": (4, 7)},
        function=(6, "Shape.name"),
        closer=(7, "{", 5),
    ),
    Sample(
        "shape.lua",
        """\
local Shape = {
  sides = [[ ( ]], -- {
}
function Shape:name()
  return "}"
end
local twice = function(x)
  return x * 2
end
""",
        {"Shape.name": (4, 6), "twice": (7, 9)},
        function=(5, "Shape.name"),
        closer=(3, "{", 1),
    ),
    Sample(
        "deploy.sh",
        """\
deploy() {
  case "$1" in
    start) echo "${1#(}" ;;
    *) cat <<TEXT
it's {
TEXT
  esac
}
""",
        {"deploy": (1, 8)},
        function=(3, "deploy"),
        closer=(8, "{", 1),
    ),
    Sample(
        "page.html",
        """\
<!DOCTYPE html>
<div title="a > b">
  <ul>
    <li>1 < 2 :)<br>
    <li>two
  </ul>
  <!-- <div> -->
</div>
<script>
function show() {
  return "</div>";
}
</script>
<style>
p { color: red }
</style>
""",
        {"show": (10, 12), "p": (15, 15)},
        function=(11, "show"),
        element=(7, "div", 2, 8),
        closer=(6, "<ul>", 3),
    ),
    Sample(
        "feed.xml",
        """\
<?xml version="1.0"?>
<feed>
  <link>
    <![CDATA[ </link> ( ]]>
  </link>
  <empty/>
</feed>
""",
        {},
        element=(4, "link", 3, 5),
        closer=(5, "<link>", 3),
    ),
    Sample(
        "icon.svg",
        """\
<svg xmlns="http://www.w3.org/2000/svg">
  <g>
    <path
      d="M0 0"/>
  </g>
</svg>
""",
        {},
        element=(4, "path", 3, 4),
        closer=(5, "<g>", 2),
    ),
    Sample(
        "Card.vue",
        """\
<template>
  <Input
    v-if="a > b">
    {{ a <b ? "(" : "" }}<br>
  </Input>
</template>
<script setup lang="ts">
function open(id: number): void {
  emit("open", id);
}
</script>
""",
        {"open": (8, 10)},
        function=(9, "open"),
        element=(4, "Input", 2, 5),
        closer=(10, "{", 8),
    ),
    Sample(
        "Counter.svelte",
        """\
<script>
  function add() {
    count += 1;
  }
</script>
{#if count <limit}
  <button on:click={() => count > 1 && add()}>
    {count}
  </button>
{/if}
""",
        {"add": (2, 4)},
        function=(3, "add"),
        element=(8, "button", 7, 9),
        closer=(9, "<button>", 7),
    ),
    Sample(
        "theme.css",
        """\
@media (min-width: 1px) {
  a,
  b {
    content: "}"; /* ( */
  }
}
""",
        {"@media (min-width: 1px)": (1, 6), "a, b": (2, 5)},
        function=(4, "a, b"),
        closer=(5, "{", 3),
    ),
    Sample(
        "package.json",
        """\
{
  "name": "a ] b",
  "scripts": {
    "test": "echo \\"{\\""
  }
}
""",
        {"scripts": (3, 5)},
        function=(4, "scripts"),
        closer=(5, "{", 3),
    ),
    Sample(
        "ci.yml",
        """\
name: a ] b  # (
jobs:
  test:
    os: [
      linux,
      ]
    steps:
      - run: |
          echo "{"

# About env.
env: {A: 1}
""",
        {
            "name": (1, 1),
            "jobs": (2, 9),
            "jobs.test": (3, 9),
            "jobs.test.os": (4, 6),
            "jobs.test.steps": (7, 9),
            "env": (12, 12),
        },
        function=(9, "jobs.test.steps"),
    ),
    Sample(
        "Cargo.toml",
        """\
title = "a ] b"  # (

[package]
authors = [
  "{",
]

# About the program.
[[bin]]
name = 'x'
""",
        {"title": (1, 1), "package": (3, 6), "package.authors": (4, 6), "bin[0]": (9, 10)},
        function=(10, "bin[0]"),
    ),
    Sample(
        "guide.md",
        """\
# Guide

1) Read this :)

## Install

```sh
# not a heading
```

Use
---
Done.
""",
        {"Guide": (1, 13), "Install": (5, 9), "Use": (11, 13)},
        function=(8, "Install"),
    ),
]
