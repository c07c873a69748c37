"""The project's functions as syntax, joined to the objects that their names stand for."""

from __future__ import annotations

import ast
import builtins
import functools
import importlib
import inspect
import sys
from types import FunctionType, ModuleType
from typing import Any

from .loader import Loader
from .statements import FUNCTIONS, first_line, top_level

MISSING: Any = object()
MUTATORS = frozenset(
    "append appendleft extend insert pop popleft popitem remove discard clear add update setdefault sort reverse "
    "move_to_end write put".split()
)


def unwrap(thing: Any) -> FunctionType | None:
    """Returns the function that was written, beneath its descriptors and decorators."""
    for _ in range(10):
        holds = getattr(thing, "__dict__", {})
        inner = next((holds[key] for key in ("__wrapped__", "func", "callback") if key in holds), None)
        if isinstance(thing, (property, functools.partial)):
            inner = thing.fget if isinstance(thing, property) else thing.func
        elif isinstance(thing, (staticmethod, classmethod)) or inspect.ismethod(thing):
            inner = thing.__func__
        elif inner is None and isinstance(thing, FunctionType) and _only_forwards(thing):
            inner = next((cell for cell in _cells(thing) if isinstance(cell, FunctionType) and cell is not thing), None)
        if inner is None:
            break
        thing = inner
    return thing if isinstance(thing, FunctionType) else None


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
        """Returns what a name or dotted name stands for, through modules and classes, or MISSING."""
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

    def changes(self, node: ast.AST) -> bool:
        """Reports whether the code assigns to an expression or to a part of it, or calls a method that mutates it."""
        while not isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
            parent = self.parents.get(node)
            if not isinstance(parent, (ast.Attribute, ast.Subscript)) or parent.value is not node:
                return isinstance(parent, ast.Call) and parent.func is node and getattr(node, "attr", "") in MUTATORS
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

    def tree(self, path: str) -> ast.Module:
        if path not in self._trees:
            self._trees[path] = ast.parse(self.loader.text(path), path)
        return self._trees[path]

    def is_ours(self, kind: type) -> bool:
        return self.loader.in_project(getattr(sys.modules.get(kind.__module__), "__file__", None) or "")

    def body(self, thing: Any) -> Body | None:
        """Returns the syntax of a function, if it is the project's."""
        function = unwrap(thing)
        if function is None:
            return None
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
        members += [member.fset for member in members if isinstance(member, property)]
        return [body for body in map(self.body, members) if body]

    def everything(self, namespace: dict[str, Any]) -> list[Body]:
        """Returns the functions and methods that a module defines."""
        bodies: list[Body | None] = []
        for value in list(namespace.values()):
            if issubclass(type(value), type):
                bodies += self.methods(value) if value.__module__ == namespace["__name__"] else []
            elif callable(value):
                bodies.append(self.body(value))
        return [body for body in dict.fromkeys(bodies) if body and body.function.__globals__ is namespace]


def _owner(function: FunctionType) -> type | None:
    holder: Any = None
    for part in function.__qualname__.split(".")[:-1]:
        holder = function.__globals__.get(part) if holder is None else getattr(holder, part, None)
        if not isinstance(holder, type):
            return None
    return holder if isinstance(holder, type) else None
