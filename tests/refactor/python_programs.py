"""Makes up small Python programs whose names collide in every way, for refactorings to be tried on."""

from random import Random

MODULES = ["a", "p.b", "p.c", "p.q.d"]
NAMES = ["f", "g", "h", "k", "max"]
LOCALS = [*NAMES, "a", "b", "c", "d", "p", "n", "z"]


def file_of(module):
    return module.replace(".", "/") + ".py"


class Module:
    """Each definition gives a string that shows which others it reached."""

    def __init__(self, name, random, known):
        self.name, self._random, self._known = name, random, known
        self._imports, self._body, self._listed = [], [], []
        self._bound = {}
        """What each name means, so that none is bound to two things."""
        self._lists_names = random.random() < 0.3

    @property
    def starred(self):
        return {name: self._bound[name] for name in (self._listed or self._bound)}

    def define(self, name):
        if name in self._bound:
            return
        self._bound[name] = (self.name, name)
        kind, inner = self._random.choice(["function", "function", "variable", "class"]), []
        recent = self._known[self._random.choice([0, -2]) :]
        targets = self._random.choices(recent, k=self._random.randrange(3)) if recent else []
        uses = [use for each in targets if (use := self._use(*each, inner if kind == "function" else None))]
        value, local = " + ".join([f"'<{len(self._known)}>'", *uses]), self._local_beside([*uses, *inner])
        text, ending = {
            "function": ("\n    ".join([f"def {name}({local}=0):", *inner, f"return {value}"]), "()"),
            "variable": (f"{name} = {value}", ""),
            "class": (f"class {name}:\n    value = {value}", ".value"),
        }[kind]
        self._body.append(text)
        self._listed += [name] if self._lists_names else []
        self._known.append((self, name, ending))

    def relay(self, target):
        """Import a definition, as a package does for its users. Give what they can then take from it."""
        module, name, ending = target
        is_starred = module.starred.keys().isdisjoint("bc") and self._random.random() < 0.5
        bound = module.starred if is_starred else {name: module.starred[name]}
        if not self._can_bind(bound):
            return None
        self._imports.append(f"from {module.name} import {'*' if is_starred else name}")
        self._bound |= bound
        return self, name, ending

    def show(self, target):
        if use := self._use(*target, None):
            self._body.append(f"print((lambda {self._local_beside([use])}=0: {use})())")

    def _use(self, module, name, ending, inner):
        """Give an expression for an earlier definition, and add its import here or to a function's lines."""
        if module is self:
            return name + ending
        for statement, bound, spelling in self._ways(module, name):
            if self._can_bind(bound):
                self._bound |= bound
                is_inner = inner is not None and "*" not in statement and self._random.random() < 0.2
                lines = inner if is_inner else self._imports
                lines += [] if statement in lines else [statement]
                return spelling + ending
        return None

    def _can_bind(self, bound):
        return all(self._bound.get(local, meaning) == meaning for local, meaning in bound.items())

    def _ways(self, source, name):
        module, meaning = source.name, source.starred[name]
        parent, _, last = module.rpartition(".")
        top, alias = module.partition(".")[0], self._random.choice(LOCALS[:-1])
        ways = [
            (f"from {module} import {name}", {name: meaning}, name),
            (f"from {module} import {name} as {alias}", {alias: meaning}, alias),
            (f"from {module} import *", source.starred, name),
            (f"import {module}", {top: top}, f"{module}.{name}"),
            (f"import {module} as {alias}", {alias: module}, f"{alias}.{name}"),
        ]
        if parent:
            ways.append((f"from {parent} import {last}", {last: module}, f"{last}.{name}"))
        if parent and self.name.startswith("p."):
            dots = "." * self.name.count(".")
            ways.append((f"from {dots}{module[2:]} import {name}", {name: meaning}, name))
            ways.append((f"from {dots}{parent[2:]} import {last}", {last: module}, f"{last}.{name}"))
        return self._random.sample(ways, len(ways))

    def _local_beside(self, lines):
        local = self._random.choice(LOCALS)
        return "z" if any(local in each for each in lines) else local

    @property
    def text(self):
        listing = f"__all__ = {self._listed}" if self._listed else ""
        return "\n\n\n".join(filter(None, ["\n".join(self._imports), listing, *self._body])) + "\n"


def program_and_call(seed):
    """Give the files of a program that `main.py` runs, and the arguments of a refactoring."""
    random, known = Random(seed), []
    modules = [Module(name, random, known) for name in random.sample(MODULES, len(MODULES))]
    for module in modules:
        for name in random.sample(NAMES, 3):
            module.define(name)
    main, package = Module("main", random, known), Module("p", random, known)
    relayed = list(filter(None, map(package.relay, random.sample(known, random.randrange(3)))))
    for target in (*known, *relayed):
        main.show(target)
    files = {file_of(each.name): each.text for each in (*modules, main)}
    files |= {"p/__init__.py": package.text, "p/q/__init__.py": ""}
    module, name, _ = random.choice(known)
    file, other = file_of(module.name), random.choice([each for each in MODULES if each != module.name])
    elsewhere = random.choice(["", "p/", "p/q/", "p/r/"]) + random.choice(LOCALS)
    calls = [
        {"file": f"{file}::{name}", "name": random.choice(LOCALS)},
        {"file": f"{file}::{name}", "to": file_of(other)},
        {"file": f"{file}::{name}", "to": elsewhere + ".py"},
        {"file": file, "to": elsewhere + ".py"},
        {"file": "p/q", "to": elsewhere},
    ]
    return files, random.choice(calls)
