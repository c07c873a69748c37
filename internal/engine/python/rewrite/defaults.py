"""Mutants of default arguments, which are switched on the function itself as they are evaluated on import."""

from __future__ import annotations

from types import FunctionType
from typing import Any

from ..types.sources import Body
from ..worker.patches import Patches
from .catalog import Catalog
from .edits import replacing
from .expressions import mutated


class Defaults:
    def __init__(self, catalog: Catalog, bodies: list[Body]) -> None:
        # For each mutant: the function, the attribute that holds its defaults, and the changed defaults.
        self._mutants: dict[int, tuple[FunctionType, str, Any]] = {}
        self._catalog = catalog
        for body in bodies:
            function = body.function
            ordered, named = function.__defaults__ or (), function.__kwdefaults__ or {}
            for index, (name, value) in enumerate(zip(body.params[len(body.params) - len(ordered) :], ordered)):
                self._add(body, name, value, "__defaults__", (*ordered[:index], mutated(value), *ordered[index + 1 :]))
            for name, value in named.items():
                self._add(body, name, value, "__kwdefaults__", {**named, name: mutated(value)})

    def _add(self, body: Body, name: str, value: object, attribute: str, changed: object) -> None:
        catalog = self._catalog
        scope = catalog.scope_at(body.path, body.node.lineno)
        if scope < 0 or type(value) not in (bool, int, float, str) or mutated(value) is None:
            return
        change = f"the default of {name} becomes {mutated(value)!r:.40}"
        args = body.node.args
        written = dict(zip(reversed(body.params), reversed(args.defaults)))
        written.update(zip((arg.arg for arg in args.kwonlyargs), args.kw_defaults))
        edit = replacing(written[name], repr(mutated(value))) if written.get(name) else {}
        number = catalog.add_mutant(scope, body.node.lineno, change, catalog.places[scope][2], edit)
        self._mutants[number] = (body.function, attribute, changed)

    def switch(self, mutant: int, patches: Patches) -> None:
        if mutant in self._mutants:
            patches.set(*self._mutants[mutant])
