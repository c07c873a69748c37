"""Turns tagged values into Python values."""

from __future__ import annotations

import datetime
import functools
import operator
import re
from typing import Any, Callable

from ..rewrite.catalog import Json
from ..rewrite.runtime import state
from ..types.callables import Callee
from ..types.names import Names
from ..types.shapes import TUPLE
from .encode import FLAGS, TEMP_FOLDER
from .fakes import CallLog, ContextStub, Fake, Reply, Stub
from .folder import Folder

OMITTED = object()
# The kinds of value that need nothing from the plan. Each other kind has a method of the Builder.
_SCALARS: dict[str, Callable[[Json], Any]] = {
    "omit": lambda _: OMITTED,
    "null": lambda _: None,
    "bool": lambda value: value["t"] == "true",
    "int": lambda value: int(value["t"]),
    "float": lambda value: float(value["t"]),
    "time": lambda value: datetime.datetime.fromisoformat(value["t"][:19] + "+00:00"),
    "regex": lambda value: re.compile((f"(?{value['n']})" if value.get("n") else "") + value.get("t", "")),
}


def _echo(index: int, args: tuple[Any, ...]) -> Any:
    if index >= len(args):
        state.stop("invalid", "a fake was not given the argument that it returns")
    return args[index]


class Builder:
    """Builds the values of one plan."""

    def __init__(self, names: Names, callees: dict[str, Callee], folder: Folder) -> None:
        self.names = names
        self.callees = callees
        self.folder = folder
        self.results: list[Any] = []
        # Reads a column of the row that a step has stored.
        self.column: Callable[[int, Any, str], Any] = lambda _, row, name: getattr(row, name)
        self.calls: CallLog = []
        # The errors that fakes reply with.
        self.planted: list[BaseException] = []

    def build(self, value: Json) -> Any:
        make = _SCALARS.get(value["k"]) or getattr(self, "_" + value["k"])
        return make(value)

    def _items(self, value: Json) -> list[Any]:
        return [self.build(item) for item in value.get("i", ())]

    def _fields(self, value: Json) -> dict[str, Any]:
        return {field["n"]: self.build(field["v"]) for field in value.get("f", ()) if field["v"]["k"] != "omit"}

    def _named(self, value: Json, built: Any) -> Any:
        return self.names.resolve(value["n"])(built) if value.get("n") else built

    def _str(self, value: Json) -> str:
        text: str = value.get("t", "")
        return text.replace(TEMP_FOLDER, self.folder.entry(".", [])) if TEMP_FOLDER in text else text

    def _bytes(self, value: Json) -> Any:
        return self._named(value, value.get("t", "").encode("latin-1"))

    def _list(self, value: Json) -> Any:
        return self._named(value, self._items(value))

    def _tuple(self, value: Json) -> tuple[Any, ...]:
        return tuple(self._items(value))

    def _set(self, value: Json) -> Any:
        return self._named(value, set(self._items(value)))

    def _map(self, value: Json) -> Any:
        items = self._items(value)
        return self._named(value, dict(zip(items[::2], items[1::2])))

    def _record(self, value: Json) -> Any:
        fields = self._fields(value)
        if value.get("n") == TUPLE:
            return tuple(fields.values())
        return self.names.resolve(value["n"])(**fields) if value.get("n") else fields

    def _ref(self, value: Json) -> Any:
        return self.names.resolve(value["n"])

    def _make(self, value: Json) -> Any:
        if value["n"] == FLAGS:
            return functools.reduce(operator.or_, self._items(value))
        callee = self.callees.get(value["n"])
        if callee is None:
            return self.names.resolve(value["n"])(*self._items(value))
        return self.call(callee, None, self._items(value))

    def call(self, callee: Callee, receiver: Any, args: list[Any]) -> Any:
        positional, keywords = callee.arrange(args, OMITTED)
        if callee.receiver:
            positional.insert(0, receiver)
        return callee.invoke(*positional, **keywords)

    def _error(self, value: Json) -> Any:
        args = self._items(value) or ([value["t"]] if value.get("t") else [])
        return self.names.resolve(value.get("n") or "Exception")(*args)

    def _var(self, value: Json) -> Any:
        step = int(value["t"])
        return self.column(step, self.results[step], value["n"]) if value.get("n") else self.results[step]

    def _path(self, value: Json) -> Any:
        return self._named(value, self.folder.entry(value.get("t", ""), value.get("i", [])))

    def _stub(self, value: Json) -> Stub:
        members = self._fields(value)
        kind = ContextStub if "__enter__" in members or "__aenter__" in members else Stub
        return kind(members, self.names.resolve(value["n"]) if value.get("n") else None)

    def _func(self, value: Json) -> Fake:
        replies = value.get("i", [])
        if len(replies) > 1 and any(reply["k"] == "echo" for reply in replies):
            raise ValueError("a mock cannot mix echoes with other replies")
        return Fake(value.get("t", ""), list(map(self._reply, replies)), value.get("n") == "async", self.calls)

    def _reply(self, value: Json) -> Reply:
        if value["k"] == "echo":
            return functools.partial(_echo, int(value["t"]))
        if value["k"] != "throw":
            built = None if value["k"] == "omit" else self.build(value)
            return lambda _: built
        error = self.build(value["i"][0])
        self.planted.append(error)

        def throw(_: tuple[Any, ...]) -> None:
            raise error

        return throw
