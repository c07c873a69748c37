"""Finds every function that the targets may lead to, on any machine, and gives each its routine."""

from __future__ import annotations

import ast
import inspect
import pathlib
import sys
from collections import deque
from typing import Any

from ..rewrite.catalog import Json
from ..worker.callsites import CallSites
from ..worker.fault import failure
from .callables import Callee
from .dependencies import Dependencies
from .facts import Facts
from .origins import Origins
from .routine import Routine
from .sources import Body

# Past this many functions, the rest count as code that could do anything.
_MOST_ROUTINES = 1500
# Methods of strings and containers. A call of one on a plain variable is seldom that of a project's class.
_COMMON_METHODS = frozenset([*dir(str), *dir(list), *dir(dict), *dir(set), *dir(pathlib.PurePath)])


def _word(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else getattr(node, "attr", "")


class Routines:
    def __init__(self, needs: Dependencies, origins: Origins, sites: CallSites) -> None:
        self.needs = needs
        self.sources = needs.sources
        self.origins = origins
        self.sites = sites
        self.all: list[Routine] = []
        # The IDs of the callables that have been read.
        self.begun: set[str] = set()
        self._known: dict[Any, Routine] = {}
        self._pending: deque[Body] = deque()
        # The classes whose instances the code may meet, and the methods that it calls on receivers of unknown class.
        self._classes: dict[type, None] = {}
        self._sent: dict[str, list[tuple[Routine, Body, ast.Attribute]]] = {}

    def collect(self, callees: list[Callee]) -> None:
        for kind in list(self.needs.typer.classes.known):
            self.meet(kind)
        for callee in callees:
            self._begin(callee)
        while self._pending:
            body = self._pending.popleft()
            self._known[body].words = {_word(node) for node in body.nodes}
            try:
                Facts(self, body, self._known[body]).gather()
            except Exception as error:
                self.sources.faults[body] = failure(error)
                self._known[body].give_up(body.function.__qualname__)

    def bodies(self) -> list[Body]:
        return [key for key in self._known if isinstance(key, Body)]

    def _begin(self, callee: Callee) -> None:
        self.begun.add(callee.id)
        if callee.code is None and not callee.fixture:
            return
        routine = self._new()
        routine.callables.append(callee.id)
        if callee.fixture:
            # What it does is the doing of the project's own tests, but its value may differ between machines.
            routine.read("the fixture " + callee.name)
            return
        for other in self.behind([callee.code, *callee.passes]):
            routine.link(other)
        if inspect.ismethod(callee.code) and not isinstance(callee.code.__self__, type):
            # The module made the receiver as it loaded.
            name = callee.id.rpartition(".")[0] or callee.id
            self.meet(type(callee.code.__self__))
            if self.origins.of(self.needs.typer.names.module.__name__, name):
                routine.read(name)

    def _new(self) -> Routine:
        self.all.append(Routine(len(self.all)))
        return self.all[-1]

    def of_body(self, body: Body) -> Routine:
        if body not in self._known:
            self._known[body] = self._new()
            if len(self.all) > _MOST_ROUTINES:
                self._known[body].give_up(body.function.__qualname__)
            else:
                self._pending.append(body)
        return self._known[body]

    def of_choices(self, module: str, name: str) -> Routine | None:
        """Returns a routine for all that a name may stand for on other machines, if the surroundings choose it."""
        found = self.origins.choices(module, name)
        if found is None:
            return None
        home, statements = found
        key = home.__name__, statements[0].lineno, name
        if key not in self._known:
            self._known[key] = self.of_body(Body.of_statements(statements, home))
        return self._known[key]

    def behind(self, thing: Any, depth: int = 0) -> list[Routine]:
        """Returns the routines that calling a thing, or anything that it holds, begins with."""
        if type(thing) in (dict, list, tuple, set, frozenset):
            items = thing.values() if type(thing) is dict else thing
            return [other for item in items for other in self.behind(item, depth + 1)] if depth < 3 else []
        if type(thing) in (str, int, float, bool, bytes, type(None)):
            return []
        kind = thing if issubclass(type(thing), type) else type(thing)
        own = [self._of_class(kind)] if self.sources.is_ours(kind) else []
        return own + [self.of_body(body) for body in self.sources.layers(thing)]

    def _of_class(self, kind: type) -> Routine:
        """Covers what runs without being named: construction, operators, and the hooks that a library's base calls."""
        if kind in self._known:
            return self._known[kind]
        routine = self._known[kind] = self._new()
        self.meet(kind)
        libraries = [base for base in kind.__mro__[:-1] if not self.sources.is_ours(base)]
        for method in self.sources.methods(kind):
            name = method.function.__name__
            if name.startswith("__") and name.endswith("__") or any(name in vars(base) for base in libraries):
                routine.link(self.of_body(method), self.needs.catalog.entry_probe(method))
        # A record's defaults become fields of each instance, where no pin of the class reaches them.
        if getattr(kind, "__annotations__", None) and self.origins.of_member(kind):
            routine.read("a default of " + kind.__name__)
        return routine

    def meet(self, kind: type) -> None:
        if kind in self._classes or not self.sources.is_ours(kind):
            return
        self._classes[kind] = None
        for name, calls in list(self._sent.items()):
            for call in list(calls):
                self._connect(kind, name, *call)

    def send(self, routine: Routine, body: Body, node: ast.Attribute) -> None:
        """Links the use of an attribute to each method of that name."""
        self._sent.setdefault(node.attr, []).append((routine, body, node))
        for kind in list(self._classes):
            self._connect(kind, node.attr, routine, body, node)

    def _connect(self, kind: type, name: str, routine: Routine, body: Body, node: ast.Attribute) -> None:
        members = [vars(base)[name] for base in kind.__mro__ if name in vars(base) and self.sources.is_ours(base)]
        if not members:
            return
        variable = getattr(node.value, "id", "")
        if variable and variable == body.receiver:
            if body.owner is None or not {kind, body.owner} & {*kind.__mro__} & {*body.owner.__mro__}:
                return
        elif name in _COMMON_METHODS and variable in body.locals and kind.__name__ not in body.words:
            return
        setters = [member.fset for member in members if type(member) is property and member.fset]
        for method in (layer for member in members + setters for layer in self.sources.layers(member)):
            through = self.needs.seams.inherited_by(node, kind)
            routine.link(self.of_body(method), self.needs.catalog.probe_before(body, node), through)

    def instances(self, kind: type) -> list[Any]:
        """Returns the objects of a class that its module holds."""
        return [value for value in vars(sys.modules[kind.__module__]).values() if type(value) is kind]

    def mentions(self, names: set[str]) -> dict[str, list[str]]:
        """Returns, for each callable that was read to its ends, those of some attributes that it could come to use."""
        found = {}
        for start in (routine for routine in self.all if routine.callables):
            seen, pending = {start.index}, [start.index]
            while pending:
                fresh = self.all[pending.pop()].linked() - seen
                seen |= fresh
                pending += fresh
            if max(seen) < _MOST_ROUTINES:
                found[start.callables[0]] = sorted({word for index in seen for word in self.all[index].words & names})
        return found

    def wire(self) -> list[Json]:
        return [routine.wire() for routine in self.all]
