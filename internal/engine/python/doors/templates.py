"""Runs the adapters' templates, and defines the fixtures and helpers that those name."""

from __future__ import annotations

import ast
import importlib
import inspect
import re
import textwrap
from types import CodeType, ModuleType
from typing import Any

from ..rewrite.catalog import Json
from ..types.names import lookup
from ..worker.fixtures import Fixtures

_IMPORT = re.compile(r"\{([\w.]+):([\w.]*)\}")
_NAME = re.compile(r"\{\$(\w+)\}")
_ARGUMENT = re.compile(r"\{(\d)\}")


class Templates:
    def __init__(self, fixtures: Fixtures) -> None:
        self.fixtures = fixtures
        # What the printer must know of each fixture and helper that a template may name.
        self.described: dict[str, Json] = {}
        # The imported classes that tell the runner that they hold no tests, whatever their names.
        self.not_tests: set[str] = set()
        self._space: dict[str, Any] = {}
        self._helpers: set[str] = set()
        self._code: dict[str, CodeType] = {}
        self._names: dict[str, str] = {}

    def define(self, text: str, *names: str, annotation: str = "") -> str:
        """Defines a function with {name} for its name and a docstring, and returns the first free one of some names.

        One that the test file has already is known by its text.
        """
        text = textwrap.dedent(text).lstrip("\n")
        if text in self._names:
            return self._names[text]
        known, written = self.fixtures.known, self.fixtures.runner.names
        docstring = text.split('"""')[1]
        candidates = [*names, *(f"{names[-1]}_{number}" for number in range(2, 20))]
        is_ours = (name for name in candidates if name not in self.described and _says(written.get(name), docstring))
        is_free = (name for name in candidates if name not in {*known, *written, *self.described})
        name = self._names[text] = next(is_ours, "") or next(is_free)
        is_fixture = ".fixture" in text.partition("def {name}")[0]
        self.described[name] = {"text": text, "annotation": annotation, "isFixture": is_fixture}
        if not (is_fixture and name in known):
            exec(compile(self._source(text.replace("{name}", name)), "<definition>", "exec"), self._space)
        if not is_fixture:
            self._helpers.add(name)
        elif name not in known:
            holder = ModuleType("assay_definition_" + name)
            setattr(holder, name, self._space.pop(name))
            self.fixtures.add(holder)
        return name

    def wire(self) -> dict[str, Json]:
        known = self.fixtures.known
        needs = {name: [need for need in known[name].needs if need != name] for name in self.described if name in known}
        return {name: {**described, "needs": needs.get(name)} for name, described in self.described.items()}

    def needs(self, *templates: str) -> list[str]:
        """Returns the fixtures that some templates name."""
        return [name for name in _NAME.findall(" ".join(templates)) if name not in self._helpers]

    def run(self, template: str, *args: Any) -> Any:
        """Returns the value of an expression, or runs a statement."""
        if template not in self._code:
            source = _ARGUMENT.sub(r"_\1", self._source(template))
            is_expression = isinstance(ast.parse(source).body[0], ast.Expr)
            self._code[template] = compile(source, "<template>", "eval" if is_expression else "exec")
        given = {f"_{index}": arg for index, arg in enumerate(args)}
        return eval(self._code[template], {**self._space, **self.fixtures.values, **given})

    def call(self, calls: list[list[str]], *args: Any, **keywords: Any) -> Any:
        """Makes nested calls, of which the innermost takes the arguments."""
        result = None
        for function, *first in reversed(calls):
            result = self.run(function)(*map(self.run, first), *args, **keywords)
            args, keywords = (result,), {}
        return result

    def _source(self, template: str) -> str:
        def imported(match: re.Match[str]) -> str:
            module, name = importlib.import_module(match[1]), match[2]
            root, dot, rest = name.partition(".")
            variable = "_" + re.sub(r"\W", "_", f"{match[1]}__{root}")
            self._space[variable] = lookup(module, root) if root else module
            if getattr(self._space[variable], "__test__", True) is False:
                self.not_tests.add(root)
            return variable + dot + rest

        return _NAME.sub(r"\1", _IMPORT.sub(imported, template))


def _says(function: Any, docstring: str) -> bool:
    return function is not None and inspect.getdoc(inspect.unwrap(function)) == docstring
