"""Typer's commands, which are click's underneath."""

from __future__ import annotations

import ast
import enum
import typing
from collections.abc import Iterator
from typing import Any

from ...doors import inputs
from ...doors.contract import Adapter, Door
from ...doors.site import Site
from ...types.shapes import Type
from ...types.sources import Body
from .. import part
from ..click import doors_under, of_option


def _claims(site: Site, body: Body) -> bool:
    calls = [node.func for node in getattr(body.node, "decorator_list", ()) if isinstance(node, ast.Call)]
    return any(isinstance(body.resolve(getattr(func, "value", func)), part("typer:Typer")) for func in calls)


def _doors(site: Site) -> Iterator[Door]:
    site.load(r"\.add_typer\(")
    apps = [value for _, _, value in site.variables(lambda value: isinstance(value, part("typer:Typer")))]
    members = [group.typer_instance for app in apps for group in app.registered_groups]
    for app in dict.fromkeys(app for app in apps if app not in members):
        command = part("typer.main:get_command")(app)
        yield from doors_under(site, command, ["{typer.testing:CliRunner}().invoke", site.ref(app)], _of_option)


def _of_option(option: Any) -> Type:
    """Newer versions keep the annotation, where older ones made a type of click's from it."""
    if hasattr(option, "type"):
        return of_option(option)
    declared = option.type_descriptor.annotation
    while arguments := typing.get_args(declared):
        if typing.get_origin(declared) is typing.Literal:
            return inputs.among(arguments) or Type("str")
        declared = arguments[0]
    if isinstance(declared, enum.EnumMeta):
        return inputs.among(member.value for member in declared.__members__.values()) or Type("str")  # type: ignore[var-annotated]
    if getattr(option.type_descriptor.parameter_info, "exists", False):
        return Type("path")
    kind = declared.__name__ if declared in (int, float) else "str"
    return inputs.limited(kind, getattr(option, "min", None), getattr(option, "max", None))


ADAPTER = Adapter(claims=_claims, doors=_doors)
