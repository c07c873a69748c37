"""Python's binary operators: how each is spelled, what it computes, and what its mutants put in its place."""

from __future__ import annotations

import ast
import operator
from typing import Any, Callable

Binary = Callable[[Any, Any], Any]

_TABLE: list[tuple[type, str, Binary, list[str]]] = [
    (ast.Eq, "==", operator.eq, ["!="]),
    (ast.NotEq, "!=", operator.ne, ["=="]),
    (ast.Lt, "<", operator.lt, ["<=", "!="]),
    (ast.LtE, "<=", operator.le, ["<", "=="]),
    (ast.Gt, ">", operator.gt, [">=", "!="]),
    (ast.GtE, ">=", operator.ge, [">", "=="]),
    (ast.Is, "is", operator.is_, ["is not"]),
    (ast.IsNot, "is not", operator.is_not, ["is"]),
    (ast.In, "in", lambda a, b: a in b, ["not in"]),
    (ast.NotIn, "not in", lambda a, b: a not in b, ["in"]),
    (ast.Add, "+", operator.add, ["-"]),
    (ast.Sub, "-", operator.sub, ["+"]),
    (ast.Mult, "*", operator.mul, ["/"]),
    (ast.Div, "/", operator.truediv, ["*", "//"]),
    (ast.FloorDiv, "//", operator.floordiv, ["/"]),
    (ast.Mod, "%", operator.mod, ["/"]),
    (ast.Pow, "**", operator.pow, ["*"]),
    (ast.LShift, "<<", operator.lshift, [">>"]),
    (ast.RShift, ">>", operator.rshift, ["*"]),
    (ast.BitAnd, "&", operator.and_, ["|"]),
    (ast.BitOr, "|", operator.or_, ["&"]),
    (ast.BitXor, "^", operator.xor, ["&"]),
]
SYMBOLS = {node: symbol for node, symbol, _, _ in _TABLE}
NODES = {symbol: node for node, symbol, _, _ in _TABLE}
OPERATORS = {symbol: apply for _, symbol, apply, _ in _TABLE}
REPLACEMENTS = {symbol: others for _, symbol, _, others in _TABLE}
