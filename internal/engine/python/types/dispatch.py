"""Reads look-ups such as `getattr(self, "do_" + verb)`, to learn which texts name a method."""

from __future__ import annotations

import ast
from typing import Any

from .sources import Body


def endings(body: Body, node: ast.AST) -> list[str]:
    """Returns what an expression must be to complete the name of one of the receiver's members, if that is its use."""
    name: Any = body.parents.get(node)
    name = body.parents.get(name) if isinstance(name, ast.FormattedValue) else name
    call = body.parents.get(name)
    if not isinstance(call, ast.Call) or getattr(call.func, "id", "") != "getattr" or call.args[1:2] != [name]:
        return []
    start = name.values[0] if isinstance(name, ast.JoinedStr) else getattr(name, "left", None)
    is_own = body.owner is not None and getattr(call.args[0], "id", None) == body.receiver
    if not is_own or not isinstance(start, ast.Constant) or not isinstance(start.value, str):
        return []
    prefix = start.value.removesuffix("%s")
    return [member[len(prefix) :] for member in dir(body.owner) if prefix.strip("_") and member.startswith(prefix)]
