"""The calls from the module under test to other modules. Each runs for real unless a plan mocks it."""

from __future__ import annotations

import ast
import builtins
import inspect
import os
import pathlib
import sys
from types import FrameType
from typing import Any

from ..adapters import libraries
from ..rewrite.catalog import Catalog
from ..rewrite.runtime import state
from ..types.shapes import Type
from ..types.sources import Body, unwrap
from ..types.standard import is_standard
from ..types.tracer import Tracer
from ..types.typer import Typer
from ..types.usage import Usage
from .patches import Patches

_MOST = 60
# The parts of the standard library that act on their own choice of file.
_STANDARD = frozenset(["tempfile", "shutil", "pathlib", "getpass", "importlib"])
_PUBLIC_NAMES: dict[object, str] = {os.path: "os.path", pathlib.Path: "pathlib.Path"}


class Found:
    """Something that a test may replace: where it is held, and how the code uses it."""

    def __init__(self, holder: Any, attr: str, real: Any, sort: str, quiet: bool = False) -> None:
        self.holder = holder
        self.attr = attr
        self.real = real
        self.sort = sort
        self.usage = Usage()
        # Its calls are not worth asserting.
        self.quiet = quiet
        # Some of its calls only read.
        self.reads = quiet
        # What a test may put in its place, where the usage does not decide that.
        self.type: Type | None = None
        # For a function that opens files, whether it is called to give "str", "bytes" or both.
        self.opens: set[str] = set()


class Seams:
    def __init__(self, typer: Typer, catalog: Catalog) -> None:
        self.typer = typer
        self.catalog = catalog
        self.found: dict[str, Found] = {}
        self._by_place: dict[tuple[str, int], list[str]] = {}
        self._inherited_at: dict[tuple[str, int], list[str]] = {}
        self._inherited_ids: dict[ast.AST, str] = {}
        self._offered_at: dict[int, list[str]] = {}

    def add(self, body: Body, node: Any, holder: Any, attr: str, thing: Any) -> None:
        """Notes a use of another module's function, or of a method of its class or object."""
        place, parent, is_object = f"{holder.__name__}.{attr}", body.parents[node], False
        if isinstance(parent, ast.Attribute) and not inspect.isroutine(thing):
            is_object = not isinstance(thing, type)
            holder, attr, node, place = thing, parent.attr, parent, f"{place}.{parent.attr}"
            thing, parent = inspect.getattr_static(holder, attr, None), body.parents[parent]
        function = unwrap(thing)
        if function is None or function.__globals__ is body.function.__globals__:
            return
        if not body.call_of(node) or not self._may_replace(function, place):
            return
        found = self.found.setdefault("patch:" + place, Found(holder, attr, function, ""))
        Tracer(self.typer.sources, body).follow(node, found.usage)
        for line in range(parent.lineno, parent.end_lineno + 1):
            self._by_place.setdefault((body.path, line), []).append("patch:" + place)
        if self.typer.sources.body(function) and (is_object or not (parent.args or parent.keywords)):
            for probe in self.catalog.statement_at(body.path, parent.lineno):
                self._offered_at.setdefault(probe, []).append("patch:" + place)

    def add_inherited(self, body: Body, node: ast.Attribute) -> None:
        """Notes a method's call of one that its class inherits from another module of the project."""
        call, owner = body.call_of(node), body.owner
        function = body.resolve(node)
        callee = self.typer.sources.body(function) if inspect.isfunction(function) else None
        if not (call and owner and callee) or callee.module == body.module or not self.typer.names.of(owner):
            return
        place = f"{body.module}.{owner.__qualname__}.{node.attr}"
        if self._may_replace(function, place):
            id_ = self._inherited_ids[node] = "patch:" + place
            found = self.found.setdefault(id_, Found(owner, node.attr, function, ""))
            Tracer(self.typer.sources, body).follow(node, found.usage)
            for line in range(call.lineno, (call.end_lineno or 0) + 1):
                self._inherited_at.setdefault((body.path, line), []).append(id_)

    def inherited_by(self, node: ast.Attribute, kind: type) -> str:
        """Returns the ID of the mock that stands in for a call of an inherited method, if a class would see it."""
        found = self.found.get(self._inherited_ids.get(node, ""))
        if found is None:
            return ""
        is_hidden = kind not in found.holder.__mro__ and inspect.getattr_static(kind, node.attr) is not found.real
        return "" if is_hidden else self._inherited_ids[node]

    def inherited(self, frames: list[tuple[FrameType, int]]) -> str:
        """Returns the ID of the innermost call of an inherited method on a stack, whose outermost frame is first."""
        for (caller, line), (callee, _) in list(zip(frames, frames[1:]))[::-1]:
            for id_ in self._inherited_at.get((caller.f_code.co_filename, line), ()):
                if self.found[id_].real.__code__ is callee.f_code:
                    return id_
        return ""

    def replace(self, body: Body, node: ast.AST, holder: Any, attr: str, thing: Any, quiet: bool = False) -> str:
        """Returns the ID of a mock for something that a function uses, which may be an effect."""
        # A builtin is hidden from one module, as the test and its runner need the real one.
        holder = sys.modules[body.module] if holder is builtins else holder
        place = _PUBLIC_NAMES.get(holder, holder.__name__)
        id_ = f"patch:{place}.{attr}"
        found = self.found.setdefault(id_, Found(holder, attr, thing, "", quiet))
        found.quiet &= quiet
        found.reads |= quiet
        Tracer(self.typer.sources, body).follow(node, found.usage)
        return id_

    def _may_replace(self, function: Any, place: str) -> bool:
        if self.typer.sources.body(function) and self.typer.outside.integration:
            return False
        if str(function.__module__).startswith(libraries.IN_PROCESS):
            return False
        package = str(function.__module__).partition(".")[0]
        has_room = len(self.found.keys() - self._inherited_ids.values()) < _MOST or "patch:" + place in self.found
        return has_room and (package in _STANDARD or not is_standard(package))

    def through(self, caller: FrameType, callee: FrameType) -> str:
        """Returns the ID of the call that one frame is making to another, or nothing."""
        ids = self._by_place.get((caller.f_code.co_filename, caller.f_lineno), [])
        exact = [id_ for id_ in ids if getattr(self.found[id_].real, "__code__", None) is callee.f_code]
        # A decorator's frame may stand in front of the function's own.
        return (exact or ids or [""])[0]

    def offered(self, fired: set[int], failed: str) -> list[str]:
        """Returns the calls that ran whose answers come from state, as they take no argument or belong to an object.

        failed is the ID of one more, from which an error came, or nothing.
        """
        ids = {id_ for probe in fired & self._offered_at.keys() for id_ in self._offered_at[probe]}
        return sorted((ids | {failed}) - {""})

    def apply(self, mocks: dict[str, Any], patches: Patches) -> None:
        for id_ in mocks.keys() & self.found.keys():
            found = self.found[id_]
            patches.set(found.holder, found.attr, _Recorded(id_, mocks[id_]))


class _Recorded:
    """A mock that notes its use. Like Mock, it does not bind when a class holds it."""

    def __init__(self, id_: str, mock: Any) -> None:
        self._id = id_
        self._mock = mock

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        state.used[self._id] = None
        return self._mock(*args, **keywords)

    def __getattr__(self, name: str) -> Any:
        state.used[self._id] = None
        return getattr(self._mock, name)
