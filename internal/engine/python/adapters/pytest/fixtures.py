"""Takes from the project's conftest files its simple fixtures, as ways to build its classes, and its environment."""

from __future__ import annotations

import ast
import contextlib
import importlib.util
import logging
import os
import re
from typing import Any

from ...rewrite.loader import Loader
from ...types.callables import Callee
from ...types.shapes import Type, union
from ...types.typer import Typer


def _parsed(loader: Loader, paths: list[str]) -> list[tuple[str, ast.Module]]:
    trees = []
    for path in paths:
        with contextlib.suppress(OSError, SyntaxError, ValueError):
            trees.append((path, ast.parse(loader.text(path), path)))
    return trees


def _is_simple_fixture(node: ast.stmt) -> bool:
    """A simple fixture has no parameters and no options, and ends by returning its value."""
    if not isinstance(node, ast.FunctionDef) or node.args.args or len(node.decorator_list) != 1:
        return False
    decorator = ast.unparse(node.decorator_list[0]).removesuffix("()")
    return decorator in ("fixture", "pytest.fixture") and isinstance(node.body[-1], ast.Return)


def _load(tree: ast.Module, node: ast.FunctionDef, path: str) -> Any:
    """Defines one fixture with only the imports that it names, as a whole conftest can be slow or need pytest."""
    named = {part.id for statement in node.body for part in ast.walk(statement) if isinstance(part, ast.Name)}
    imports = [
        statement
        for statement in tree.body
        if isinstance(statement, (ast.Import, ast.ImportFrom))
        and any((alias.asname or alias.name.partition(".")[0]) in named for alias in statement.names)
    ]
    node.decorator_list, node.returns = [], None
    namespace: dict[str, Any] = {"__name__": "conftest"}
    exec(compile(ast.Module([*imports, node], []), path, "exec"), namespace)
    return namespace[node.name]


def prepare(loader: Loader, paths: list[str]) -> None:
    """Does what pytest has done by the time that it imports a test file."""
    # Without a handler on the root logger, the first message would configure logging.
    logging.root.addHandler(logging.NullHandler())
    _set_environment(loader, paths)


def runs_async_tests() -> bool:
    return importlib.util.find_spec("pytest_asyncio") is not None


def _set_environment(loader: Loader, paths: list[str]) -> None:
    """Sets the variables that the project's conftest files set to constants as they load."""
    for path, tree in _parsed(loader, paths[::-1]):
        for node in tree.body:
            names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
            if names == {"os"} and re.match(r"os\.environ(\[|\.setdefault\(|\.update\()", ast.unparse(node)):
                with contextlib.suppress(KeyError):
                    exec(compile(ast.Module([node], []), path, "exec"), {"os": os})


def offer(typer: Typer, paths: list[str], effects: list[Any]) -> None:
    """paths are the files whose fixtures the test file sees, nearest first. effects grows when one is tried."""
    seen: set[str] = set()
    for path, tree in _parsed(typer.sources.loader, paths):
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name not in seen:
                seen.add(node.name)
                if _is_simple_fixture(node):
                    _try(typer, tree, node, path, effects)


def _try(typer: Typer, tree: ast.Module, node: ast.FunctionDef, path: str, effects: list[Any]) -> None:
    effects.clear()
    try:
        function = _load(tree, node, path)
        described = typer.classes.known.get(type(function()))
    except Exception:
        return
    if described is None or effects:
        return
    maker = Callee("$fixture:" + node.name, node.name, "function", function)
    maker.fixture, maker.result, maker.code = True, described, function
    typer.callees[maker.id] = maker
    if described.kind == "instance":
        described.makers.insert(0, maker)
        return
    # A record has no makers, so each parameter of its type gains an option.
    built = Type("instance", described.name).but(makers=[maker], methods=described.methods)
    for callee in typer.callees.values():
        for param in callee.params:
            param.type = union([built, described]) if param.type is described else param.type
