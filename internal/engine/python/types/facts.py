"""Reads one function for its routine: what it reads from its surroundings, its effects, and its calls."""

from __future__ import annotations

import ast
import functools
import inspect
import pathlib
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ..adapters import libraries
from ..rewrite.expressions import is_logging
from ..worker.wrapping import original
from . import standard
from .origins import Origin
from .outside import effect_kind, home_of, references
from .pins import attribute_of, is_data
from .routine import Routine
from .sources import MISSING, Body, is_code, is_lazy

if TYPE_CHECKING:
    from .routines import Routines

_DECISIONS = (ast.If, ast.While, ast.IfExp)
# What a test of any machine sees of these is up to the plan: each use is reported as it happens.
_VARIABLES = ("environ", "getenv")
_LOOK_UPS = (ast.Attribute, ast.Subscript, ast.Compare)


class Facts:
    def __init__(self, routines: Routines, body: Body, routine: Routine) -> None:
        self.routines = routines
        self.needs = routines.needs
        self.sources = routines.sources
        self.origins = routines.origins
        self.body = body
        self.routine = routine
        # The attributes that were followed from a name, so that their owners are known.
        self._followed: set[ast.AST] = set()

    def gather(self) -> None:
        body = self.body
        for node, holder, attr, thing in references(body, lazy=True):
            self._followed.update(ast.walk(node))
            self._reference(node, holder, attr, thing)
        for node in body.own_attributes():
            self._own_attribute(node)
        for node in body.nodes:
            if isinstance(node, ast.Attribute) and node not in self._followed:
                self._method(node)
        for default in filter(None, [*body.node.args.defaults, *body.node.args.kw_defaults]):
            self._default(default)
        for name, value in body.captured.items():
            self._captured(name, value)

    def _at(self, node: ast.AST) -> int | None:
        return self.needs.catalog.probe_before(self.body, node)

    def _read(self, node: ast.AST, name: str, pin: str = "") -> None:
        if not self._is_only_logged(node):
            self.routine.read(name, self._at(node), pin)

    def _is_only_logged(self, node: Any) -> bool:
        while node in self.body.parents and not isinstance(node, ast.stmt):
            node = self.body.parents[node]
        return isinstance(node, ast.Expr) and is_logging(node.value)

    def _link(self, node: ast.AST, thing: Any, through: str = "") -> bool:
        others = self.routines.behind(thing)
        for other in others:
            self.routine.link(other, self._at(node), through)
        return bool(others)

    def _reference(self, node: Any, holder: ModuleType, attr: str, thing: Any) -> None:
        if isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
            return
        if attr in _VARIABLES and holder.__name__ == "os":
            # What a library reads from it, once it is handed over, is not reported.
            if not isinstance(self.body.parents[node], _LOOK_UPS) and not self.body.call_of(node):
                self._read(node, "os." + attr)
            return
        if attr == "__file__":
            self._read(node, "the module's own path")
            return
        id_ = f"patch:{holder.__name__}.{attr}"
        is_ours = self.sources.is_our_module(holder)
        if is_ours:
            self._alternatives(node, holder, attr, thing)
        if is_lazy(thing):
            self._value(node, holder, attr, thing)
        elif self.sources.body(thing) or (isinstance(thing, type) and self.sources.is_ours(thing)):
            self._code(node, holder, attr, thing, id_ if self.needs.can_mock(id_) else "")
        elif self.needs.typer.outside.reaches(thing):
            self._service(node, holder, attr, thing)
        elif is_code(thing):
            self._library(node, holder, attr, thing)
        else:
            self._value(node, holder, attr, thing)

    def _alternatives(self, node: ast.AST, holder: ModuleType, attr: str, thing: Any) -> None:
        """Covers a name that another machine binds to other code."""
        other = None if is_data(thing) else self.routines.of_choices(holder.__name__, attr)
        if other is not None:
            self._read(node, attr)
            self.routine.link(other, self._at(node), self.needs.seams.replace(self.body, node, holder, attr, thing))

    def _code(self, node: ast.AST, holder: ModuleType, attr: str, thing: Any, through: str) -> None:
        self._link(node, thing, through)
        if not isinstance(thing, type):
            return
        if through:
            # No real instance is made under the mock, so it stands for every method.
            for method in self.sources.methods(thing):
                self.routine.link(self.routines.of_body(method), self._at(node), through)
        elif isinstance(self.body.parents[node], ast.Attribute):
            self._value(node, holder, attr, thing)

    def _service(self, node: ast.AST, holder: ModuleType, attr: str, thing: Any) -> None:
        """Covers a function, class or client that reaches the outside."""
        kind = effect_kind(thing)
        through = self.needs.seams.replace(self.body, node, holder, attr, thing)
        if kind != "read":
            self.routine.act(kind, attr if self.sources.is_our_module(holder) else through.partition(":")[2], through)
        elif through not in self.needs.found:
            self._read(node, attr)

    def _library(self, node: ast.AST, holder: ModuleType, attr: str, thing: Any) -> None:
        """Covers a library's function or class."""
        call, name = self.body.call_of(node), ".".join(home_of(thing))
        access = standard.file_access(thing, call)
        if thing is threading.Thread or thing is ThreadPoolExecutor:
            access = "state" if call else ""
        if access:
            through = self.needs.seams.replace(self.body, node, holder, attr, thing, quiet=access == "read")
            if call and home_of(thing)[1] == "open":
                self.needs.seams.found[through].opens.add(standard.content_kind(call, 1))
            operands = call.args[:2] if call and home_of(thing)[1] != "open" else call.args[:1] if call else []
            self._site(call, access, name, through, access == "state" or not any(map(self.body.is_given, operands)))
            return
        if thing is getattr and call and len(call.args) > 1 and not isinstance(call.args[1], ast.Constant):
            self._any_member(call)
        if self.needs.is_watched(holder, attr) or not standard.varies(None, attr, thing):
            return
        self._read(node, name)
        self._unknown_call(node, holder, attr, thing)

    def _unknown_call(self, node: Any, holder: Any, attr: str, thing: Any) -> None:
        """Counts a call into a package that assay knows nothing of as an effect, if nothing uses its result."""
        root = node
        while isinstance(self.body.parents.get(node), ast.Attribute):
            node = self.body.parents[node]
        call = self.body.call_of(node)
        parent = self.body.parents.get(call) if call else None
        parent = self.body.parents[parent] if isinstance(parent, ast.Await) else parent
        if not isinstance(parent, ast.Expr) or is_logging(parent.value):
            return
        if attr in libraries.REQUEST_PROXIES if is_lazy(thing) else self._stays_in_process(thing):
            return
        package, _ = home_of(thing if not is_lazy(thing) and is_code(thing) else type(thing))
        if not standard.is_standard(package):
            through = self.needs.seams.replace(self.body, root, holder, attr, thing)
            self.routine.act("network", ast.unparse(node), through, self.needs.catalog.own_probe(self.body, parent))

    def _stays_in_process(self, thing: Any) -> bool:
        module = getattr(thing, "__module__", None) or ""
        return module.startswith(libraries.IN_PROCESS) or self.needs.typer.outside.spares(thing)

    def _site(self, call: ast.Call | None, access: str, via: str, through: str, is_fixed: bool) -> None:
        # A path that comes from an argument is moved to the temporary folder, and the call stays real.
        tried = self.routines.sites.add(self.body.path, call, access, through, is_fixed) if call else None
        if access != "read":
            self.routine.act(access, via, through, tried)

    def _any_member(self, call: ast.Call) -> None:
        """Covers getattr with a computed name."""
        is_own = getattr(call.args[0], "id", None) == self.body.receiver
        holder = self.body.owner if is_own else self.body.resolve(call.args[0])
        if isinstance(holder, ModuleType) and self.sources.is_our_module(holder):
            others = self.sources.everything(vars(holder))
        else:
            others = self.sources.methods(holder) if isinstance(holder, type) else []
        for other in others:
            self.routine.link(self.routines.of_body(other), self.needs.catalog.entry_probe(other))

    def _value(self, node: Any, holder: ModuleType, attr: str, thing: Any) -> None:
        """Covers data, and an object or class as far as its attributes lead to data."""
        root, dotted, value = node, attr, thing
        while not is_data(value) and isinstance(self.body.parents[node], ast.Attribute):
            inner = attribute_of(value, self.body.parents[node].attr)
            if inner is MISSING or (not is_lazy(inner) and (callable(inner) or hasattr(type(inner), "__get__"))):
                break
            node, value = self.body.parents[node], inner
            dotted += "." + node.attr
        if type(getattr(node, "ctx", None)) is ast.Store:
            return
        if not is_lazy(value):
            self._link(node, value)
            self._stored(root, holder, attr, thing, value)
        if self.sources.is_our_module(holder):
            origin = self.origins.of(holder.__name__, dotted)
        else:
            origin = Origin(standard.varies(holder, attr, thing))
        if is_lazy(thing) or not is_data(value) and standard.varies(None, "", type(value)) and not self._is_ours(value):
            origin = max(origin, Origin.MACHINE)
        if is_data(value):
            self._data(node, holder, dotted, value, origin)
        elif node is not root and not is_lazy(value) and self.needs.typer.outside.reaches(value):
            self.routine.act(effect_kind(value), dotted, self.needs.seams.replace(self.body, root, holder, attr, thing))
        elif origin:
            self._read(node, dotted)
            if not self._is_ours(value):
                self._unknown_call(root, holder, attr, thing)

    def _stored(self, root: ast.AST, holder: ModuleType, attr: str, thing: Any, value: Any) -> None:
        """Covers a library's effect that lies in a table or a partial, where a mock of the library misses it."""
        if type(value) is functools.partial:
            for kind in self._effects_of([value.func]):
                self.routine.act(kind, attr, self.needs.seams.replace(self.body, root, holder, attr, thing))
        elif type(value) in (dict, list, tuple):
            for kind in self._effects_of(value.values() if type(value) is dict else value):
                self.routine.act(kind, attr)

    def _is_ours(self, value: Any) -> bool:
        return self.sources.is_ours(value if issubclass(type(value), type) else type(value))

    def _data(self, node: ast.AST, holder: ModuleType, dotted: str, value: Any, origin: Origin) -> None:
        place, pins = f"{holder.__name__}:{dotted}", self.needs.pins
        state = self.needs.pin_state(holder, dotted, origin)
        is_ours = self.sources.is_our_module(holder)
        if state is not None:
            if origin:
                self._read(node, dotted, state)
        elif not is_ours and place != "sys:platform":
            # The interpreter does not survive a change to most of its own values.
            if origin:
                self._read(node, f"{holder.__name__}.{dotted}")
        elif origin or self._is_setting(node, holder, dotted, value):
            if not self._is_only_logged(node):
                self._read(node, dotted, pins.offer(self.body, node, place, value, origin, self._at(node)))
        elif is_ours:
            pins.offer_path(place, value, self._at(node))

    def _is_setting(self, node: ast.AST, holder: ModuleType, dotted: str, value: Any) -> bool:
        """Reports whether a literal looks made to be changed, by an application's start-up or by other tests."""
        items = list(value.values()) if type(value) is dict else [value]
        if not value or any(item is None or type(item) is bool for item in items):
            return type(value) not in (int, float, tuple, frozenset) or self._decides(node)
        is_own = holder.__name__ == self.body.module and not self.origins.is_imported(holder.__name__, dotted)
        return ("." in dotted or not is_own) and self._decides(node)

    def _decides(self, node: Any) -> bool:
        while node in self.body.parents and not isinstance(node, ast.stmt):
            parent = self.body.parents[node]
            if isinstance(parent, (ast.BoolOp, ast.Compare)) or isinstance(parent, _DECISIONS) and parent.test is node:
                return True
            node = parent
        return False

    def _own_attribute(self, node: ast.Attribute) -> None:
        """Covers what a method takes from its class, or from an instance that was made as the module loaded."""
        owner = self.body.owner
        if owner is None or type(node.ctx) is not ast.Load:
            return
        value = self.body.resolve(node)
        home = inspect.getmodule(owner)
        if value is not MISSING and is_data(value) and home and self.sources.is_our_module(home):
            origin = self.origins.of_member(owner, node.attr)
            self._data(node, home, f"{owner.__qualname__}.{node.attr}", value, origin)
            self._link(node, value)
        held = [value, *(attribute_of(instance, node.attr) for instance in self.routines.instances(owner))]
        for thing in held:
            self._held(f"{owner.__name__}.{node.attr}", thing)

    def _method(self, node: ast.Attribute) -> None:
        """Covers an attribute of something whose class only a run would tell."""
        self.routines.send(self.routine, self.body, node)
        call = self.body.call_of(node)
        if call is None or getattr(node.value, "id", None) == self.body.receiver:
            return
        if node.attr in standard.VARYING_NAMES and not self.needs.is_frozen(self.body, node):
            self._read(node, ast.unparse(node))
        is_path = isinstance(self.body.resolve(node.value), pathlib.Path) or "Path(" in ast.unparse(node.value)
        access = standard.path_access(call, is_path)
        real = getattr(pathlib.Path, node.attr, None)
        if access and real:
            through = self.needs.seams.replace(self.body, node, pathlib.Path, node.attr, real, quiet=access == "read")
            if node.attr == "open":
                self.needs.seams.found[through].opens.add(standard.content_kind(call, 0))
            self._site(call, access, "Path." + node.attr, through, not self.body.is_given(node.value))

    def _default(self, node: ast.expr) -> None:
        """Covers a default, which was worked out as the module loaded, so that no pin reaches it."""
        if self.origins.of_expression(self.body.module, node):
            self.routine.read("the default " + ast.unparse(node))
        thing = self.body.resolve(node)
        if thing is not MISSING and not self._link(node, thing):
            self._held(ast.unparse(node), thing)

    def _captured(self, name: str, value: Any) -> None:
        """Covers a variable of the function that made this one."""
        if is_lazy(value) or not self._link(self.body.node, value):
            self.routine.read(name)
            self._held(name, value)

    def _held(self, name: str, thing: Any) -> None:
        """Covers an effect that the function holds a reference of its own to, where no mock reaches it."""
        for kind in self._effects_of([thing]):
            self.routine.act(kind, name)

    def _effects_of(self, things: Iterable[Any]) -> list[str]:
        """Returns the kinds of effect of those that belong to a library."""
        kinds = set()
        for thing in things:
            if is_data(thing) or is_lazy(thing) or self.sources.body(thing) or self._is_ours(thing):
                continue
            if standard.file_access(thing, None) == "write":
                kinds.add("write")
            elif self.needs.typer.outside.reaches(original(thing)):
                kinds.add(effect_kind(original(thing)))
        return sorted(kinds - {"read"})
