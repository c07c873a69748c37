"""The values of modules and classes that a test can set, so that it runs the same on every machine."""

from __future__ import annotations

import ast
import inspect
import os
import pathlib
import sys
from collections.abc import Iterator
from typing import Any

from ..rewrite.catalog import Json
from ..worker.encode import has_opaque
from ..worker.patches import Patches, place_of
from .names import lookup
from .origins import Origin
from .shapes import SCALAR_KINDS, Param, Table, Type, literal
from .sources import MISSING, Body
from .tracer import Tracer
from .typer import Typer
from .usage import Usage

_COLLECTIONS = (dict, list, tuple, set, frozenset)
_BUILTIN_DATA = (*SCALAR_KINDS, *_COLLECTIONS)
# The longest encoding of a value that a test restates.
_LONGEST_LITERAL = 600


def is_data(value: Any) -> bool:
    return type(value) in _BUILTIN_DATA or issubclass(type(value), pathlib.PurePath)


def restated(typer: Typer, value: Any) -> Json | None:
    """Returns the encoding of a value that a test can write out in full."""
    encoded = typer.encoder.encode(value, exact=True)
    return None if has_opaque(encoded) or len(str(encoded)) > _LONGEST_LITERAL else encoded


class Pin:
    def __init__(self, id_: str, value: Any, origin: Origin) -> None:
        self.id = id_
        self.value = value
        self.origin = origin
        self.usage = Usage()
        # Probes of which one fires whenever the code reads it. None stands for a place that has no probe.
        self.probes: set[int | None] = set()

    @property
    def name(self) -> str:
        _, module, dotted = self.id.split(":")
        return f"sys.{dotted}" if module == "sys" else dotted


class Pins:
    def __init__(self, typer: Typer) -> None:
        self.typer = typer
        self.found: dict[str, Pin] = {}
        self._mocked: list[str] = []
        # Those that hold a setting or a secret, by the probes that show a read.
        self._needed_at: dict[int, set[str]] = {}

    def offer(self, body: Body, node: ast.AST, place: str, value: Any, origin: Origin, probe: int | None) -> str:
        """Returns the ID of the pin for a value that the code reads at a place such as "shop:HOOK", or nothing."""
        if _is_path(value) and (type(value) is not str or not restated(self.typer, value)):
            kind = "path"
        elif not _holds_objects(value) and (origin >= Origin.SETTING or restated(self.typer, value)):
            kind = "value"
        else:
            return ""
        pin = self._add(f"{kind}:{place}", value, origin, probe)
        if pin is None:
            return ""
        Tracer(self.typer.sources, body).follow(node, pin.usage)
        # Where no probe shows the read, the engine adds the pin if an effect or a witness calls for it.
        if origin >= Origin.SETTING and probe is not None:
            self._needed_at.setdefault(probe, set()).add(pin.id)
        return pin.id

    def offer_path(self, place: str, value: Any, probe: int | None) -> None:
        """Notes a constant that may name a file, in case the code turns out to touch that."""
        if _is_path(value) or (type(value) is str and "." in value and value.split() == [value]):
            self._add("path:" + place, value, Origin.CONSTANT, probe)

    def _add(self, id_: str, value: Any, origin: Origin, probe: int | None) -> Pin | None:
        if id_ not in self.found:
            try:
                holder, attr = place_of(id_)
                top, _, rest = id_.split(":")[1].partition(".")
                if rest and lookup(sys.modules[top], rest) is not sys.modules[f"{top}.{rest}"]:
                    # A test names it by a dotted path, on which the package has something else.
                    return None
                trial = Patches()
                trial.set(holder, attr, value)
                trial.undo()
            except Exception:
                # Such as a frozen dataclass.
                return None
            self.found[id_] = Pin(id_, value, origin)
        self.found[id_].probes.add(probe)
        return self.found[id_]

    def describe(self, table: Table) -> Iterator[Json]:
        for pin in self.found.values():
            yield {"id": pin.id, "name": pin.name, "type": table.number(self._type(pin)), "quiet": True}

    def _type(self, pin: Pin) -> Type:
        if pin.id.startswith("path:"):
            return Type("path", "" if type(pin.value) is str else "pathlib:Path")
        if pin.origin < Origin.SETTING:
            return literal(self.typer.encoder.encode(pin.value, exact=True))
        return made_up(self.typer, pin.name, pin.value, pin.origin, pin.usage)

    def apply(self, mocks: dict[str, Any], patches: Patches) -> None:
        # A witness may hold other values than the worker that offered the pins, so the ID alone says where one goes.
        self._mocked = [id_ for id_ in mocks if id_.startswith(("value:", "path:"))]
        for id_ in self._mocked:
            patches.set(*place_of(id_), mocks[id_])

    def used(self, fired: set[int]) -> list[str]:
        """Returns the pins that a plan needs or has a use for."""
        needed = [id_ for probe in fired & self._needed_at.keys() for id_ in self._needed_at[probe]]
        return needed + [id_ for id_ in self._mocked if id_ not in self.found or self._was_read(id_, fired)]

    def _was_read(self, id_: str, fired: set[int]) -> bool:
        probes = self.found[id_].probes
        return None in probes or not probes.isdisjoint(fired)

    def covering(self, path: str, fired: set[int]) -> str:
        """Returns the pin that would move a path into the temporary folder, or nothing."""
        best, longest = "", 0
        for id_, pin in self.found.items():
            if id_.startswith("path:") and id_ not in self._mocked and self._was_read(id_, fired):
                held = os.path.normpath(pin.value)
                if len(held) > longest and (os.path.normpath(path) + os.sep).startswith(held + os.sep):
                    best, longest = id_, len(held)
        return best


