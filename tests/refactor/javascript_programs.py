"""Makes up small programs for Node.js whose names collide in every way, for refactorings to be tried on."""

import posixpath
from random import Random

MODULES = ["a.js", "p/b.js", "p/c.js", "p/q/d.js"]
BARREL = "p/index.js"
NAMES = ["f", "g", "h", "k", "escape"]
LOCALS = [*NAMES, "a", "b", "c", "d", "p", "n", "z"]


class Module:
    """Each definition gives a string that shows which others it reached."""

    def __init__(self, path, random, known, is_esm):
        self.path, self._random, self._known, self._is_esm = path, random, known, is_esm
        self._imports, self._body, self._bound, self._listed = [], [], {}, []
        self._has_default = False
        self._assigns_each = random.random() < 0.5

    def define(self, name):
        if name in self._bound:
            return
        self._bound[name] = (self.path, name)
        uses = [each for _ in range(self._random.randrange(3)) if (each := self.use())]
        value, local = " + ".join([f'"<{len(self._known)}>"', *uses]), self._local_beside(uses)
        text, ending = self._random.choice(
            [
                (f"function {name}({local}) {{\n  return {value};\n}}", "()"),
                (f"const {name} = ({local}) => {value};", "()"),
                (f"const {name} = {value};", ""),
                (f"class {name} {{\n  static value = {value};\n}}", ".value"),
            ]
        )
        text, exported = self._exported(name, text)
        self._body.append(text)
        self._known.append((self.path, name, exported, ending))

    def _exported(self, name, text):
        way = self._random.choice(["plain", "plain", "listed", "renamed", "default"])
        exported = name + "2" if way == "renamed" else name
        if not self._is_esm and self._assigns_each:
            return f"{text}\nexports.{exported} = {name};", exported
        if self._is_esm and way == "default" and not self._has_default and not text.startswith("const"):
            self._has_default = True
            return f"export default {text}", "default"
        if self._is_esm and way == "plain":
            return f"export {text}", name
        renamed = f"{name} as {exported}" if self._is_esm else f"{exported}: {name}"
        self._listed.append(name if exported == name else renamed)
        return text, exported

    def use(self, target=None, through=None):
        """Give an expression for an earlier definition, and add its import."""
        if not self._known:
            return None
        recent = self._known[self._random.choice([0, -2]) :]
        path, name, exported, ending = target or self._random.choice(recent)
        if path == self.path:
            return name + ending
        for statement, local, spelling in self._ways(through or path, exported):
            if self._bound.setdefault(local, statement) == statement:
                self._imports += [] if statement in self._imports else [statement]
                return spelling + ending
        return None

    def _ways(self, path, name):
        relative = posixpath.relpath(path, posixpath.dirname(self.path) or ".")
        module = f'"{relative}"' if relative.startswith("../") else f'"./{relative}"'
        alias = self._random.choice(LOCALS[:-1])
        if self._is_esm:
            clauses = [
                f"* as {alias}",
                alias if name == "default" else f"{{ {name} as {alias} }}",
                f"{{ {name} }}",
            ]
            whole, renamed, plain = (f"import {each} from {module};" for each in clauses)
        else:
            clauses = [alias, f"{{ {name}: {alias} }}", f"{{ {name} }}"]
            whole, renamed, plain = (f"const {each} = require({module});" for each in clauses)
        ways = [(whole, alias, f"{alias}.{name}"), (renamed, alias, alias)]
        ways += [] if name == "default" else [(plain, name, name)]
        return self._random.sample(ways, len(ways))

    def _local_beside(self, uses):
        local = self._random.choice(LOCALS)
        return "z" if any(local in each for each in uses) else local

    def show(self, target, through=None):
        if use := self.use(target, through):
            self._body.append(f"console.log((({self._local_beside([use])}) => {use})());")

    @property
    def text(self):
        listing = f"{{ {', '.join(self._listed)} }};" if self._listed else ""
        exports = listing and ("export " if self._is_esm else "module.exports = ") + listing
        return "\n\n".join(filter(None, ["\n".join(self._imports), *self._body, exports])) + "\n"


def program_and_call(seed):
    """Give the files of a program that `main.js` runs, and the arguments of a refactoring."""
    random, known = Random(seed), []
    is_esm = random.random() < 0.6
    modules = [Module(path, random, known, is_esm) for path in random.sample(MODULES, len(MODULES))]
    for module in modules:
        for name in random.sample(NAMES, 3):
            module.define(name)
    main = Module("main.js", random, known, is_esm)
    for target in known:
        is_offered = target[0] == "p/b.js" and target[2] != "default"
        main.show(target, BARREL if is_offered and random.random() < 0.5 else None)
    files = {each.path: each.text for each in (*modules, main)}
    files[BARREL] = 'export * from "./b.js";\n' if is_esm else 'module.exports = { ...require("./b.js") };\n'
    files["package.json"] = '{"type": "module"}' if is_esm else "{}"
    path, name, _, _ = random.choice(known)
    elsewhere = random.choice(["", "p/", "p/q/", "p/r/"]) + random.choice(LOCALS)
    calls = [
        {"file": f"{path}::{name}", "name": random.choice(LOCALS)},
        {"file": f"{path}::{name}", "to": random.choice([each for each in MODULES if each != path])},
        {"file": f"{path}::{name}", "to": elsewhere + ".js"},
        {"file": path, "to": elsewhere + ".js"},
        {"file": "p/q", "to": elsewhere},
    ]
    return files, random.choice(calls)
