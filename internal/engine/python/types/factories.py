"""Finds the functions that build an instance of a class from nothing, as a `load()` beside a `Settings` does."""

from __future__ import annotations

import ast
import inspect
import sys
from typing import TYPE_CHECKING, Any

from .callables import Callee
from .shapes import SCALAR_KINDS, Type
from .sources import Body

if TYPE_CHECKING:
    from .typer import Typer

# The search tries no more than the first few makers of a type.
_MOST = 2
_PLAIN_KINDS = frozenset([*SCALAR_KINDS.values(), "literal", "time", "path"])


def offer(typer: Typer, kind: type, described: Type) -> None:
    """Adds them to a class's makers: first, unless its constructor takes only what is easily made up."""
    functions = _builders(typer, kind)
    if len(functions) > 1:
        functions.sort(key=lambda function: not typer.implementations.is_called_by_tests(function))
    makers = [_maker(typer, function, described) for function in functions[:_MOST]]
    needs = [param.type for maker in described.makers[:1] for param in maker.params if not param.optional]
    at = len(described.makers) if all(map(_is_plain, needs)) else 0
    described.makers[at:at] = makers


def _is_plain(kind: Type) -> bool:
    parts = [*kind.options, *filter(None, [kind.elem])]
    return (
        not kind.guessed and kind.kind != "map" and (all(map(_is_plain, parts)) if parts else kind.kind in _PLAIN_KINDS)
    )


def _maker(typer: Typer, function: Any, described: Type) -> Callee:
    id_ = str(typer.names.of(function))
    if function.__module__ == typer.names.module.__name__:
        maker = typer.function(id_, function)
    else:
        # Its options are left out. They mostly name a file to read or a service to ask.
        maker = typer.callees[id_] = Callee(id_, function.__name__, "function", function)
    maker.code, maker.result = function, described
    return maker


def _builders(typer: Typer, kind: type) -> list[Any]:
    """Looks in the class's module and in the packages that hold it."""
    parts = kind.__module__.split(".")
    homes = [sys.modules.get(".".join(parts[:count])) for count in range(len(parts), 0, -1)]
    values = [value for home in homes if home for value in list(vars(home).values())]
    functions = dict.fromkeys(value for value in values if type(value) is type(_builders))
    return [function for function in functions if _builds(typer, function, kind)]


def _builds(typer: Typer, function: Any, kind: type) -> bool:
    if kind.__name__ not in function.__code__.co_names or inspect.iscoroutinefunction(function):
        return False
    body = typer.sources.body(function)
    if body is None or body.function is not function or not typer.names.of(function):
        return False
    params = inspect.signature(function).parameters.values()
    if any(
        param.default is param.empty and param.kind not in (param.VAR_POSITIONAL, param.VAR_KEYWORD) for param in params
    ):
        return False
    returns = body.returns()
    return (
        bool(returns) and all(_is_new(body, value, kind) for value in returns) and not typer.outside.reaches(function)
    )


def _is_new(body: Body, value: Any, kind: type) -> bool:
    """Reports whether an expression is an instance that the function has just made, which no other test shares."""
    if isinstance(value, ast.Name) and value.id in body.locals:
        stores = [body.parents[use] for use in body.names[value.id] if type(use.ctx) is ast.Store]
        return bool(stores) and all(_is_call_of(body, getattr(store, "value", None), kind) for store in stores)
    return _is_call_of(body, value, kind)


def _is_call_of(body: Body, value: Any, kind: type) -> bool:
    return isinstance(value, ast.Call) and body.resolve(value.func) is kind
