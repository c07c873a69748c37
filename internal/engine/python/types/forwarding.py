"""Gives a constructor that hands *args and **kwargs to its base the parameters of that base."""

from __future__ import annotations

import ast
import inspect
from typing import Optional

from .sources import Body, Sources

# A parameter, with the function that declares it.
Declaration = tuple[inspect.Parameter, Optional[Body]]

_REST, _NAMED_REST = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
_BY_NAME = inspect.Parameter.KEYWORD_ONLY


def with_inherited(sources: Sources, params: list[Declaration], body: Body) -> list[Declaration]:
    rests = {param.kind: param.name for param, _ in params if param.kind in (_REST, _NAMED_REST)}
    calls = [node for node in body.nodes if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "__init__"]
    base = sources.body(body.resolve(calls[0].func)) if rests and len(calls) == 1 else None
    # A constructor that also looks into them may take more than its base does.
    if base is None or base is body or any(len(body.names.get(name, ())) != 1 for name in rests.values()):
        return params
    call = calls[0]
    spread = [arg.value for arg in call.args if isinstance(arg, ast.Starred)]
    spread += [keyword.value for keyword in call.keywords if keyword.arg is None]
    if {getattr(value, "id", "") for value in spread} != set(rests.values()):
        return params

    inherited = list(inspect.signature(base.function).parameters.values())[1:]
    theirs = with_inherited(sources, [(param, base) for param in inherited], base)
    by_position = [arg for arg in call.args if not isinstance(arg, ast.Starred)]
    given = sum(getattr(arg, "id", None) != body.receiver for arg in by_position)
    taken = {keyword.arg for keyword in call.keywords} | {param.name for param, _ in params} - set(rests.values())
    own = [(param, home) for param, home in params if param.kind not in rests]
    for index, (param, home) in enumerate(theirs):
        if param.kind in (_REST, _NAMED_REST):
            own += [(param, home)] if param.kind in rests else []
        elif param.name in taken or (index < given and param.kind is not _BY_NAME):
            continue
        elif _REST in rests and param.kind is not _BY_NAME:
            # An optional one is passed by name, which takes a **kwargs.
            is_passable = _NAMED_REST in rests or param.default is param.empty
            own += [(param, home)] if is_passable else []
        elif _NAMED_REST in rests:
            own.append((param.replace(kind=_BY_NAME), home))
    return sorted(own, key=lambda declaration: declaration[0].kind)
