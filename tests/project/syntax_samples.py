"""For each language: a file's suffix, some code, and patterns that match in it."""

SAMPLES = {
    "python": (
        ".py",
        """\
import os, sys
from a import b

@cache
def load(path, mode="r"):
    # load(commented)
    if path is None:
        return log("load()", 1)
    elif mode == mode:
        raise ValueError(path) from None
    return log(log(path), *rest, level=2)

async def save(x):
    log()
    log(x,  # why
        x)
    self.items.append({"k": x})
    with open(x) as f:
        total = total + 1

class Cart(Base):
    count = other + 1
""",
        [
            *("log($$$A)", "log($A)", "log($A, $B)", "log($A, $A)", "log()", "log($$$A, level=$L)"),
            *("$X is None", "$A == $A", "$O.append($V)", "$A = $A + 1", "return $X", "from $M import $N"),
            *("def $F($$$P):\n    $$$B", "class $C($B):\n    $$$M", "with $E as $V:\n    $$$B", "path"),
            *("raise $E", 'log("load()", $_)'),
        ],
    ),
    "javascript": (
        ".js",
        """\
import x from "x";
const a = require("a"), b = 2;
var s = `log(${log(1)})`;
function f(p, q) {
  if (p) { log(p, q); } else { log(); }
  p.b && p.b();
  q && p();
  return items.map(v => v * 2).filter(Boolean);
}
async function g() { await fetch(url, {method: "GET"}); new Foo(1); }
const view = <Button size={1} />;
""",
        [
            *("log($$$A)", "$X && $X()", "var $N = $V", "const $N = require($M)", "$A.map($F)", "$P => $B"),
            *("function $F($$$P) { $$$B }", "if ($C) { $$$B }", "await $X", "new $C($$$A)", "return $X;"),
            *("import $N from $M", "fetch($U, {method: $M})", "<Button size={$S} />"),
        ],
    ),
    "typescript": (
        ".ts",
        """\
interface Item { id: number }
let count: number = size(list) as number;
export function size(list: Item[]): number { return list!.length; }
class Cart { add(item: Item) { this.items.push(item); } }
""",
        [
            *("size($X)", "$X as $T", "let $N: $T = $V", "interface $I { $$$M }", "this.$F.push($V)"),
            *("function $F($$$P): number { $$$B }", "class $C { $$$M }"),
        ],
    ),
    "go": (
        ".go",
        """\
package main

func load(path string) error {
	data, err := read(path, 1)
	if err != nil {
		return err
	}
	defer file.Close()
	fmt.Printf("%v", data, len(data))
	return nil
}
""",
        [
            *("read($A, $B)", "$A != nil", "if $C { $$$B }", "defer $X", "return $X", "$A, $B := $C"),
            *("func $F($$$P) error { $$$B }", "fmt.Printf($F, $$$A)"),
        ],
    ),
    "rust": (
        ".rs",
        """\
fn load(path: &str) -> Option<u8> {
    let data = read(path).unwrap();
    let mut n = data.len() + 1;
    if let Some(x) = data.get(0) { println!("{}", x); }
    Some(parse(data).unwrap())
}
struct Item { id: u8 }
""",
        [
            *("$X.unwrap()", "let $N = $V;", "let mut $N = $V;", "Some($X)", "println!($$$A)"),
            *("fn $F($$$P) -> $R { $$$B }", "if let $P = $E { $$$B }", "struct $S { $$$F }"),
        ],
    ),
    "java": (
        ".java",
        """\
class Cart {
    void add(Item item, int n) {
        System.out.println("add" + n);
        if (item == null) { throw new Failure("none"); }
        items.add(new Entry(item, n));
    }
}
""",
        [
            *("System.out.println($X)", "$A == null", "new $T($$$A)", "throw $E;", "$O.add($X)"),
            *("if ($C) { $$$B }", "class $C { $$$M }"),
        ],
    ),
    "c": (
        ".c",
        """\
int load(char *path) {
    char *data = malloc(size * 2);
    if (!data) { return -1; }
    memcpy(data, path, size);
    node->next = data;
    return 0;
}
""",
        ["memcpy($A, $B, $C);", "return $X;", "$A->next = $B;", "!$X"],
    ),
    "ruby": (
        ".rb",
        """\
class Cart
  def add(item)
    log(item, 1)
    items.each { |x| log(x) }
    raise Failure if item.nil?
  end
end
""",
        ["log($$$A)", "log($A)", "$X.nil?", "$A if $B"],
    ),
    "csharp": (
        ".cs",
        "class A {\n  void F(int n) {\n    Console.WriteLine(n);\n    var x = new B(n, 2);\n  }\n}\n",
        ["Console.WriteLine($X);", "var $N = $V;"],
    ),
}
