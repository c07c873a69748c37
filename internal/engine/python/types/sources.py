"""The project's functions as syntax, joined to the objects that their names stand for."""

from __future__ import annotations

import ast
import builtins
import functools
import importlib
import inspect
import re
import sys
from types import FunctionType, ModuleType
from typing import Any

from ..adapters import libraries
from ..rewrite.loader import Loader
from ..rewrite.statements import FUNCTIONS, first_line, top_level
from ..worker.wrapping import original

MISSING: Any = object()
_MOST_LAYERS = 10
MUTATORS = frozenset(
    "append appendleft extend insert pop popleft popitem remove discard clear add update setdefault sort reverse "
    "move_to_end write put".split()
)


def is_lazy(thing: Any) -> bool:
    """Reports whether an object is a proxy, which any look at it would make do its work, or fail."""
    kind = type(thing)
    if kind.__module__ == "builtins" or issubclass(kind, (type, ModuleType)):
        return False
    if any("__class__" in vars(base) for base in kind.__mro__[:-1]):
        return True
    try:
        for name in ("__dict__", "__name__", "__wrapped__"):
            getattr(thing, name, None)
    except Exception:
        return True
    return False


def is_code(thing: Any) -> bool:
    return isinstance(thing, type) or inspect.isroutine(thing)


def unwrap(thing: Any) -> FunctionType | None:
    """Returns the function that was written, beneath its descriptors and decorators."""
    inner = _layers(thing)[-1]
    return inner if type(inner) is FunctionType else None


def _layers(thing: Any) -> list[Any]:
    """Returns a thing, and what it wraps in turn."""
    found = [original(thing)]
    while len(found) < _MOST_LAYERS and not is_lazy(found[-1]):
        thing = found[-1]
        holds = getattr(thing, "__dict__", {})
        inner = next((holds[key] for key in ("__wrapped__", "func", *libraries.WRAPPED) if key in holds), None)
        if isinstance(thing, (property, functools.partial)):
            inner = thing.fget if isinstance(thing, property) else thing.func
        elif isinstance(thing, (staticmethod, classmethod)) or inspect.ismethod(thing):
            inner = thing.__func__
        elif inner is None and isinstance(thing, FunctionType) and _only_forwards(thing):
            inner = next((cell for cell in _cells(thing) if type(cell) is FunctionType and cell is not thing), None)
        if inner is None:
            break
        found.append(original(inner))
    return found


def _only_forwards(function: FunctionType) -> bool:
    return "<locals>" in function.__qualname__ and bool(function.__code__.co_flags & inspect.CO_VARARGS)


