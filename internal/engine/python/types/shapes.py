"""Types and parameters as the engine describes them, and their wire format."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from ..rewrite.catalog import Json

if TYPE_CHECKING:
    from .callables import Callee

SCALAR_KINDS = {bool: "bool", int: "int", float: "float", str: "str", bytes: "bytes", type(None): "null"}
# The name of a record that is built and written as a tuple of its fields.
TUPLE = "tuple"


class Type:
    def __init__(self, kind: str, name: str = "", elem: Type | None = None, options: list[Type] | None = None) -> None:
        self.kind = kind
        self.name = name
        self.elem = elem
        self.options = options or []
        self.key: Type | None = None
        self.guessed = False
        self.fields: list[Param] = []
        self.throws: list[Type] = []
        self.value: Json | None = None
        self.range: tuple[float, float] | None = None
        self.samples: list[Json] = []
        self.closed = False
        self.formal = False
        self.makers: list[Callee] = []
        self.methods: list[Callee] = []
        self.sink = False

    def but(self, **changes: Any) -> Type:
        """Returns a changed copy. It shares its lists, so a class that is still being described fills both."""
        other = copy.copy(self)
        vars(other).update(changes)
        return other

    def as_guess(self) -> Type:
        if self.kind == "union":
            return self.but(guessed=True, options=[option.as_guess() for option in self.options])
        return self if self.guessed else self.but(guessed=True)


class Param:
    def __init__(self, name: str, kind: Type, optional: bool = False) -> None:
        self.name = name
        self.type = kind
        self.optional = optional
        self.variadic = False
        self.default: Json | None = None


def literal(value: Json) -> Type:
    return Type("literal").but(value=value)


def bounded(low: float, high: float, *samples: int) -> Type:
    return Type("int").but(range=(low, high), samples=[{"k": "int", "t": str(sample)} for sample in samples])


def one_of(*texts: str, kind: str = "str", closed: bool = True) -> Type:
    return Type(kind).but(closed=closed, samples=[{"k": kind, "t": text} for text in texts])


def union(options: list[Type]) -> Type:
    flat: list[Type] = []
    for option in options:
        for member in option.options if option.kind == "union" else [option]:
            if not any(member is known or (member.kind == known.kind == "null") for known in flat):
                flat.append(member)
    flat.sort(key=lambda member: member.kind == "null")
    return flat[0] if len(flat) == 1 else Type("union", options=flat)


class Table:
    """Numbers types from 1, as they may form cycles. 0 stands for no type."""

    def __init__(self) -> None:
        self.rows: list[Json] = []
        self._numbers: dict[Type, int] = {}

    def number(self, kind: Type | None) -> int:
        if kind is None:
            return 0
        if kind not in self._numbers:
            row: Json = {}
            self.rows.append(row)
            self._numbers[kind] = len(self.rows)
            row.update((key, value) for key, value in self._row(kind).items() if value)
        return self._numbers[kind]

    def _row(self, kind: Type) -> Json:
        return {
            **{key: getattr(kind, key) for key in ("kind", "name", "guessed", "value", "samples", "closed", "sink")},
            "formal": kind.formal,
            "elem": self.number(kind.elem),
            "key": self.number(kind.key),
            "options": [self.number(option) for option in kind.options],
            "throws": [self.number(error) for error in kind.throws],
            "fields": self.params(kind.fields),
            "range": kind.range and {"min": kind.range[0], "max": kind.range[1]},
            "makers": [callee.id for callee in kind.makers],
            "methods": [callee.id for callee in kind.methods],
        }

    def params(self, params: list[Param]) -> list[Json]:
        return [{**vars(param), "type": self.number(param.type)} for param in params]
