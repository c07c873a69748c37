"""Runs one plan and reports what it showed."""

from __future__ import annotations

import contextlib
import enum
import itertools
import re
import signal
import sys
import traceback
from collections.abc import AsyncIterator, Awaitable, Iterator
from dataclasses import dataclass
from io import IOBase
from typing import Any

from ..doors.visit import Visit
from ..rewrite.catalog import Catalog, Json
from ..rewrite.defaults import Defaults
from ..rewrite.runtime import Stop, hits, infected, state
from ..types.callables import Callee
from ..types.dependencies import Dependencies
from . import loading, thrown
from .ambient import EventLoop, Output
from .build import OMITTED, Builder
from .deferred import Deferred
from .encode import OPAQUE, Encoder, operand
from .fixtures import USE, Fixtures
from .folder import Folder
from .guard import Guard
from .native import NativeWrites
from .patches import Patches
from .residue import Residue

_LOOP_STEPS = 50_000
# Bounds the work that has no loop probes, such as a regular expression's, in processor time.
_SECONDS = 0.5
_SET_UP_SECONDS = 1.2
# A first request compiles templates and queries, and one that signs in hashes a password.
_DOOR_SECONDS = 1.7
_NO_CONTEXT: Json = {"kind": "environment", "via": "a context that only the running application has"}
_NATIVE_WRITE: Json = {"kind": "write", "via": "native code, in the project's folder"}
_YIELDS_SHOWN = 5
_ABOUT_A_FAKE = re.compile(r"\b(Stub|ContextStub|Fake)\b")
# Taken now, as a plan may mock it.
_setitimer = getattr(signal, "setitimer", None)
_SCALARS = frozenset([str, int, float, bool, type(None), list, tuple, dict])