def _cells(function: FunctionType) -> list[Any]:
    try:
        return [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        return []


class Body:
    """One function's syntax, as it was before the rewrite."""

    def __init__(self, node: Any, function: FunctionType, owner: type | None) -> None:
        self.node = node
        self.function = function
        self.path = function.__code__.co_filename
        self.owner = owner
        self.params: list[str] = [arg.arg for arg in (*node.args.posonlyargs, *node.args.args)]
        self.nodes: list[Any] = []
        self.parents: dict[ast.AST, Any] = {}
        self.names: dict[str, list[ast.Name]] = {}
        self.imports: dict[str, tuple[str, str]] = {}
        self.declared_global: set[str] = set()
        self._index()
        self.locals = {name for name, uses in self.names.items() if any(type(use.ctx) is ast.Store for use in uses)}
        self.locals.update(part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg))
        self.locals -= self.declared_global
        # The variables of the function that made this one, with their values.
        self.captured = dict(zip(function.__code__.co_freevars, _cells(function)))
        self.captured.pop("__class__", None)

    @classmethod
    def of_statements(cls, statements: list[ast.stmt], module: ModuleType) -> Body:
        """Returns statements from the top of a module as if they were a function's."""
        node: Any = ast.parse("def _(): pass").body[0]
        node.body = statements
        return cls(node, FunctionType(compile("", str(module.__file__), "exec"), vars(module)), None)

    @property
    def module(self) -> str:
        return str(self.function.__globals__.get("__name__"))

    @functools.cached_property
    def words(self) -> set[str]:
        """Returns the names in it, and in its annotations."""
        return {*self.names, *re.findall(r"\w+", ast.unparse(self.node.args))}

    def is_given(self, node: ast.AST) -> bool:
        """Reports whether an expression may stem from a parameter."""
        pending = [node]
        seen: set[str] = set()
        while pending:
            for name in {getattr(part, "id", "") for part in ast.walk(pending.pop())} & self.locals - seen:
                seen.add(name)
                stores = [use for use in self.names[name] if type(use.ctx) is ast.Store]
                if name in self.params or not stores:
                    return True
                pending += map(self._source, stores)
        return False

    def _source(self, target: ast.AST) -> ast.AST:
        """Returns the expression from which a variable gets its value."""
        while isinstance(target, ast.expr) and not isinstance(target, ast.NamedExpr):
            target = self.parents[target]
        sources = (getattr(target, field, None) for field in ("value", "iter", "context_expr"))
        return next(filter(None, sources), target)

    def _index(self) -> None:
        statements = self.node.body if isinstance(self.node.body, list) else [self.node.body]
        pending = [(statement, self.node) for statement in reversed(statements)]
        while pending:
            node, parent = pending.pop()
            self.nodes.append(node)
            self.parents[node] = parent
            if type(node) is ast.Name:
                self.names.setdefault(node.id, []).append(node)
                continue
            if type(node) is ast.Global:
                self.declared_global.update(node.names)
            elif type(node) is ast.Import:
                for alias in node.names:
                    top = alias.name.partition(".")[0]
                    self.imports[alias.asname or top] = (alias.name if alias.asname else top, "")
            elif type(node) is ast.ImportFrom:
                module = "." * node.level + (node.module or "")
                self.imports.update((alias.asname or alias.name, (module, alias.name)) for alias in node.names)
            if type(node) is not ast.Constant:
                pending.extend((child, node) for child in reversed(list(ast.iter_child_nodes(node))))

    @property
    def receiver(self) -> str:
        """Returns the name of a method's self or cls."""
        is_static = any(getattr(d, "id", "") == "staticmethod" for d in getattr(self.node, "decorator_list", ()))
        return self.params[0] if self.owner and self.params and not is_static else ""

    def resolve(self, node: ast.AST) -> Any:
        """Returns what a name or dotted name stands for, through modules and classes. A proxy counts as MISSING."""
        thing = self.resolve_even_lazy(node)
        return MISSING if is_lazy(thing) else original(thing)

    def resolve_even_lazy(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Attribute) and self.owner and is_super(node.value):
            bases = (vars(base) for base in self.owner.__mro__[1:])
            return next((members[node.attr] for members in bases if node.attr in members), MISSING)
        if isinstance(node, ast.Attribute):
            is_own = getattr(node.value, "id", None) == self.receiver
            holder = self.owner if is_own else self.resolve(node.value)
            if isinstance(holder, type):
                return inspect.getattr_static(holder, node.attr, MISSING)
            return _module_attribute(holder, node.attr) if isinstance(holder, ModuleType) else MISSING
        if not isinstance(node, ast.Name):
            return MISSING
        if node.id in self.imports:
            module, name = self.imports[node.id]
            try:
                imported = importlib.import_module(module, self.function.__globals__.get("__package__"))
            except Exception:
                return MISSING
            return _module_attribute(imported, name) if name else imported
        if node.id in self.locals:
            return self.owner if node.id == self.receiver == "cls" else MISSING
        return self.function.__globals__.get(node.id, vars(builtins).get(node.id, MISSING))

    def call_of(self, node: ast.AST) -> ast.Call | None:
        """Returns the call in which an expression is what is called."""
        parent = self.parents.get(node)
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def changes(self, node: ast.AST) -> bool:
        """Reports whether the code assigns to an expression or to a part of it, or calls a method that mutates it."""
        while not isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
            parent = self.parents.get(node)
            if not isinstance(parent, (ast.Attribute, ast.Subscript)) or parent.value is not node:
                return self.call_of(node) is not None and getattr(node, "attr", "") in MUTATORS
            node = parent
        return True

    def own_attributes(self) -> list[ast.Attribute]:
        uses = (self.parents[use] for use in self.names.get(self.receiver, ()))
        return [use for use in uses if isinstance(use, ast.Attribute)]

    def returns(self) -> list[ast.expr]:
        """Returns the expressions that the function itself returns, leaving out those of nested functions."""
        if isinstance(self.node, ast.Lambda):
            return [self.node.body]
        return [node.value for node in top_level(self.node.body) if isinstance(node, ast.Return) and node.value]


