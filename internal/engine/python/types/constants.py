"""Collects the literals that the search seeds its inputs with."""

from __future__ import annotations

import ast
import enum
import re
from collections.abc import Iterator
from typing import Any

from ..rewrite.catalog import Json
from ..rewrite.expressions import is_logging
from ..worker.encode import operand
from .origins import Origin, Origins
from .sources import Body

_MOST = 120


def _leaves(value: Any, depth: int = 0) -> Iterator[Any]:
    if type(value) in (str, bytes, int, float, re.Pattern):
        yield value
    elif issubclass(type(value), enum.EnumMeta):
        members: list[Any] = list(value)
        yield from _leaves([part for member in members for part in (member.name.lower(), member.value)], depth + 1)
    elif depth < 3 and type(value) in (list, tuple, set, frozenset, dict):
        items = sorted(value, key=repr) if type(value) in (set, frozenset) else list(value)
        for item in items[:_MOST] + (list(value.values())[:_MOST] if type(value) is dict else []):
            yield from _leaves(item, depth + 1)


def _encode(values: list[Any]) -> list[Json]:
    unique = {(type(leaf), leaf): leaf for value in values for leaf in _leaves(value)}
    return [encoded for encoded in map(operand, unique.values()) if encoded["k"] != "opaque"][:_MOST]


def of_module(namespace: dict[str, Any]) -> list[Json]:
    return _encode([value for name, value in namespace.items() if not name.startswith("__")])


def of_body(body: Body, origins: Origins) -> list[Json]:
    values: list[Any] = []
    for node in body.nodes:
        name = getattr(node, "id", "")
        if type(node) is ast.Constant and not _is_prose(body, node):
            values.append(_as_pattern(body, node) or node.value)
        elif type(node) in (ast.Name, ast.Attribute) and not name.startswith("__") and name not in body.imports:
            if origins.of_expression(body.module, node) < Origin.SETTING:
                values.append(body.resolve(node))
    return _encode(values)


def _is_prose(body: Body, node: Any) -> bool:
    """Reports whether a literal is a docstring or a part of a message, which makes a poor input."""
    if not isinstance(node.value, str):
        return False
    if isinstance(body.parents[node], (ast.Expr, ast.JoinedStr)):
        return True
    while node is not None and not isinstance(node, ast.Raise) and not is_logging(node):
        node = body.parents.get(node)
    return node is not None


def _as_pattern(body: Body, node: ast.Constant) -> re.Pattern[Any] | None:
    call = body.parents[node]
    if not isinstance(call, ast.Call) or call.args[:1] != [node] or getattr(call.func, "attr", "escape") == "escape":
        return None
    try:
        return re.compile(node.value) if body.resolve(call.func.value) is re else None  # type: ignore
    except (re.error, TypeError):
        return None
