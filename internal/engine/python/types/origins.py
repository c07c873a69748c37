"""Works out what the names of a module were made from as it loaded.

The guard has noted the lines that read a variable or a file, through whatever library. The syntax says where those
values went, and which lines asked about the platform, the clock or the module's own place.
"""

from __future__ import annotations

import ast
import enum
import sys
from importlib.util import resolve_name
from types import ModuleType
from typing import Any

from ..rewrite.statements import FUNCTIONS
from . import standard
from .sources import MISSING, Body, Sources


class Origin(enum.IntEnum):
    """A value that has several origins has the greatest."""

    CONSTANT = 0
    # The platform, the clock, the project's folder, or a package that assay knows nothing of.
    MACHINE = 1
    # A variable, or a file that is missing or lies outside the project.
    SETTING = 2
    # A file that git ignores.
    SECRET = 3


class _Module:
    def __init__(self, module: ModuleType, path: str) -> None:
        self.module = module
        self.path = path
        self.scope = Body.of_statements([], module)
        # By name, which is dotted for a member of a class.
        self.origins: dict[str, Origin] = {}
        # The other modules' names that it imports.
        self.imports: dict[str, tuple[str, str]] = {}
        # The statements among which the surroundings chose the one that gave a name its value.
        self.choices: dict[str, list[ast.stmt]] = {}