def is_super(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "super"


def _module_attribute(module: ModuleType, name: str) -> Any:
    try:
        return getattr(module, name)
    except Exception:
        return MISSING


class Sources:
    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self._trees: dict[str, ast.Module] = {}
        self._functions: dict[str, dict[int, Any]] = {}
        self._bodies: dict[FunctionType, Body | None] = {}
        self._in_use: dict[type, list[Body]] = {}
        # The functions that the worker failed to read, each with the message.
        self.faults: dict[Body, str] = {}

    def tree(self, path: str) -> ast.Module:
        if path not in self._trees:
            self._trees[path] = ast.parse(self.loader.text(path), path)
        return self._trees[path]

    def is_ours(self, kind: type) -> bool:
        return self.loader.holds(sys.modules.get(kind.__module__))

    def is_our_module(self, thing: Any) -> bool:
        path = vars(thing).get("__file__") or "" if issubclass(type(thing), ModuleType) else ""
        return path.endswith(".py") and self.loader.in_project(path)

    def layers(self, thing: Any) -> list[Body]:
        """Returns the syntax of a function and of the project's wrappers around it."""
        functions = [layer for layer in _layers(thing) if type(layer) is FunctionType]
        return [body for body in map(self._own_body, functions) if body]

    def body(self, thing: Any) -> Body | None:
        """Returns the syntax of a function, if it is the project's."""
        function = unwrap(thing)
        return self._own_body(function) if function else None

    def _own_body(self, function: FunctionType) -> Body | None:
        if function not in self._bodies:
            node = self._node(function)
            self._bodies[function] = node and Body(node, function, _owner(function))
        return self._bodies[function]

    def _node(self, function: FunctionType) -> Any:
        path, line = function.__code__.co_filename, function.__code__.co_firstlineno
        if not self.loader.in_project(path):
            return None
        if path not in self._functions:
            self._functions[path] = {}
            self._collect(self.tree(path).body, self._functions[path])
        return self._functions[path].get(line)

    def _collect(self, body: list[ast.stmt], found: dict[int, Any]) -> None:
        for node in top_level(body):
            if isinstance(node, FUNCTIONS):
                found[first_line(node)] = node
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                self._collect(node.body, found)
            elif isinstance(value := getattr(node, "value", None), ast.Lambda):
                found[value.lineno] = value

    def methods(self, kind: type) -> list[Body]:
        members = [member for base in kind.__mro__[:-1] if self.is_ours(base) for member in vars(base).values()]
        members += [member.fset for member in members if issubclass(type(member), property)]
        return [body for body in map(self.body, members) if body]

    def methods_in_use(self, kind: type) -> list[Body]:
        """Leaves out the inherited methods that have no dealings with those of the module under test."""
        if kind not in self._in_use:
            methods = self.methods(kind)
            named = {method: {getattr(node, "attr", "") for node in method.nodes} for method in methods}
            own = {method.function.__name__ for method in methods if method.path in self.loader.own}
            hooks = _closure({name for name in own if name[0] == "_" and name[-1] != "_"}, named, backwards=True)
            used = _closure({*own, *hooks, *(name for name in dir(kind) if name.startswith("__"))}, named)
            self._in_use[kind] = [method for method in methods if not own or method.function.__name__ in used]
        return self._in_use[kind]

    def attribute_uses(self, kind: type) -> list[tuple[Body, ast.Attribute]]:
        return [(method, use) for method in self.methods(kind) for use in method.own_attributes()]

    def everything(self, namespace: dict[str, Any]) -> list[Body]:
        """Returns the functions and methods that a module defines."""
        bodies: list[Body | None] = []
        for value in list(namespace.values()):
            if issubclass(type(value), type):
                bodies += self.methods(value) if value.__module__ == namespace["__name__"] else []
            elif callable(value):
                bodies.append(self.body(value))
        return [body for body in dict.fromkeys(bodies) if body and body.function.__globals__ is namespace]


def _closure(names: set[str], named: dict[Body, set[str]], backwards: bool = False) -> set[str]:
    """Adds to some methods' names those that they use, or else those that use them, however indirectly."""
    size = -1
    while size < (size := len(names)):
        for method, used in named.items():
            if backwards and used & names:
                names.add(method.function.__name__)
            elif not backwards and method.function.__name__ in names:
                names |= used
    return names


def _owner(function: FunctionType) -> type | None:
    holder: Any = None
    for part in function.__qualname__.split(".")[:-1]:
        holder = function.__globals__.get(part) if holder is None else getattr(holder, part, None)
        if not issubclass(type(holder), type):
            return None
    return holder if isinstance(holder, type) else None
