"""Describes syntax trees, which a test gets by parsing a line of Python and checks as text."""

from __future__ import annotations

import ast
import functools
import keyword
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .callables import Callee
from .shapes import Param, Type, one_of

if TYPE_CHECKING:
    from .typer import Typer

_SOURCES = [
    "total = price + 1",
    "print(name)",
    "count: int = 0",
    "count: int",
    "count += 1",
    "import json",
    "import os.path as path",
    "from os import path",
    "def double(x): return x * 2",
    "async def load(): await fetch()",
    "def items(): yield 1",
    "def items(): yield from source",
    "class Point: pass",
    "class Point(Base): pass",
    "if ready: start()",
    "for item in items: print(item)",
    "while ready: step()",
    "with lock: step()",
    "try: step()\nexcept OSError: pass",
    "raise ValueError(name)",
    "assert ready",
    "return total",
    "name",
    "1",
    "'text'",
    "f'Hello {name}'",
    "user.name",
    "items[0]",
    "price + 1",
    "price < 10",
    "ready and valid",
    "not ready",
    "lambda x: x",
    "[1, 2]",
    "[1, *rest]",
    "(1, 2)",
    "{1, 2}",
    "{'size': 1}",
    "{'size': 1, **defaults}",
    "{**defaults, 'size': 1}",
    "[x for x in items]",
    "print(*items, sep=name)",
]
# The ways from a parsed module to a node, each as a test spells it.
_PARTS: dict[str, Any] = {
    "": lambda tree: tree,
    ".body[0]": lambda tree: tree.body[0],
    ".body[0].value": lambda tree: tree.body[0].value,
}
# Names that the code compares with, each of which gets a source of its own.
_MOST_NAMES = 8


@functools.cache
def parser_of(kind: type) -> ModuleType | None:
    """Returns the module that parses to nodes of a class: ast, or a fork that has its functions."""
    root = next((base for base in kind.__mro__ if base.__name__ == "AST"), None)
    for name, module in list(sys.modules.items()) if root else ():
        space = vars(module) if type(module) is ModuleType else {}
        if space.get("AST") is root and getattr(space.get("parse"), "__module__", "") == name and "dump" in space:
            return module
    return None


def type_of(typer: Typer, kind: type) -> Type | None:
    """Describes a node of a class, if one of the sources has such a node."""
    parser = parser_of(kind)
    if parser is None:
        return None
    id_ = f"{parser.__name__}:parse#{kind.__name__}"
    if id_ in typer.callees:
        return typer.callees[id_].result
    code = list(ast.walk(typer.sources.tree(typer.path)))
    for part in _PARTS:
        make = functools.partial(_node, parser, part)
        sources = [source for source in _candidates(code) if isinstance(make(source), kind)]
        if sources:
            maker = typer.callees[id_] = Callee(id_, "parse", "function", make)
            sources.sort(key=lambda source: not _is_named_in(code, parser, source))
            maker.params, maker.positional, maker.part = [Param("source", one_of(*sources))], 1, part
            maker.result = Type("instance", f"{parser.__name__}:{kind.__name__}")
            maker.result.makers.append(maker)
            return maker.result
    return None


def _node(parser: ModuleType, part: str, source: str) -> Any:
    try:
        return _PARTS[part](parser.parse(source))
    except (SyntaxError, AttributeError, IndexError):
        return None


def _candidates(code: list[ast.AST]) -> list[str]:
    operands = [operand for node in code if isinstance(node, ast.Compare) for operand in ast.walk(node)]
    texts = [node.value for node in operands if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    names = [text for text in dict.fromkeys(texts) if text.isidentifier() and not keyword.iskeyword(text)]
    return _SOURCES + [f"{name}(value)" for name in names[:_MOST_NAMES]]


def _is_named_in(code: list[ast.AST], parser: ModuleType, source: str) -> bool:
    """Reports whether the code names the class of a source's statement, and so likely does something with it."""
    kind = type(parser.parse(source).body[0]).__name__
    return any(getattr(node, "attr", "") == kind or getattr(node, "name", "") == "visit_" + kind for node in code)


def as_text(node: Any) -> tuple[str, str] | None:
    """Returns the function that shows a node best, and what it shows. Anything but a node gives None."""
    parser = parser_of(node.__class__)
    if parser is None:
        return None
    try:
        return f"{parser.__name__}:unparse", parser.unparse(node)
    except AttributeError:
        # The parser has no such function, or a node that the code made lacks its position.
        return f"{parser.__name__}:dump", parser.dump(node)
