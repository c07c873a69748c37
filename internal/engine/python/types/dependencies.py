"""Finds what a test must replace, and replaces it for the length of a plan.

An ID is a kind and a place: "patch:subprocess.run", "seed:random.choice", "state:shop.cache", "copy:shop.registry",
"env:API_KEY", "clock:datetime.datetime" or "calendar:time.localtime". Pins are "value:shop:HOOK" and "path:shop:LOG".
What a plan leaves changed gives "keep:shop:NAMES", "added:shop:Cart._index", "fields:shop:cart", "cache:shop:rate" or
"restore:decimal".
"use:app" and "mark:slow" give a test a fixture or a mark. The printer turns each into a patch, a fixture or a mark.
"""

from __future__ import annotations

import ast
import contextlib
import copy
import datetime
import inspect
import sys
import time
import weakref
from collections import deque
from collections.abc import Iterator
from typing import Any

from ..adapters import libraries
from ..rewrite.catalog import Catalog, Json
from ..rewrite.runtime import state
from ..worker.clock import Calendar
from ..worker.fault import failure
from ..worker.frames import package_of
from ..worker.patches import Patches
from ..worker.seams import Found, Seams
from . import reads
from .declared import Declared
from .origins import Origin
from .outside import is_http, references, uses_given_descriptor, varying
from .pins import Pins, is_data, made_up, restated
from .shapes import Table, Type, bounded, literal, one_of, union
from .sources import MISSING, Body, is_lazy, unwrap
from .tracer import Tracer
from .typer import Typer
from .usage import Usage

_MOST_BODIES = 300
_HARMLESS_CLOCK_READERS = {*"assay_worker logging asyncio threading uuid http".split(), *libraries.CLOCK_STAMPERS}
_CONTAINERS = (dict, list, set, deque, weakref.WeakKeyDictionary, weakref.WeakValueDictionary, weakref.WeakSet)
# Success is 0 for these, however the code tests it.
_GIVE_EXIT_CODES = ("system", "call")
_SECRETS = {"token_hex": "9f86d081884c7d65", "token_urlsafe": "n4bQgYhMfWWaL-qg"}


class _Tripwire:
    """Stands in a dependency's place. It records each use, and passes it to the plan's mock if there is one."""

    def __init__(self, id_: str, real: Any, sort: str, in_project: Any) -> None:
        vars(self).update(_id=id_, _real=real, _sort=sort, _in_project=in_project)

    def _target(self) -> Any:
        if state.in_fixture:
            return self._real
        caller = sys._getframe(2)
        if not self._in_project(caller.f_code.co_filename):
            if self._id != "patch:time.time" or package_of(caller) in _HARMLESS_CLOCK_READERS:
                return self._real
        state.used[self._id] = None
        if self._id in state.mocks:
            return state.mocks[self._id]
        if self._sort == "sleep":
            return (lambda *_: self._real(0)) if inspect.iscoroutinefunction(self._real) else (lambda *_: None)
        if self._sort:
            return self._real
        raise ConnectionError(f"assay stopped {self._id.partition(':')[2]}")

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self._target()(*args, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real if name.startswith("__") else self._target(), name)

    def __enter__(self) -> Any:
        return self._target().__enter__()

    def __exit__(self, *_: object) -> None:
        return None

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self._real)


