"""Programs whose main function parses its command line with argparse."""

from __future__ import annotations

import argparse
import ast
import contextlib
import inspect
from collections.abc import Iterator
from typing import Any

from ...doors import inputs
from ...doors.contract import Adapter, Door, Part, Unusable
from ...doors.site import Site
from ...types.shapes import Type
from ...types.sources import Body
from .. import part

_RUN = '''
def {name}(program, arguments):
    """Runs a program as a shell would, and returns its exit code and its output."""
    output = {io:StringIO}()
    with {unittest.mock:patch}("sys.argv", ["program", *arguments]):
        with {contextlib:redirect_stdout}(output), {contextlib:redirect_stderr}(output):
            try:
                code = program()
            except SystemExit as stop:
                code = stop.code
    return {types:SimpleNamespace}(exit_code=code or 0, output=output.getvalue())
'''
_PARSING = ("parse_args", "parse_known_args", "parse_intermixed_args")
_PARTS = [Part("exit", "{0}.exit_code"), Part("text", "{0}.output")]


class _Found(BaseException):
    """Ends a program as it is about to parse, and holds its parser."""


def _programs(site: Site) -> list[Body]:
    """Returns the module's functions that need no argument, parse the command line, and go on to act on it."""

    def parses(body: Body) -> bool:
        return any(getattr(node, "attr", "") in _PARSING for node in body.nodes)

    found = []
    for body in site.sources.everything(vars(site.module)):
        params = inspect.signature(body.function).parameters.values()
        returned = [node for node in body.returns() if "args" in ast.unparse(node).partition("(")[0].split(".")[-1]]
        is_plain = body.owner is None and all(param.default is not param.empty for param in params)
        if is_plain and not returned and any(map(parses, inputs.reached(site, body.function))):
            found.append(body)
    return found


def _claims(site: Site, body: Body) -> bool:
    return "argparse" in site.text and bool(site.once(_programs))


def _doors(site: Site) -> Iterator[Door]:
    for program in site.once(_programs):
        # A program that does not get as far as parsing is called as any function is.
        with contextlib.suppress(Unusable):
            call = [f"{{${site.define(_RUN, 'run', 'run_program')}}}", site.ref(program.function)]
            yield from _under(program.function, program.function, _parser(site, program), call, [])


def _parser(site: Site, program: Body) -> argparse.ArgumentParser:
    def stop(parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        raise _Found(parser)

    with site.trying(), part("unittest.mock:patch").multiple(argparse.ArgumentParser, **dict.fromkeys(_PARSING, stop)):
        try:
            program.function()
        except _Found as found:
            parser: argparse.ArgumentParser = found.args[0]
            return parser
        except SystemExit:
            pass
    raise Unusable("it does not parse its command line")


def _under(main: Any, function: Any, parser: Any, call: list[str], words: list[str]) -> Iterator[Door]:
    function = next((value for value in parser._defaults.values() if inspect.isfunction(value)), function)
    groups = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    # An alias comes after the name that it stands for.
    names = {member: name for group in groups for name, member in reversed(group.choices.items())}
    for member, name in reversed(names.items()):
        yield from _under(main, function, member, call, [*words, name])
    if groups:
        return
    params, flags = [], {}
    for action in parser._actions:
        if isinstance(action, (argparse._HelpAction, argparse._VersionAction)) or action.dest in flags:
            continue
        flags[action.dest] = (max(action.option_strings, key=len, default=""), "")
        is_flag = action.nargs == 0
        params.append(
            inputs.field(action.dest, _type(action), not action.required, False if is_flag else action.default)
        )
    # A function that does the work of several subcommands has a door for each.
    method = " ".join(words) if function is main else ""
    yield Door(function, "command", " ".join(words), params, call, _PARTS, method=method, flags=flags, passes=[main])


def _type(action: argparse.Action) -> Type:
    if action.nargs == 0:
        return Type("bool")
    is_read = isinstance(action.type, argparse.FileType) and "r" in action.type._mode
    plain = Type("path") if is_read else Type(action.type.__name__ if action.type in (int, float) else "str")
    kind = inputs.among(list(action.choices or ())) or plain
    is_repeated = isinstance(action, argparse._AppendAction) or action.nargs in ("+", "*") and not action.option_strings
    return Type("list", elem=kind) if is_repeated else kind


ADAPTER = Adapter(claims=_claims, doors=_doors)
