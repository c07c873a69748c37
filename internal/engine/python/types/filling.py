"""Fills in the classes of plain data whose constructors do not take their fields."""

from __future__ import annotations

import ast
import inspect
import sys
from typing import TYPE_CHECKING, Any, Callable

from .callables import Callee
from .declared import Declared
from .shapes import SCALAR_KINDS, Param, Type
from .usage import Usage

if TYPE_CHECKING:
    from .typer import Typer

_DEFAULTS = (*SCALAR_KINDS, list, dict)
# Past this many, a class is a store of settings, and the search would not find the few that matter.
_MOST_FIELDS = 16


def offer(typer: Typer, kind: type, constructor: Callee, setter: Callable[[str, Type], Callee]) -> None:
    """setter registers the assignment of an attribute, by which a written test is read again."""
    described = constructor.result
    assert described is not None
    if not typer.sources.is_ours(kind) or issubclass(kind, (BaseException, *_DEFAULTS)):
        return
    initializer = typer.sources.body(inspect.getattr_static(kind, "__init__"))
    if initializer is None and [param.variadic for param in constructor.params] == [True]:
        _name_keywords(typer, kind, constructor.params[0])
        return
    is_plain = all(method.function.__name__.startswith("__") for method in typer.sources.methods(kind))
    if not is_plain or any(not typer.sources.is_ours(base) for base in kind.__mro__[:-1]):
        return
    fields = _fields(typer, kind, {param.name for param in constructor.params})
    if not 0 < len(fields) <= _MOST_FIELDS or any(param.variadic for param in constructor.params):
        return

    def fill(*args: Any, **keywords: Any) -> Any:
        assigned = {field.name: keywords.pop(field.name) for field in fields if field.name in keywords}
        instance = kind(*args, **keywords)
        for name, value in assigned.items():
            setattr(instance, name, value)
        return instance

    maker = typer.callees[described.name + "#filled"] = Callee(
        described.name + "#filled", kind.__name__, "function", fill
    )
    maker.params, maker.positional, maker.assigned = constructor.params + fields, constructor.positional, len(fields)
    maker.result, maker.code = described, kind
    described.makers[:] = [maker]
    for field in fields:
        assignment = setter(f"{described.name}.{field.name}", described)
        assignment.params, assignment.positional = [Param(field.name, field.type)], 1


def _name_keywords(typer: Typer, kind: type, rest: Param) -> None:
    """A library's base takes the annotated attributes of a model by name."""
    fields = [field for field in _annotated(typer, kind) if not field.type.guessed]
    if rest.type.kind in ("record", "map") and fields:
        for field in fields:
            field.optional = True
        rest.type = Type("record").but(fields=fields[:_MOST_FIELDS], guessed=True)


def _annotated(typer: Typer, kind: type) -> list[Param]:
    found: dict[str, Param] = {}
    for base in filter(typer.sources.is_ours, kind.__mro__[::-1]):
        for name, annotation in getattr(base, "__annotations__", {}).items():
            if name[0] != "_" and "ClassVar" not in str(annotation) and not name.isupper():
                declared = Declared(typer, vars(sys.modules[base.__module__]), name, kind)
                found[name] = Param(name, declared.read(annotation), hasattr(kind, name))
    return list(found.values())


def _fields(typer: Typer, kind: type, taken: set[str]) -> list[Param]:
    """Returns the public attributes that no argument of the constructor decides."""
    found = {field.name: field for field in _annotated(typer, kind)}
    for base in kind.__mro__[-2::-1]:
        for name, value in vars(base).items():
            if name[0] != "_" and not name.isupper() and name not in found and type(value) in _DEFAULTS:
                found[name] = Param(name, _like(typer, name, value), optional=True)
    for body, use in typer.sources.attribute_uses(kind):
        statement = body.parents[use]
        if type(use.ctx) is not ast.Store or use.attr[0] == "_":
            continue
        try:
            value = ast.literal_eval(statement.value)
        except (ValueError, TypeError, AttributeError):
            taken = taken | {use.attr}
            continue
        known = found[use.attr].type if use.attr in found else _like(typer, use.attr, value)
        if isinstance(statement, ast.AnnAssign):
            known = Declared(typer, body.function.__globals__, use.attr, kind).read(ast.unparse(statement.annotation))
        found[use.attr] = Param(use.attr, known, optional=True)
    return [field for name, field in found.items() if name not in taken]


def _like(typer: Typer, name: str, default: object) -> Type:
    if default is None:
        return typer.guess(name, Usage())
    return typer.guesser.of_value(default).but(samples=[]).as_guess()
