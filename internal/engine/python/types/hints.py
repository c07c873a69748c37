"""Evaluates annotations, including those that Python itself cannot: strings, and names that only type checkers see."""

from __future__ import annotations

import ast
import builtins
import re
import typing
from typing import Any

from ..rewrite.statements import top_level
from .sources import MISSING, Sources

_DOC_WORDS = {"string": "str", "integer": "int", "boolean": "bool", "number": "float", "function": "Callable"}


class _Unions(ast.NodeTransformer):
    """Spells A | B as Union[A, B], which old versions and forward references accept too."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.BitOr):
            return node
        return ast.Subscript(
            ast.Name("__union__", ast.Load()), ast.Tuple([node.left, node.right], ast.Load()), ast.Load()
        )


class _Namespace(dict[str, Any]):
    def __init__(self, hints: Hints, module: dict[str, Any]) -> None:
        super().__init__(__union__=typing.Union)
        self.hints = hints
        self.module = module

    def __missing__(self, name: str) -> Any:
        for scope in (self.module, vars(builtins)):
            if name in scope:
                return scope[name]
        # An alias may name itself.
        self[name] = Any
        found = self._declared(name)
        self[name] = getattr(typing, name, Any) if found is MISSING else found
        return self[name]

    def _declared(self, name: str) -> Any:
        """Runs the one statement that would bind a name for a type checker."""
        path = self.module.get("__file__") or ""
        if not self.hints.sources.loader.in_project(path):
            return MISSING
        for node in top_level(self.hints.sources.tree(path).body):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                for alias in node.names:
                    if (alias.asname or alias.name.partition(".")[0]) == name:
                        return self._import(node, alias, name)
            elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if getattr(target, "id", "") == name:
                    return self.hints.evaluate(ast.unparse(node.value), self.module)
        return MISSING

    def _import(self, node: ast.Import | ast.ImportFrom, alias: ast.alias, name: str) -> Any:
        only = ast.Import([alias]) if isinstance(node, ast.Import) else ast.ImportFrom(node.module, [alias], node.level)
        scope = {key: self.module.get(key) for key in ("__name__", "__package__", "__spec__")}
        try:
            exec(ast.unparse(only), scope)
        except Exception:
            return MISSING
        return scope[name]


class Hints:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._namespaces: dict[int, _Namespace] = {}
        self._values: dict[tuple[int, str], Any] = {}

    def evaluate(self, annotation: Any, module: dict[str, Any]) -> Any:
        """Returns the type that an annotation stands for, which is Any where it cannot be worked out."""
        for _ in range(4):
            if isinstance(annotation, typing.ForwardRef):
                annotation = annotation.__forward_arg__
            if not isinstance(annotation, str):
                return annotation
            key = id(module), annotation
            if key not in self._values:
                self._values[key] = self._run(annotation, module)
            annotation = self._values[key]
        return Any

    def _run(self, text: str, module: dict[str, Any]) -> Any:
        namespace = self._namespaces.setdefault(id(module), _Namespace(self, module))
        try:
            tree = ast.fix_missing_locations(_Unions().visit(ast.parse(text.strip(), mode="eval")))
            return eval(compile(tree, "<annotation>", "eval"), {}, namespace)
        except Exception:
            return Any


def documented_type(doc: str, name: str) -> str | None:
    """Returns the type that a Sphinx, Google or numpydoc docstring gives a parameter, as an annotation."""
    if name not in doc:
        return None
    forms = rf":type {name}: *(.+)|:param +(\S.*?) +{name}:|^\s*{name} \((.+?)\):|^\s*{name} : (.+)"
    found = re.search(forms, doc, re.MULTILINE)
    if not found:
        return None
    text = re.sub(r",? *optional|, *default.*|[`~]|:class:", "", next(filter(None, found.groups())))
    text = re.sub(r"(\w+) of (\w+)", r"\1[\2]", re.sub(r",? or ", " | ", text))
    text = text if "[" in text else text.replace(",", " |")
    return re.sub(r"\w+", lambda word: _DOC_WORDS.get(word[0].lower(), word[0]), text)
