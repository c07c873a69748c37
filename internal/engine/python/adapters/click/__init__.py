"""click's commands, run through its CliRunner."""

from __future__ import annotations

import ast
import enum
from collections.abc import Iterator
from typing import Any, Callable

from ...doors import inputs
from ...doors.contract import Adapter, Door, Part
from ...doors.site import Site
from ...types.shapes import Param, Type, one_of
from ...types.sources import Body, unwrap
from .. import part

_KINDS = {"integer": "int", "integer range": "int", "float": "float", "float range": "float", "boolean": "bool"}
_PARTS = [Part("exit", "{0}.exit_code"), Part("text", "{0}.output")]


def _claims(site: Site, body: Body) -> bool:
    command = vars(site.module).get(body.function.__name__)
    return isinstance(command, part("click:Command")) and unwrap(command) is body.function


def _doors(site: Site) -> Iterator[Door]:
    site.load(r"\.add_command\(")
    commands = [value for _, _, value in site.variables(lambda value: isinstance(value, part("click:Command")))]
    members = [member for group in commands for member in getattr(group, "commands", {}).values()]
    for root in dict.fromkeys(command for command in commands if command not in members):
        yield from doors_under(site, root, ["{click.testing:CliRunner}().invoke", site.ref(root)], of_option)


def doors_under(
    site: Site, command: Any, call: list[str], type_of: Callable[[Any], Type], above: tuple[tuple[str, Any], ...] = ()
) -> Iterator[Door]:
    """Returns the doors of a command, or of those in a group. A test starts at the root, which may set things up.

    above has each word on the way, with the function of the group that takes it.
    """
    members = getattr(command, "commands", None)
    for name, member in members.items() if members else ():
        yield from doors_under(site, member, call, type_of, (*above, (name, command.callback)))
    body = site.sources.body(command.callback)
    if body is None or members and not command.invoke_without_command:
        return
    params, flags = [], {}
    for option in command.params:
        if option.name and option.expose_value and not getattr(option, "hidden", False):
            is_argument = option.param_type_name == "argument"
            flags[option.name] = (
                ("", "") if is_argument else (max(option.opts, key=len), "".join(option.secondary_opts[:1]))
            )
            is_needed = (
                option.required or bool(getattr(option, "prompt", None)) and not getattr(option, "is_flag", False)
            )
            params.append(inputs.field(option.name, _listed(option, type_of(option)), not is_needed, option.default))
    called = {
        getattr(node.func, "attr", getattr(node.func, "id", "")) for node in body.nodes if isinstance(node, ast.Call)
    }
    if "confirm" in called:
        params.append(Param("input", one_of("y\n", "n\n")))
    yield Door(
        function=command.callback,
        kind="command",
        address=" ".join(word for word, _ in above),
        params=params,
        call=call,
        flags=flags,
        keywords={"input": ["input"]} if "confirm" in called else {},
        parts=_PARTS,
        passes=[*(group for _, group in above), *(option.callback for option in command.params if option.callback)],
        crash=lambda result: None if isinstance(result.exception, SystemExit) else result.exception,
    )


def _listed(option: Any, kind: Type) -> Type:
    if getattr(option, "is_flag", False) or getattr(option, "count", False):
        return Type("bool")
    return Type("list", elem=kind) if option.multiple or option.nargs == -1 else kind


def of_option(option: Any) -> Type:
    declared = option.type
    if getattr(declared, "exists", False) or "r" in getattr(declared, "mode", ""):
        return Type("path")
    if declared.name in ("uuid", "datetime"):
        return inputs.formal("uuid" if declared.name == "uuid" else "date")
    choices = [one.name if isinstance(one, enum.Enum) else one for one in getattr(declared, "choices", ())]
    bounds = getattr(declared, "min", None), getattr(declared, "max", None)
    return inputs.among(choices) or inputs.limited(_KINDS.get(declared.name, "str"), *bounds)


ADAPTER = Adapter(claims=_claims, doors=_doors)
