"""Reads guard clauses, to learn which value lets a function get on with its work."""

from __future__ import annotations

import ast

from .sources import Body


def passing_truth(body: Body, node: ast.AST) -> bool | None:
    """Returns what a condition must be for the `if` that it is part of not to end the function early, if that could."""
    wanted, parent = False, body.parents.get(node)
    while isinstance(parent, ast.BoolOp) or (isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)):
        wanted ^= isinstance(parent, ast.UnaryOp)
        node, parent = parent, body.parents.get(parent)
    if not isinstance(parent, ast.If) or parent.test is not node:
        return None
    last = parent.body[-1]
    return wanted if isinstance(last, ast.Raise) or (isinstance(last, ast.Return) and _is_empty(last.value)) else None


def _is_empty(value: ast.expr | None) -> bool:
    """Reports whether a result only says that there is none."""
    if isinstance(value, ast.Call):
        return not value.args and not value.keywords and getattr(value.func, "id", "") in ("dict", "list", "set")
    try:
        return value is None or not ast.literal_eval(value)
    except (ValueError, TypeError):
        return False