def made_up(typer: Typer, name: str, value: Any, origin: Origin, usage: Usage) -> Type:
    """Describes what a test may put in the place of a setting. Nothing of a secret but its type shows in that."""
    name = name.rpartition(".")[2].lower()
    if value is None or type(value) not in _BUILTIN_DATA:
        usage.nullable = True
        return typer.guess(name, usage)
    if type(value) in _COLLECTIONS:
        kind = typer.guesser.of_value(value if origin < Origin.SECRET else _blank(value))
        if type(value) is not dict or not usage.keys:
            return kind
        # Only the keys that the source itself names.
        fields = [Param(key, made_up(typer, key, value.get(key), origin, use)) for key, use in usage.keys.items()]
        return Type("record").but(fields=fields, guessed=True)
    kind = typer.guesser.of_value(value) if origin < Origin.SECRET and value else Type(type(value).__name__)
    compared = [other for other in usage.compared if type(other) is type(value) and other != value]
    return kind.but(samples=kind.samples + [typer.encoder.encode(other) for other in compared], guessed=True)


def _blank(value: Any) -> Any:
    """Returns a value of the same shape."""
    if type(value) is dict:
        return dict(zip(["key"], map(_blank, value.values())))
    if type(value) in _COLLECTIONS:
        return type(value)(_blank(item) for item in list(value)[:1])
    return "alpha" if type(value) is str else type(value)()


def _is_path(value: Any) -> bool:
    return issubclass(type(value), pathlib.Path) or (type(value) is str and len(value) > 1 and os.path.isabs(value))


def _holds_objects(value: Any, depth: int = 0) -> bool:
    if type(value) not in _COLLECTIONS:
        return type(value) not in _BUILTIN_DATA
    items = value.values() if type(value) is dict else value
    return depth > 4 or any(_holds_objects(item, depth + 1) for item in items)


def attribute_of(holder: Any, name: str) -> Any:
    """Returns a stored attribute, or MISSING. It runs no property, and lets a lazy object fail."""
    try:
        member = inspect.getattr_static(holder, name, MISSING)
        if member is MISSING or inspect.ismemberdescriptor(member):
            return getattr(holder, name)
        return member
    except Exception:
        return MISSING
