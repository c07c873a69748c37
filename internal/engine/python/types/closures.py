"""Describes the functions that functions return, such as a decorator and its wrapper, so that a test can call them."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Any

from ..rewrite.statements import top_level
from .callables import Callee
from .declared import Declared
from .shapes import Param, Type
from .sources import Body
from .tracer import Tracer
from .usage import Usage

if TYPE_CHECKING:
    from .typer import Typer


def describe(typer: Typer, callee: Callee, body: Body, outer: Any) -> Type | None:
    """outer is the syntax of the callee: the function of the body, or one that is nested in it."""
    node = _returned(outer)
    if node is None:
        return None
    callee.result_name = getattr(node, "name", "function").strip("_")
    kind = Type("instance", callee.id + "()")
    call = typer.callees[kind.name] = Callee(kind.name, "()", "method", lambda f, *args: f(*args))
    call.receiver, call.params = kind, [_param(typer, body, arg) for arg in _required(node)]
    if node.args.vararg and not call.params:
        # One argument shows that a wrapper hands on what it gets.
        call.params.append(Param("value", Type("int").as_guess()))
    call.positional = len(call.params)
    call.result = describe(typer, call, body, node)
    call.reads = call.result is None
    kind.methods.append(call)
    kind.makers.append(callee)
    return kind


def _returned(outer: Any) -> ast.FunctionDef | ast.Lambda | None:
    """Returns the nested function that is a function's only result."""
    statements = [ast.Return(outer.body)] if isinstance(outer, ast.Lambda) else list(top_level(outer.body))
    nested = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
    values = [node.value for node in statements if isinstance(node, ast.Return) and node.value]
    found = [nested.get(getattr(value, "id", ""), value) for value in values]
    return found[0] if len(found) == 1 and isinstance(found[0], (ast.FunctionDef, ast.Lambda)) else None


def _required(node: ast.FunctionDef | ast.Lambda) -> list[ast.arg]:
    return node.args.args[: len(node.args.args) - len(node.args.defaults)]


def _param(typer: Typer, body: Body, arg: ast.arg) -> Param:
    usage = Tracer(typer.sources, body).name(arg.arg, Usage())
    hint = ast.unparse(arg.annotation) if arg.annotation else Any
    return Param(arg.arg, Declared(typer, body.function.__globals__, arg.arg).read(hint, lambda: usage))