class Origins:
    def __init__(self, sources: Sources, exposed: dict[tuple[str, int], Origin]) -> None:
        self.sources = sources
        self.exposed = exposed
        self._modules: dict[str, _Module] = {}
        self._functions: dict[Body, Origin] = {}
        # A module that has read something, as the tests' set-up may, can assign it to another's name.
        readers = {path for path, _ in exposed}
        for name, module in list(sys.modules.items()):
            if sources.is_our_module(module) and module.__file__ in readers:
                self._module(name)

    def of(self, module: str, dotted: str) -> Origin:
        """Returns the origin of a module's name, or of an attribute of what that names."""
        known = self._module(module)
        if known is None:
            return Origin.CONSTANT
        root, _, rest = dotted.partition(".")
        value = vars(known.module).get(root)
        if rest and issubclass(type(value), type):
            return max(known.origins.get(root, Origin.CONSTANT), self.of_member(value, rest.partition(".")[0]))
        return known.origins.get(root, Origin.CONSTANT)

    def of_member(self, kind: Any, name: str = "") -> Origin:
        """Returns the origin of a class's attribute, or with no name the greatest of all."""
        found = [Origin.CONSTANT]
        for base in kind.__mro__:
            known, key = self._module(base.__module__), f"{base.__qualname__}.{name}"
            if known and name:
                found.append(known.origins.get(key, Origin.CONSTANT))
            elif known:
                found += [origin for other, origin in known.origins.items() if other.startswith(key)]
        return max(found)

    def of_own_member(self, kind: type, name: str) -> Origin:
        """Returns the origin of what a class itself assigns to an attribute."""
        known = self._module(kind.__module__)
        return known.origins.get(f"{kind.__qualname__}.{name}", Origin.CONSTANT) if known else Origin.CONSTANT

    def is_imported(self, module: str, name: str) -> bool:
        known = self._module(module)
        return known is not None and name in known.imports

    def choices(self, module: str, name: str) -> tuple[ModuleType, list[ast.stmt]] | None:
        """Returns the statements that may bind a name on another machine, if the surroundings choose among some."""
        seen = set()
        while (module, name) not in seen:
            seen.add((module, name))
            known = self._module(module)
            if known and name in known.choices:
                return known.module, known.choices[name]
            module, name = known.imports.get(name, (module, name)) if known else (module, name)
        return None

    def of_expression(self, module: str, node: ast.AST) -> Origin:
        known = self._module(module)
        return self._expression(known, node, "") if known else Origin.CONSTANT

    def _module(self, name: str) -> _Module | None:
        if name in self._modules:
            return self._modules[name]
        module = sys.modules.get(name)
        if module is None or not self.sources.is_our_module(module):
            return None
        known = self._modules[name] = _Module(module, str(module.__file__))
        tree = self.sources.tree(known.path)
        is_secret = self.sources.loader.is_secret(known.path)
        try:
            self._block(known, tree.body, Origin.SECRET if is_secret else Origin.CONSTANT, "")
        except RecursionError:
            # Of a module that is nested too deeply to follow, no name is known to be constant.
            for other in vars(module):
                self._bind(known, other, Origin.MACHINE)
        self._assigned_by_functions(known, tree)
        return known

    def _assigned_by_functions(self, known: _Module, tree: ast.Module) -> None:
        for function in tree.body:
            declarations = [node for node in getattr(function, "body", ()) if isinstance(node, ast.Global)]
            for name in (name for declaration in declarations for name in declaration.names):
                lines = range(function.lineno, (function.end_lineno or 0) + 1)
                self._bind(known, name, max(self.exposed.get((known.path, line), Origin.MACHINE) for line in lines))

    def _block(self, known: _Module, statements: list[Any], floor: Origin, prefix: str) -> None:
        """floor is the origin of the conditions that the statements stand under."""
        for node in statements:
            if isinstance(node, ast.ClassDef):
                self._bind(known, prefix + node.name, floor, node)
                self._block(known, node.body, floor, f"{prefix}{node.name}.")
            elif isinstance(node, FUNCTIONS):
                self._bind(known, prefix + node.name, floor, node)
            elif isinstance(node, ast.ImportFrom):
                self._import(known, node, floor)
            elif hasattr(node, "body") or hasattr(node, "cases"):
                self._compound(known, node, floor, prefix)
            else:
                self._simple(known, node, floor, prefix)

    def _compound(self, known: _Module, node: Any, floor: Origin, prefix: str) -> None:
        heads = [getattr(node, field) for field in ("test", "iter", "subject") if hasattr(node, field)]
        heads += [item.context_expr for item in getattr(node, "items", ())]
        if hasattr(node, "handlers"):
            # Which part of a try statement ran depends on what its body read.
            heads += [part for part in node.body if not isinstance(part, (ast.Import, ast.ImportFrom, *FUNCTIONS))]
        floor = max([floor, *(self._expression(known, head, prefix) for head in heads)])
        targets = [getattr(node, "target", None), *(item.optional_vars for item in getattr(node, "items", ()))]
        for target in filter(None, targets):
            self._store(known, target, floor, prefix, None)
        for field in ("body", "handlers", "cases", "orelse", "finalbody"):
            self._block(known, getattr(node, field, []), floor, prefix)

    def _simple(self, known: _Module, node: ast.stmt, floor: Origin, prefix: str) -> None:
        value = getattr(node, "value", None)
        if value is None:
            return
        origin = max(floor, self._expression(known, value, prefix))
        is_chosen = floor or isinstance(value, (ast.IfExp, ast.BoolOp, ast.Subscript))
        for target in getattr(node, "targets", None) or filter(None, [getattr(node, "target", None)]):
            self._store(known, target, origin, prefix, node if is_chosen else None)
        # A call such as config.read(path) fills its receiver.
        if isinstance(node, ast.Expr) and isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
            self._store(known, value.func.value, origin, prefix, None)

    def _store(self, known: _Module, target: Any, origin: Origin, prefix: str, choice: ast.stmt | None) -> None:
        if isinstance(target, ast.Name):
            self._bind(known, prefix + target.id, origin, choice)
        elif isinstance(target, (ast.Attribute, ast.Subscript, ast.Starred)):
            self._store(known, target.value, origin, prefix, None)
        if origin and isinstance(target, ast.Attribute):
            self._store_abroad(known.scope.resolve(target.value), target.attr, origin)
        for part in getattr(target, "elts", ()):
            self._store(known, part, origin, prefix, choice)

    def _store_abroad(self, holder: Any, attr: str, origin: Origin) -> None:
        other = self._module(holder.__name__) if type(holder) is ModuleType else None
        if other:
            self._bind(other, attr, origin)

    def _bind(self, known: _Module, name: str, origin: Origin, choice: ast.stmt | None = None) -> None:
        known.origins[name] = max(origin, known.origins.get(name, origin))
        if origin and choice:
            known.choices.setdefault(name, []).append(choice)

    def _import(self, known: _Module, node: ast.ImportFrom, floor: Origin) -> None:
        try:
            source = resolve_name("." * node.level + (node.module or ""), known.module.__package__)
        except ImportError:
            return
        other = self._module(source)
        names = {alias.asname or alias.name: alias.name for alias in node.names}
        if "*" in names:
            names = {name: name for name in other.origins if "." not in name} if other else {}
        for name, there in names.items():
            known.imports[name] = source, there
            thing = vars(known.module).get(name)
            origin = self.of(source, there)
            if other is None and source in sys.modules and not callable(thing) and type(thing) is not ModuleType:
                origin = Origin(standard.varies(sys.modules[source], there, thing))
            self._bind(known, name, max(floor, origin), node if floor else None)

    def _expression(self, known: _Module, node: Any, prefix: str) -> Origin:
        lines = range(node.lineno, node.end_lineno + 1)
        found = [self.exposed.get((known.path, line), Origin.CONSTANT) for line in lines]
        pending = [node]
        while pending:
            part = pending.pop()
            if isinstance(part, ast.Call):
                found.append(self._result(known.scope.resolve(part.func)))
            if isinstance(part, ast.Name):
                found.append(self._name(known, part, prefix))
            elif isinstance(part, ast.Attribute):
                holder = known.scope.resolve(part.value)
                found.append(self._attribute(holder, part.attr, known.scope.resolve(part)))
            if not isinstance(part, ast.Lambda):
                pending += ast.iter_child_nodes(part)
        return max(found)

    def _name(self, known: _Module, node: ast.Name, prefix: str) -> Origin:
        if node.id == "__file__":
            return Origin.MACHINE
        if type(known.scope.resolve(node)) is ModuleType:
            return Origin.CONSTANT
        return known.origins.get(prefix + node.id) or known.origins.get(node.id, Origin.CONSTANT)

    def _attribute(self, holder: Any, attr: str, thing: Any) -> Origin:
        if isinstance(holder, type) and self.sources.is_ours(holder):
            return self.of_member(holder, attr)
        if not isinstance(holder, ModuleType):
            return Origin(attr in standard.VARYING_NAMES)
        if self.sources.is_our_module(holder):
            return self.of(holder.__name__, attr)
        return Origin(not isinstance(thing, ModuleType) and standard.varies(holder, attr, thing))

    def _result(self, function: Any) -> Origin:
        """Returns the origin of what a call gives, apart from its arguments."""
        if function is MISSING:
            return Origin.CONSTANT
        if isinstance(function, type) and self.sources.is_ours(function):
            steps = [m for m in self.sources.methods(function) if m.function.__name__ in ("__init__", "__post_init__")]
            return max([self.of_member(function), *map(self._function, steps)])
        body = self.sources.body(function)
        return self._function(body) if body else Origin(standard.varies(None, "", function))

    def _function(self, body: Body) -> Origin:
        if body not in self._functions:
            self._functions[body] = Origin.CONSTANT
            self._functions[body] = self.of_expression(body.module, body.node)
        return self._functions[body]