@dataclass
class Executor:
    path: str
    catalog: Catalog
    callees: dict[str, Callee]
    dependencies: Dependencies
    encoder: Encoder
    guard: Guard
    folder: Folder
    defaults: Defaults
    deferred: Deferred
    residue: Residue
    fixtures: Fixtures
    native: NativeWrites
    visit: Visit

    def __post_init__(self) -> None:
        self.patches = Patches()
        self.loop = EventLoop(self.guard)
        self.stdout, self.stderr = Output(1), Output(2)
        # The stream that the code saw as it loaded, and may have kept. A test does not capture that one.
        self.console = Output(1)
        # The fixtures that may give a call the context that it lacks, and the one that answers each complaint.
        self.contexts: list[str] = []
        self._context_for: dict[str, str] = {}
        self._complaint = ""
        # The inherited method from which the plan's error came. It may need a set-up that no test can give it.
        self._failed_in = ""
        self._focus_hits: set[int] = set()
        self._other_hits: set[int] = set()
        if _setitimer:
            signal.signal(signal.SIGVTALRM, lambda *_: state.stop("looped", "it computes for too long"))

    def run(self, run: Json) -> Json:
        outcome, is_in_doubt = self._run(run)
        # What a library changes as it is first imported is no doing of the plan.
        outcome = self._run(run)[0] if is_in_doubt else outcome
        if self.contexts and not run.get("mutant") and _NO_CONTEXT in outcome.get("effects", ()):
            outcome["used"] = sorted({*outcome.get("used", ()), *self._context(run)})
        return outcome

    def _context(self, run: Json) -> list[str]:
        """Returns the dependency, if there is one, for a fixture under which a plan has the context that it lacked."""
        complaint = self._complaint
        if complaint not in self._context_for:
            self._context_for[complaint] = next((name for name in self.contexts if self._answers(name, run)), "")
        return [USE + name for name in [self._context_for[complaint]] if name]

    def _answers(self, name: str, run: Json) -> bool:
        mock = {"n": USE + name, "v": {"k": "bool", "t": "true"}}
        outcome = self._run({**run, "mocks": [*(run.get("mocks") or ()), mock]})[0]
        return not outcome.get("status") and _NO_CONTEXT not in outcome.get("effects", ())

    def _run(self, run: Json) -> tuple[Json, bool]:
        native = self.native
        native.changes = {}
        with native.turn(alone=False):
            outcome, is_in_doubt = self._run_once(run)
        if native.changes and native.can_repeat:
            with native.turn(alone=True):
                native.remove_created()
                outcome, is_in_doubt = self._run_once(run)
                native.remove_created()
        return outcome, is_in_doubt

    def _run_once(self, run: Json) -> tuple[Json, bool]:
        outcome: Json = {"steps": []}
        builder = Builder(self.encoder.names, self.callees, self.folder)
        failure = self._set_up(run)
        if failure:
            self._tear_down()
            return {"status": "invalid", "detail": failure}, False
        self._begin(run)
        try:
            try:
                self._attempt(run, builder, outcome)
            finally:
                # Finalizers run while the guard is watching.
                builder.results.clear()
                self.deferred.finish()
        except Stop:
            pass
        except SystemExit as error:
            state.status, state.detail = "exited", f"it calls exit({error.code!r:.60})"
        except MemoryError:
            state.status, state.detail = "memory", "it passed the memory limit"
        except BaseException as error:
            state.status = state.status or "invalid"
            state.detail = state.detail or f"{type(error).__name__}: {_message(error)}"
        finally:
            _set_timer(0)
            self.guard.active = False
            self.visit.end()
        self.patches.undo()
        self.dependencies.note_used(self._other_hits | self._focus_hits | hits)
        self.native.finish()
        if self.native.changes:
            self.guard.record(_NATIVE_WRITE)
        self.fixtures.handles.finish(self.fixtures.clears_up)
        is_in_doubt = self.residue.finish(state.mocks, bool(state.used), self.fixtures.clears_up)
        state.used.update((id_, None) for id_ in state.mocks if id_.startswith(USE))
        if self._is_at_door(run):
            self.dependencies.forget_harmless()
        state.mocks = {}
        try:
            return self._finish(outcome), is_in_doubt
        finally:
            self._tear_down()

    def _set_up(self, run: Json) -> str:
        """Gives a plan its fixtures, and returns why that failed, or nothing. A mutant is in them too."""
        if self.fixtures.are_in_place(run):
            return ""
        state.begin(run.get("mutant", 0), False, loading.STEPS)
        _set_timer(_SET_UP_SECONDS)
        try:
            failure = self.fixtures.begin(run)
        except Stop as error:
            failure = f"its fixtures hang: {error}"
        finally:
            _set_timer(0)
        sys.stdout, sys.stderr = self.stdout, self.stderr
        self.residue.accept()
        self.folder.begin()
        return failure

    def _tear_down(self) -> None:
        if not self.fixtures.is_lasting:
            state.begin(0, False, loading.STEPS)
            self.fixtures.stop()
        self.folder.remove()

    def _begin(self, run: Json) -> None:
        hits.clear()
        self._focus_hits, self._other_hits, self._failed_in = set(), set(), ""
        sys.stdout, sys.stderr = self.stdout, self.stderr
        self._take_output()
        state.begin(run.get("mutant", 0), run.get("trace", False), _LOOP_STEPS)
        self.defaults.switch(state.mutant, self.patches)
        self.fixtures.handles.begin()
        self.native.begin()
        self.guard.is_given = lambda path: _begins_with_text(path, run)
        self.guard.effects = []
        self.guard.active = True
        self.guard.is_at_door = self._is_at_door(run)
        _set_timer(_DOOR_SECONDS if self.guard.is_at_door else _SECONDS)

    def _is_at_door(self, run: Json) -> bool:
        callee = self.callees.get(run["steps"][run.get("focus", 0)].get("call"))
        return callee is not None and callee.door is not None

    def _take_output(self) -> str:
        self.console.take()
        self.stderr.take()
        return self.stdout.take()

    def _attempt(self, run: Json, builder: Builder, outcome: Json) -> None:
        mocks = [mock for mock in run.get("mocks") or () if mock["v"]["k"] != "opaque"]
        built = {mock["n"]: builder.build(mock["v"]) for mock in mocks}
        self.residue.begin(built, self.patches)
        self.dependencies.apply(built, self.patches)
        focus = run.get("focus", 0)
        if self._is_at_door(run):
            self.visit.begin(run)
            builder.column = self.visit.column
        for index, step in enumerate(run["steps"]):
            self.visit.step = index
            result: Json = {}
            outcome["steps"].append(result)
            given = step.get("args") or []
            args = [builder.build(arg) for arg in given]
            if not step.get("call"):
                builder.results.append(args[0])
                continue
            callee = self.callees[step["call"]]
            receiver = builder.build(step["recv"]) if step.get("recv") else None
            # Arguments that cannot be passed make the plan invalid, and are no error of the callee's.
            callee.arrange(args, OMITTED)
            if index < focus:
                builder.results.append(self._settle(builder.call(callee, receiver, args), result))
                if callee.sign_in:
                    self.residue.accept_contents()
                continue
            watched = [i for i, arg in enumerate(given) if index == focus and _is_mutable(arg) and not callee.door]
            before = [self.encoder.encode(args[i]) for i in watched]
            with self.visit.around(callee.settle, outcome) if callee.door else contextlib.nullcontext():
                self._observe(builder, callee, receiver, args, result, outcome if index == focus else None)
            for i, old in zip(watched, before):
                new = self.encoder.encode(args[i])
                if new != old and not callee.params[i].variadic and not _is_shown(new, result.get("value")):
                    result.setdefault("changed", []).append({"n": callee.params[i].name, "v": _news(new, old)})
            if "thrown" in result:
                break
        if builder.calls:
            # A mock keeps references to its arguments, so a test sees them as they are at the end.
            outcome["calls"] = [self._call(*call) for call in builder.calls[:200]]

    def _observe(
        self, builder: Builder, callee: Callee, receiver: Any, args: list[Any], result: Json, outcome: Json | None
    ) -> None:
        """Runs a step whose result is asserted. outcome is given for the focus."""
        if outcome is not None:
            self._other_hits |= hits
            hits.clear()
            self._take_output()
        value, drained, draining = None, None, ""
        try:
            value = self._settle(builder.call(callee, receiver, args), result)
            if callee.context:
                with value as entered:
                    value, result["value"] = entered, self.encoder.encode(entered)
            elif type(value) not in _SCALARS and isinstance(value, (Iterator, AsyncIterator)):
                if not isinstance(value, IOBase) and value is not receiver:
                    draining = "sync" if isinstance(value, Iterator) else "async"
                    drained = self._drain(value)
        except (Stop, SystemExit, MemoryError):
            raise
        except BaseException as error:
            if isinstance(error, (AttributeError, TypeError)) and _ABOUT_A_FAKE.search(_message(error)):
                state.stop("invalid", f"a fake is not enough like the real thing: {_message(error)}")
            if thrown.lacks_context(error, self.encoder):
                self.guard.record(_NO_CONTEXT)
                self._complaint = _message(error)
            self._failed_in = self.dependencies.seams.inherited(list(traceback.walk_tb(error.__traceback__)))
            planted = any(error is other for other in builder.planted)
            result["thrown"] = thrown.describe(error, self.encoder, self.path, planted, bool(callee.operator))
            if result["thrown"]["cause"] == "type" and thrown.misses_computed_name(error):
                state.stop("invalid", f"a made-up name was looked up: {_message(error)}")
            if draining:
                result["thrown"]["value"]["f"] = [{"n": "drained", "v": {"k": "str", "t": draining}}]
        finally:
            if outcome is not None:
                self._focus_hits = set(hits)
                hits.clear()
                printed = self._take_output()
                if 0 < len(printed) <= 400 and self.encoder.string(printed).get("t") == printed:
                    outcome["printed"] = printed
        builder.results.append(value)
        if "thrown" in result:
            result.pop("value", None)
        if "thrown" in result or callee.context or callee.form == "setter":
            return
        if drained is None:
            result["value"] = self.encoder.encode(value)
            return
        more = len(drained) > self.encoder.limits["yields"]
        items = [self.encoder.encode(item, 1) for item in (drained[:_YIELDS_SHOWN] if more else drained)]
        result["value"] = {"k": "yields", "i": items, "t": "more" * more, "n": "async" * (draining == "async")}
        if more and draining == "async":
            result["value"] = OPAQUE

    def _settle(self, value: Any, result: Json) -> Any:
        if type(value) in _SCALARS or not isinstance(value, Awaitable):
            return value
        result["awaited"] = True
        return self.loop.run(value)

    def _drain(self, source: Iterator[Any] | AsyncIterator[Any]) -> list[Any]:
        most = self.encoder.limits["yields"]
        if isinstance(source, Iterator):
            return list(itertools.islice(source, most + 1))

        async def collect() -> list[Any]:
            items = []
            async for item in source:
                items.append(item)
                if len(items) > most:
                    break
            return items

        return list(self.loop.run(collect()))

    def _call(self, label: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Json:
        named = [{"n": name, "v": self._argument(value)} for name, value in keywords.items()]
        return {"label": label, "args": [self._argument(arg) for arg in args], "keywords": named}

    def _argument(self, value: Any) -> Json:
        encoded = self.encoder.encode(value, 1)
        return encoded if encoded["k"] == "object" else _as_literal(encoded)

    def _finish(self, outcome: Json) -> Json:
        around = self._other_hits | hits
        fired = around | self._focus_hits
        if state.status:
            outcome.update(status=state.status, detail=state.detail)
        if not state.mutant:
            reached = self.catalog.reached
            infected.update(*map(reached.__getitem__, fired & reached.keys()))
            outcome.update(hits=sorted(self._focus_hits), around=sorted(around), infected=sorted(infected))
        if state.compares:
            outcome["compares"] = [
                {"site": site, "op": op, "l": self._operand(left), "r": self._operand(right)}
                for site, op, left, right in state.compares
            ]
        if state.used:
            outcome["used"] = sorted(state.used)
        if not state.mutant and (offered := self.dependencies.seams.offered(fired, self._failed_in)):
            outcome["offered"] = offered
        if self.guard.effects:
            outcome["effects"] = self.guard.effects
        if files := self.folder.changes():
            outcome["files"] = files
        return outcome

    def _operand(self, value: Any) -> Json:
        if issubclass(type(value), enum.Enum):
            return self.encoder.encode(value)
        encoded = operand(value)
        return self.encoder.string(value) if encoded["k"] == "str" else encoded


def _news(new: Json, old: Json) -> Json:
    """Returns a changed value without the attributes that are as they were."""
    if new["k"] != "object":
        return new
    changed = [field for field in new.get("f", []) if field not in old.get("f", [])]
    return {**new, "f": changed} if changed else new


def _is_shown(argument: Json, result: Json | None) -> bool:
    """Reports whether a result holds an object that was passed, so that to assert its change would repeat it."""
    if result is None or argument["k"] != "object":
        return False
    return argument == result or any(field["v"] == argument for field in result.get("f", ()))


def _is_mutable(value: Json) -> bool:
    if value["k"] == "make":
        return not value["n"].startswith(("datetime:", "decimal:", "uuid:"))
    return value["k"] in ("list", "map", "set", "record")


def _begins_with_text(path: str, part: Any) -> bool:
    """Reports whether some part of a plan may have decided where a path leads."""
    if type(part) is list:
        return any(_begins_with_text(path, item) for item in part)
    if type(part) is not dict:
        return False
    if part.get("k") == "str":
        text = part.get("t", "")
        # An empty one leaves the working folder, or the root.
        return path.removeprefix("./").startswith(text.removeprefix("./")) if text else path.count("/") < 2
    return any(_begins_with_text(path, inner) for inner in part.values())


def _as_literal(value: Json) -> Json:
    """Makes opaque whatever cannot be written inside one expression, as a mock's arguments must be."""
    if value["k"] in ("object", "yields", "error"):
        return OPAQUE
    if "i" in value:
        return {**value, "i": [_as_literal(item) for item in value["i"]]}
    if "f" in value:
        return {**value, "f": [{"n": field["n"], "v": _as_literal(field["v"])} for field in value["f"]]}
    return value


def _message(error: BaseException) -> str:
    try:
        return str(error)[:200]
    except Exception:
        return ""


def _set_timer(seconds: float) -> None:
    if _setitimer:
        _setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