class Dependencies:
    def __init__(self, typer: Typer, catalog: Catalog) -> None:
        self.typer = typer
        self.sources = typer.sources
        self.catalog = catalog
        self.found: dict[str, Found] = {}
        self.variables: dict[str, Usage] = {}
        # The state that each probe's statement reads or writes.
        self._state_at: dict[int, list[str]] = {}
        self._bodies: dict[Body, None] = {}
        self._tripwires: dict[str, _Tripwire] = {}
        self.seams = Seams(typer, catalog)
        self.pins = Pins(typer)

    def discover(self, bodies: list[Body]) -> None:
        """Looks through these functions, and through the harmless ones of the project that they use."""
        own = {id(body.function.__globals__) for body in bodies}
        # A private function that no other one names runs only on import.
        pending = deque(body for body in bodies if body.owner or not body.function.__name__.startswith("_"))
        # Libraries read this clock too, as gzip does for its header.
        self.found["patch:time.time"] = Found(time, "time", time.time, "clock")
        for kind in list(self.typer.classes.known):
            pending += self.sources.methods(kind)
        while pending and len(self._bodies) < _MOST_BODIES:
            body = pending.popleft()
            if body not in self._bodies:
                self._bodies[body] = None
                with self._sparing(body):
                    pending += self._scan(body, own)
        for body in self._bodies:
            with self._sparing(body):
                self._find_state(body)
        for body in self._bodies:
            with self._sparing(body):
                self._map_state(body)

    @contextlib.contextmanager
    def _sparing(self, body: Body) -> Iterator[None]:
        """Makes a fault in reading one function cost only that function."""
        try:
            yield
        except Exception as error:
            self.sources.faults[body] = failure(error)

    def can_mock(self, id_: str) -> bool:
        return id_ in self.found or id_ in self.seams.found

    def is_watched(self, holder: Any, attr: str) -> bool:
        """Reports whether each use of a clock or a random source is reported, so that plans mock it."""
        return any(f"{prefix}:{holder.__name__}.{attr}" in self.found for prefix in ("patch", "seed", "calendar"))

    def is_frozen(self, body: Body, node: ast.Attribute) -> bool:
        """Reports the same of a call such as datetime.now()."""
        is_clock = any(body.resolve(node.value) is kind for kind in (datetime.datetime, datetime.date))
        return is_clock and self.catalog.probe_before(body, node) is not None

    def pin_state(self, holder: Any, dotted: str, origin: Origin) -> str | None:
        """For a variable that plans set anyway, returns its ID, or "" if they only copy it. Else it returns None."""
        id_ = f"state:{holder.__name__}.{dotted}"
        found = self.found.get(id_)
        if found is None:
            return None
        if origin >= Origin.SETTING and is_data(found.real) and type(found.real).__module__ == "builtins":
            found.type = made_up(self.typer, dotted, found.real, origin, found.usage)
        return id_ if found.type or self._state_type(found).value != {"k": "opaque"} else ""

    def _scan(self, body: Body, own: set[int]) -> list[Body]:
        further: list[Body] = []
        for use in body.own_attributes() if id(body.function.__globals__) in own else ():
            self.seams.add_inherited(body, use)
        for node, holder, attr, thing in references(body):
            if holder.__name__ == "os" and attr in ("environ", "getenv"):
                self._variable(body, node)
                continue
            inner = self.sources.body(thing)
            kind = thing if isinstance(thing, type) else type(thing)
            inners = [inner] if inner else self.sources.methods(kind)
            is_own = bool(inners) and id(inners[0].function.__globals__) in own and (inner or kind is thing)
            # A method names its class or a base to get at inherited code, which no mock can stand for.
            is_own = is_own or (kind is thing and body.owner is not None and kind in body.owner.__mro__)
            sort = varying(thing)
            is_used = isinstance(body.parents[node], (ast.Attribute, ast.withitem)) or body.call_of(node)
            is_outside = not is_own and self.typer.outside.reaches(thing) or uses_given_descriptor(body, node, thing)
            if is_used and (sort or is_outside):
                prefix = "seed" if sort == "random" and attr != "random" or attr == "choice" else "patch"
                prefix = sort if sort == "calendar" else prefix
                found = self.found.setdefault(f"{prefix}:{holder.__name__}.{attr}", Found(holder, attr, thing, sort))
                Tracer(self.sources, body).follow(node, found.usage)
            else:
                further += inners
                if id(body.function.__globals__) in own:
                    self.seams.add(body, node, holder, attr, thing)
        return further

    def _variable(self, body: Body, node: Any) -> None:
        node = body.parents[node]
        while isinstance(node, ast.Attribute):
            node = body.parents[node]
        key = node.args[0] if isinstance(node, ast.Call) and node.args else getattr(node, "slice", None)
        if isinstance(name := getattr(key, "value", None), str):
            Tracer(self.sources, body).follow(node, self.variables.setdefault(name, Usage()))

    def _places(self, body: Body) -> list[tuple[ast.AST, Any, str, Any]]:
        """Returns the uses of module and class variables, each with its holder, name and value."""
        places: list[tuple[ast.AST, Any, str, Any]] = []
        for node, holder, attr, thing in references(body):
            parent = body.parents[node]
            if isinstance(thing, type) and isinstance(parent, ast.Attribute) and self.sources.is_ours(thing):
                places.append((parent, thing, parent.attr, inspect.getattr_static(thing, parent.attr, MISSING)))
            elif self.sources.loader.holds(holder):
                places.append((node, holder, attr, thing))
        for use in body.own_attributes():
            value = body.resolve(use)
            if body.receiver == "cls" or (isinstance(value, _CONTAINERS) and type(use.ctx) is ast.Load):
                places.append((use, body.owner, use.attr, value))
        values = [place for place in places if place[3] is not MISSING and not is_lazy(place[3])]
        # What a metaclass computes is no variable.
        return [place for place in values if not isinstance(place[3], property)]

    def _find_state(self, body: Body) -> None:
        for node, holder, attr, value in self._places(body):
            is_object = self.sources.is_ours(type(value)) and hasattr(value, "__dict__") and not callable(value)
            is_rebound = isinstance(getattr(node, "ctx", None), ast.Store)
            if is_rebound or (isinstance(value, _CONTAINERS) and body.changes(node)):
                self._add_state("state", holder, attr, value)
            elif is_object and (body.changes(node) or self._calls_mutator(body.parents[node], value)):
                self._add_state("copy", holder, attr, value)

    def _calls_mutator(self, parent: Any, value: Any) -> bool:
        method = self.sources.body(inspect.getattr_static(type(value), getattr(parent, "attr", ""), None))
        return method is not None and self.typer.classes.mutates(method)

    def add_object(self, holder: Any, attr: str) -> None:
        """Registers an exported object whose methods change it."""
        value = getattr(holder, attr)
        if id_ := self._add_state("copy", holder, attr, value):
            for body in self.sources.methods(type(value)):
                self._touches(body, body.node.body[-1].lineno, id_, whole=True)

    def _add_state(self, prefix: str, holder: Any, attr: str, value: Any) -> str:
        place = f"{holder.__module__}.{holder.__qualname__}" if isinstance(holder, type) else holder.__name__
        if f"patch:{place}.{attr}" in self.found:
            return ""
        try:
            copy.deepcopy(value)
        except Exception:
            return ""
        self.found.setdefault(f"{prefix}:{place}.{attr}", Found(holder, attr, value, prefix))
        return f"{prefix}:{place}.{attr}"

    def _map_state(self, body: Body) -> None:
        states = {(id(f.holder), f.attr): id_ for id_, f in self.found.items() if f.sort in ("state", "copy")}
        for node, holder, attr, _ in self._places(body) if states else ():
            if id_ := states.get((id(holder), attr)):
                Tracer(self.sources, body).follow(node, self.found[id_].usage)
                self._touches(body, node.lineno, id_)  # type: ignore[attr-defined]

    def _touches(self, body: Body, line: int, id_: str, whole: bool = False) -> None:
        for probe in self.catalog.statement_at(body.path, line, whole):
            self._state_at.setdefault(probe, []).append(id_)

    def describe(self, table: Table) -> list[Json]:
        rows = list(self.pins.describe(table))
        for name, usage in self.variables.items():
            numbers = one_of("8080" if "PORT" in name else "14", "3", "0", closed=False)
            kind = numbers if usage.votes["number"] else Type("str")
            rows.append({"id": f"env:{name}", "name": name, "type": table.number(union([kind, Type("null")]))})
        for id_, found in {**self.seams.found, **self.found}.items():
            is_ours = self.sources.loader.holds(found.holder)
            name = found.attr if is_ours or isinstance(found.holder, type) else id_.partition(":")[2]
            name = "the clock" if found.sort == "calendar" else name
            kind = found.type or self._type_or_plain(id_, found)
            quiet = found.quiet or bool(found.sort) and (found.sort != "sleep" or self.typer.outside.integration)
            row = {"id": id_, "name": name.removeprefix("builtins."), "type": table.number(kind), "quiet": quiet}
            rows.append({**row, "detail": self._ref(found), "http": not is_lazy(found.real) and is_http(found.real)})
        return rows

    def _ref(self, found: Found) -> str:
        """Returns the name by which a test imports a variable, or "builtin" for one that a module lacks."""
        if inspect.ismodule(found.holder) and not hasattr(found.holder, found.attr):
            return "builtin"
        if found.sort == "calendar":
            return f"time:{found.real.__name__}"
        if found.sort not in ("state", "copy"):
            return ""
        if isinstance(found.holder, type):
            return f"{self.typer.names.of(found.holder)}.{found.attr}"
        holder, home = found.holder, sys.modules.get(type(found.real).__module__)
        if found.sort == "copy" and getattr(home, found.attr, None) is found.real:
            # A strict checker takes an object only from the module that makes it.
            holder = home
        return found.attr if holder is self.typer.names.module else f"{holder.__name__}:{found.attr}"

    def _type_or_plain(self, id_: str, found: Found) -> Type:
        try:
            return self._type(id_, found)
        except Exception:
            # A library's annotations can fail in any way. A bare mock is harmless still, and costs only the functions
            # that need more of it.
            return literal({"k": "opaque"}) if found.sort else Type("func")

    def _type(self, id_: str, found: Found) -> Type:
        guesser, real, usage = self.typer.guesser, found.real, found.usage
        if id_.startswith("seed:"):
            return bounded(0, 50, 0, 1, 2)
        if found.sort == "calendar":
            return Type("time").but(samples=[{"k": "time", "t": "2024-01-15T12:00:00Z"}])
        if is_lazy(real):
            return guesser.function(found.attr, usage) if usage.result else guesser.stub(usage)
        if found.sort == "copy":
            return literal({"k": "bool", "t": "true"})
        if found.sort == "state":
            return self._state_type(found)
        if found.sort:
            result = self._varying_result(found)
            return Type("func", "async" * inspect.iscoroutinefunction(real), result)
        if found.reads and (read := reads.mock_of(self.typer, real, found.opens, usage)):
            # Where the module also writes, only a plain mock shows what.
            return read if found.quiet else union([self._fake(found), read])
        return self._fake(found)

    def _fake(self, found: Found) -> Type:
        guesser, real, usage = self.typer.guesser, found.real, found.usage
        kind = real if isinstance(real, type) else None if callable(real) and usage.result else type(real)
        if usage.result is None and inspect.isroutine(real):
            return Type("func")
        if usage.result is None:
            return guesser.stub(usage, kind)
        fake = guesser.function(found.attr, usage)
        if getattr(real, "__name__", "") in _GIVE_EXIT_CODES and real.__module__ in ("posix", "nt", "subprocess"):
            return fake.but(elem=one_of("0", "1", kind="int"))
        function = unwrap(real)
        if kind or usage.result.entered:
            return fake.but(elem=guesser.stub(usage.result, kind))
        if function and self.sources.body(function):
            fake = fake.but(name="async") if inspect.iscoroutinefunction(function) else fake
            declared = Declared(self.typer, function.__globals__, "")
            return declared.returning(fake, function.__annotations__.get("return", Any), usage) if fake.elem else fake
        if usage.result.attrs and is_http(real):
            return fake.but(elem=guesser.stub(usage.result))
        return fake

    def _varying_result(self, found: Found) -> Type | None:
        name = found.real.__name__
        if found.sort == "clock":
            scale = 10**9 if name.endswith("_ns") else 1
            start = 1_700_000_000 if name.startswith("time") else 100
            moments = [str((start + later) * scale) for later in (0, 1, 60, 3600, 86_400 * 40)]
            return one_of(*moments, kind="float" if scale == 1 else "int", closed=False)
        if found.sort == "moment":
            return Type("time")
        if found.sort == "uuid":
            return self.typer.library.types["uuid:UUID"]
        if found.sort == "random":
            return one_of("0.5", "0.1", "0.9", kind="float", closed=False).but(range=(0, 0.999))
        if name in ("randbelow", "randbits", "getrandbits"):
            return bounded(0, 1)
        if found.sort == "secret":
            return one_of(_SECRETS[name]) if name in _SECRETS else one_of("0123456789abcdef", kind="bytes")
        return None

    def _state_type(self, found: Found) -> Type:
        start = restated(self.typer, found.real)
        if start is None or type(found.real).__module__ != "builtins":
            # The printer copies whatever the variable holds.
            return literal({"k": "opaque"})
        annotation = getattr(found.holder, "__annotations__", {}).get(found.attr)
        if annotation is None or not isinstance(found.real, _CONTAINERS):
            return literal(start)
        module = vars(inspect.getmodule(found.holder))
        return union([literal(start), Declared(self.typer, module, found.attr).read(annotation, lambda: found.usage)])

    def install(self) -> None:
        in_project = self.sources.loader.in_project
        for id_, found in self.found.items():
            self.seams.found.pop(id_, None)
            if found.sort == "calendar":
                setattr(found.holder, found.attr, Calendar(id_, getattr(found.holder, found.attr), in_project))
            elif found.sort not in ("state", "copy"):
                # In a witness, what the holder has may be the worker's wrapper of the real thing.
                real = getattr(found.holder, found.attr, found.real)
                self._tripwires[id_] = _Tripwire(id_, real, found.sort, in_project)
                setattr(found.holder, found.attr, self._tripwires[id_])

    def apply(self, mocks: dict[str, Any], patches: Patches) -> None:
        """Starts a plan: its mocks are in place, and it has a copy of the module's state as its fixtures left it."""
        state.mocks = mocks
        for id_, found in self.found.items():
            if found.sort == "copy":
                patches.set(found.real, "__dict__", copy.deepcopy(vars(found.real)))
            elif found.sort == "state":
                given = mocks.get(id_, MISSING)
                if given is MISSING:
                    given = _copy_of(getattr(found.holder, found.attr, found.real))
                patches.set(found.holder, found.attr, given)
            elif id_.startswith("seed:") and id_ in mocks:
                mocks[id_] = getattr(__import__("random").Random(mocks[id_]), found.real.__name__)
            if id_ in mocks and id_ in self._tripwires:
                # A test's mock goes over any that a fixture has put there.
                patches.set(found.holder, found.attr, self._tripwires[id_])
        self.pins.apply(mocks, patches)
        self.seams.apply(mocks, patches)

    def forget_harmless(self) -> None:
        """Lets the plan under way use the real clock and random sources. What it makes of them is then not asserted."""
        for id_ in list(state.used):
            sort = self.found[id_].sort if id_ in self.found else ""
            is_varying = id_.startswith("clock:") or sort not in ("", "state", "copy", "sleep")
            if is_varying and id_ not in state.mocks:
                del state.used[id_]

    def note_used(self, fired: set[int]) -> None:
        for probe in fired & self._state_at.keys():
            state.used.update(dict.fromkeys(self._state_at[probe]))
        state.used.update(dict.fromkeys(self.pins.used(fired)))


def _copy_of(value: Any) -> Any:
    try:
        return copy.deepcopy(value)
    except Exception:
        # A fixture has put a connection or the like there, and will replace it for the next test.
        return value
