"""Spells the arguments of a test's calls as a plan would. It runs none of their code, and consumes nothing."""

from __future__ import annotations

import enum
import inspect
import weakref
from typing import Any, Callable

from ...rewrite.catalog import Json
from ..encode import OMIT, OPAQUE, Encoder

MISSING: Any = object()
# A printed test with an argument of more parts is too long to read.
_MOST_PARTS = 60
# The encoder reads these, though not their subclasses, with the standard library's code alone.
_SIMPLE = {
    "builtins": ("str", "int", "float", "bool", "bytes", "complex", "NoneType"),
    "datetime": ("date", "datetime", "time", "timedelta"),
    "decimal": ("Decimal",),
    "fractions": ("Fraction",),
    "uuid": ("UUID",),
}
_SEQUENCES: dict[type, str] = {list: "list", tuple: "tuple", set: "set", frozenset: "set"}
# These descriptors only fetch what an object holds.
_SLOTS = ("member_descriptor", "_tuplegetter")


class Histories:
    """The calls that each object has had, from the one that made it on."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Callable[[], object], list[Json]]] = {}

    def begin(self, thing: object, call: Json) -> None:
        try:
            # A test may expect the object to go.
            self._known[id(thing)] = weakref.ref(thing), [call]
        except TypeError:
            self._known[id(thing)] = (lambda: thing), [call]

    def of(self, thing: object) -> list[Json]:
        reference, calls = self._known.get(id(thing), (None, []))
        return calls if reference and reference() is thing else []


def stored(thing: object, name: str) -> Any:
    """Returns an attribute, or MISSING if reading it would run code."""
    found = inspect.getattr_static(thing, name, MISSING)
    if type(found).__name__ in _SLOTS:
        return found.__get__(thing)
    return MISSING if hasattr(type(found), "__get__") else found


class Inputs:
    def __init__(self, encoder: Encoder, callables: dict[str, Json], histories: Histories) -> None:
        self.names = encoder.names
        self._encoder = encoder
        self._callables = callables
        self._histories = histories
        self._parts = 0

    def call(self, callee: Json, given: Callable[[str], Any]) -> Json:
        """given returns the value of a parameter, or MISSING if it was left out."""
        self._parts = 0
        return {"entry": callee["entry"], "args": self._arguments(callee, given)}

    def record_maker(self, thing: object) -> Json | None:
        """Returns the constructor that takes an object's fields, if it is a record."""
        callee = self._callables.get(self.names.of(type(thing)) or "")
        return callee if callee and callee["makesRecord"] else None

    def _arguments(self, callee: Json, given: Callable[[str], Any]) -> list[Json]:
        args = []
        for param in callee["params"]:
            value = given(param["name"])
            if value is MISSING:
                args.append(OMIT if param["optional"] or param["variadic"] else OPAQUE)
            else:
                args.append(self._value(list(value) if param["variadic"] and type(value) is tuple else value))
        return args

    def _value(self, value: Any) -> Json:
        self._parts += 1
        kind = type(value)
        if self._parts > _MOST_PARTS:
            return OPAQUE
        is_named = issubclass(kind, (enum.Enum, type)) or self.names.sentinel(value)
        if is_named or kind.__name__ in _SIMPLE.get(kind.__module__, ()):
            return self._encoder.encode(value, exact=True)
        if kind is dict or kind in _SEQUENCES:
            return self._collection(value) if len(value) <= _MOST_PARTS else OPAQUE
        if maker := self.record_maker(value):
            args = self._arguments(maker, lambda name: stored(value, name))
            fields = [{"n": param["name"], "v": arg} for param, arg in zip(maker["params"], args)]
            return {"k": "record", "n": maker["id"], "f": fields}
        history = self._histories.of(value)
        return {"k": "make", "n": str(history[0]["entry"]), "i": history[0]["args"]} if len(history) == 1 else OPAQUE

    def _collection(self, value: Any) -> Json:
        if type(value) is dict:
            return {"k": "map", "i": [self._value(part) for pair in value.items() for part in pair]}
        kind, items = _SEQUENCES[type(value)], [self._value(item) for item in value]
        return {"k": kind, "i": sorted(items, key=repr) if kind == "set" else items}
