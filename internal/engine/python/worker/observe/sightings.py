"""Records the calls that arrive at the unit's callables, as far as a plan could make them again."""

from __future__ import annotations

import collections
import contextlib
import functools
import inspect
import sys
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, Callable

from ...rewrite.catalog import Json
from ...types.sources import unwrap
from ..encode import Encoder, has_opaque
from ..fixtures import VALUE
from .inputs import MISSING, Histories, Inputs, stored
from .replica import Replica

# The calls to one function that are looked at, and those of them that are recorded.
_MOST_LOOKS = 300
_MOST_RECORDED = 30
# A printed test of more steps is too long to read.
_MOST_STEPS = 6
# Taken now, as a test may replace it.
_getframe = sys._getframe


class Sightings:
    def __init__(
        self, replica: Replica, path: str, callables: list[Json], encoder_for: Callable[[ModuleType], Encoder]
    ) -> None:
        self._replica = replica
        self._path = path
        self._callables = {callee["id"]: callee for callee in callables}
        self._encoder_for = encoder_for
        self._histories = Histories()
        self._inputs: Inputs | None = None
        # Where the first step of each function is. Any other is a turn of a loop.
        self._entries: dict[CodeType, int] = {}
        self._looks: collections.Counter[CodeType] = collections.Counter()
        self._lines: dict[int, dict[str, Json]] = {}

    def lines(self) -> list[Json]:
        return [line for lines in self._lines.values() for line in lines.values()]

    def made(self, fixture: str, value: object) -> None:
        """Notes the value of a fixture, which stands for all that was done to it so far."""
        if callee := self._callables.get(VALUE + fixture):
            self._histories.begin(value, {"entry": callee["entry"], "args": []})

    def on_step(self, test: int) -> None:
        """It is called by the hook that the rewritten code calls."""
        frame = _getframe(2)
        code = frame.f_code
        if self._entries.setdefault(code, frame.f_lasti) != frame.f_lasti or self._looks[code] >= _MOST_LOOKS:
            return
        self._looks[code] += 1
        # The test must go on as if nothing had looked.
        with contextlib.suppress(Exception):
            self._note(frame, test)

    def _note(self, frame: FrameType, test: int) -> None:
        module = self._replica.module(self._path)
        if module is None or getattr(module.__spec__, "_initializing", False):
            return
        if self._inputs is None or self._inputs.names.module is not module:
            self._inputs = Inputs(self._encoder_for(module), self._callables, self._histories)
        inputs, receiver = self._inputs, _first_argument(frame)
        function, ids = _as_method(frame, receiver, inputs) or _as_function(frame, self._written_name(frame), inputs)
        callee = next((self._callables[id_] for id_ in ids if id_ in self._callables), None)
        if function is None or callee is None:
            return
        if callee["makesRecord"]:
            call = inputs.call(callee, functools.partial(stored, receiver))
        else:
            call = inputs.call(callee, _given(frame, function).__getitem__)
        if function.__name__ == "__init__":
            self._histories.begin(receiver, call)
        calls = self._with_history(frame, receiver, callee, call, inputs) if callee["hasReceiver"] else [call]
        lacks_receiver = callee["hasReceiver"] and len(calls) == 1
        is_whole = not lacks_receiver and not any(has_opaque(arg) for step in calls for arg in step["args"])
        self._record(calls, is_whole, test)

    def _written_name(self, frame: FrameType) -> str:
        catalog, code = self._replica.catalog, frame.f_code
        scope = catalog.scope_at(code.co_filename, code.co_firstlineno)
        return str(catalog.scopes[scope]["name"]) if scope >= 0 else ""

    def _with_history(self, frame: FrameType, receiver: object, callee: Json, call: Json, inputs: Inputs) -> list[Json]:
        if self._is_inside(frame, receiver):
            return [call]
        if maker := inputs.record_maker(receiver):
            return [inputs.call(maker, functools.partial(stored, receiver)), call]
        history = self._histories.of(receiver)
        calls = [*history, call]
        if 0 < len(history) <= _MOST_STEPS and not callee["onlyReads"]:
            history.append(call)
        return calls

    def _is_inside(self, frame: FrameType, receiver: object) -> bool:
        """Reports whether another of an object's methods led to a call, which repeating that one would make again."""
        outer = frame.f_back
        while outer:
            is_method = outer.f_code.co_filename in self._replica.code and "." in self._written_name(outer)
            if is_method and _first_argument(outer) is receiver:
                return True
            outer = outer.f_back
        return False

    def _record(self, calls: list[Json], is_whole: bool, test: int) -> None:
        # What cannot be spelled is taken to differ from test to test.
        entry, digest = calls[-1]["entry"], repr(calls if is_whole else (test, calls))
        lines = self._lines.setdefault(entry, {})
        if len(lines) < _MOST_RECORDED:
            is_repeatable = is_whole and len(calls) <= _MOST_STEPS
            lines[digest] = {"entry": entry, "digest": digest, "calls": calls if is_repeatable else []}


_Found = tuple["FunctionType | None", list[str]]


def _first_argument(frame: FrameType) -> Any:
    code = frame.f_code
    return frame.f_locals.get(code.co_varnames[0], MISSING) if code.co_argcount else MISSING


def _running(frame: FrameType, thing: Any) -> FunctionType | None:
    """Returns the function beneath a thing, if it is the one that a frame runs."""
    function = unwrap(thing)
    return function if function and function.__code__ is frame.f_code else None


def _as_method(frame: FrameType, receiver: object, inputs: Inputs) -> _Found | None:
    """Returns the method that a frame runs, if it runs one, and the IDs that it may have, likeliest first."""
    kind, name = type(receiver), frame.f_code.co_name
    owner = next((base for base in kind.__mro__ if name in vars(base)), None)
    member = vars(owner)[name] if owner else None
    setter = _running(frame, member.fset) if type(member) is property else None
    function = setter or _running(frame, member)
    if function is None or type(member) in (staticmethod, classmethod):
        return None
    names = inputs.names
    if name in ("__init__", "__post_init__"):
        return function, [names.of(kind) or ""]
    exported = [key for key, value in vars(names.module).items() if value is receiver]
    holders = [names.of(owner), names.of(kind), *exported]
    return function, [f"{holder}.{name}{'=' if setter else ''}" for holder in holders if holder]


def _as_function(frame: FrameType, written: str, inputs: Inputs) -> _Found:
    """Does the same for a function, or a static or class method."""
    root, *members = written.split(".")
    top = frame.f_globals.get(root)
    function = _running(frame, functools.reduce(inspect.getattr_static, members, top))
    exported = [key for key, value in vars(inputs.names.module).items() if value is top]
    return function, [".".join([holder, *members]) for holder in [*exported, inputs.names.of(top)] if holder]


def _given(frame: FrameType, function: FunctionType) -> dict[str, Any]:
    """Returns a call's arguments by name. One that is its parameter's default counts as left out."""
    code, values = frame.f_code, dict(frame.f_locals)
    ordered = code.co_varnames[: code.co_argcount]
    defaults = {**dict(zip(ordered[::-1], (function.__defaults__ or ())[::-1])), **(function.__kwdefaults__ or {})}
    given = {name: value for name, value in values.items() if value is not defaults.get(name, MISSING)}
    if code.co_flags & inspect.CO_VARKEYWORDS:
        # A constructor has the parameters of the base to which it hands these on.
        at = code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & inspect.CO_VARARGS)
        given = {**values[code.co_varnames[at]], **given}
    return collections.defaultdict(lambda: MISSING, given)
