"""Turns results into tagged values. What is encoded is exactly what the printer asserts."""

from __future__ import annotations

import datetime
import enum
import io
import math
import os
import re
import sys
import time
from collections import deque
from collections.abc import Iterable, KeysView, Mapping, ValuesView
from types import MappingProxyType, ModuleType
from typing import Any, Callable

from ..adapters import libraries, models
from ..rewrite.catalog import Json
from ..types import trees
from ..types.names import Names
from ..types.patterns import portable
from ..types.records import is_plain_record, record_fields, validates
from .fakes import Fake, Stub

OPAQUE: Json = {"k": "opaque"}
NULL: Json = {"k": "null"}
OMIT: Json = {"k": "omit"}
FLAGS = "$flags:"
TEMP_FOLDER = "\ue000tmp\ue000"

_UNSTABLE_TEXT = re.compile(r" at 0x[0-9a-f]{6}|[\ud800-\udfff]|assay_worker|assay stopped")
# What a test reads from the library objects that have neither equality nor a telling string form.
_VIEWS = {
    "xml.etree.ElementTree:Element": ["tag", "attrib", "text"],
    "io:StringIO": ["getvalue()"],
    "io:BytesIO": ["getvalue()"],
    "re:Match": ["group()"],
    "re:Pattern": ["pattern"],
    "urllib.request:Request": ["full_url", "get_method()", "headers", "data"],
    **libraries.VIEWS,
}
# Characters, past which no one checks the text of a syntax tree.
_LONGEST_TREE = 500
_REGEX_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}


def integer(value: int) -> Json:
    return {"k": "int", "t": str(value)} if value.bit_length() < 1100 else OPAQUE


def number(value: float) -> Json:
    if not math.isfinite(value):
        return {"k": "float", "t": "NaN" if value != value else "Infinity" if value > 0 else "-Infinity"}
    return {"k": "float", "t": repr(value).removesuffix(".0")}


def text(value: str) -> Json:
    return {"k": "str", "t": value}


def regex(pattern: re.Pattern[Any]) -> Json:
    return {
        "k": "regex",
        "t": portable(pattern),
        "n": "".join(name for name, flag in _REGEX_FLAGS.items() if pattern.flags & flag),
    }


def has_opaque(value: Json) -> bool:
    parts = [*value.get("i", ()), *(field["v"] for field in value.get("f", ()))]
    return value["k"] in ("opaque", "object", "yields", "error") or any(map(has_opaque, parts))


def _order(value: Json) -> tuple[str, float, str]:
    numeric = value["k"] in ("int", "float") and len(value["t"]) < 300
    return value["k"], float(value["t"]) if numeric else 0, value.get("t") or repr(value)


class Encoded(dict[str, Any]):
    """A result that is in its tagged form already."""


class Encoder:
    def __init__(
        self, names: Names, folder: str, places: list[str], in_project: Callable[[str], bool], limits: Json
    ) -> None:
        """places are the folders of this machine that no text in a test may name."""
        self.limits = limits
        self.names = names
        self.folder = folder
        self.in_project = in_project
        self.started = time.time()
        # Encodes the values that only the plan under way can name, such as its rows.
        self.identify: Callable[[Any], Json | None] = lambda _: None
        self._places = [place for place in {*places, sys.prefix, sys.base_prefix} if place.count(os.sep) > 1]

    def encode(self, value: Any, depth: int = 0, exact: bool = False) -> Json:
        """With exact, floats keep every digit, as they must where a test cannot compare approximately."""
        kind = type(value)
        if kind is str:
            return self.string(value)
        if kind is int:
            return integer(value)
        if kind is bool:
            return {"k": "bool", "t": "true" if value else "false"}
        if value is None:
            return NULL
        if kind is float:
            return self._float(value, exact)
        if known := value if kind is Encoded else self.identify(value):
            return dict(known)
        if issubclass(kind, Stub) and value._label:
            return {"k": "ref", "n": "$fake:" + value._label.rpartition(".")[0], "t": value._label}
        if depth > self.limits["depth"] or issubclass(kind, (Fake, Stub, ModuleType)):
            return OPAQUE
        if issubclass(kind, io.TextIOBase) and kind.__module__.startswith(str(__package__)):
            # A test has the runner's standard streams, and not the worker's.
            return OPAQUE
        was_barred, Fake.is_barred = Fake.is_barred, True
        try:
            return self._compound(value, kind, depth + 1, exact)
        except Exception:
            # The value's own methods failed, as they would in a test.
            return OPAQUE
        finally:
            Fake.is_barred = was_barred

    def string(self, value: str) -> Json:
        if len(value) > self.limits["text"] or _UNSTABLE_TEXT.search(value):
            return OPAQUE
        if os.sep in value:
            value = value.replace(self.folder, TEMP_FOLDER)
            if any(place in value for place in self._places):
                return OPAQUE
        return text(value)

    def _float(self, value: float, exact: bool) -> Json:
        if exact or not math.isfinite(value) or float(f"{value:.12g}") == value:
            return number(value + 0.0 if not exact else value)
        # Seven digits keep the value within the relative tolerance of a test's approximate comparison.
        rounded = round(value, 2) if 1e5 <= abs(value) < 1e15 else float(f"{value:.7g}")
        return {**number(rounded), "n": "approx"}

    def _compound(self, value: Any, kind: type, depth: int, exact: bool) -> Json:
        if isinstance(value, enum.Enum):
            name = self.names.of(kind)
            if name and value.name in kind.__dict__.get("_member_map_", ()) and value.name.isidentifier():
                return {"k": "ref", "n": f"{name}.{value.name}"}
            if name and isinstance(value, enum.Flag) and (flags := self._flags(value, name)):
                return flags
            return self.encode(value.value, depth, exact) if isinstance(value, (int, str)) else OPAQUE
        if sentinel := self.names.sentinel(value):
            return {"k": "ref", "n": sentinel}
        if isinstance(value, type):
            name = self.names.of(value)
            return {"k": "ref", "n": name} if name else OPAQUE
        if isinstance(value, BaseException):
            return self.error(value, with_message=True)
        name = self.names.of(kind)
        if name and is_plain_record(kind):
            inner = exact or validates(kind)
            fields = [{"n": n, "v": self.encode(getattr(value, n), depth, inner)} for n in record_fields(kind) or ()]
            return {"k": "record", "n": name, "f": fields}
        for base in (str, int, float):
            if isinstance(value, base):
                return self.encode(base.__getnewargs__(value)[0], depth, exact)  # type: ignore[arg-type]
        if isinstance(value, (bytes, bytearray)):
            return {"k": "bytes", "t": value.decode("latin-1")} if len(value) <= self.limits["text"] else OPAQUE
        return self._collection(value, depth, exact) or self._library(value, name) or self._object(value, depth)

    def _flags(self, value: enum.Flag, name: str) -> Json | None:
        """Encodes a combination as its members, joined by the bar that FLAGS stands for."""
        if not value.value:
            return {"k": "make", "n": name, "i": [integer(0)]}
        members, rest = [], value.value
        for key, member in type(value).__members__.items():
            is_single = member.value > 0 and not member.value & (member.value - 1)
            if is_single and rest & member.value and key.isidentifier():
                members.append({"k": "ref", "n": f"{name}.{key}"})
                rest &= ~member.value
        return None if rest else {"k": "make", "n": FLAGS, "i": members}

    def _items(self, values: Iterable[Any], depth: int, exact: bool) -> list[Json]:
        return [self.encode(item, depth, exact) for item in values]

    def _collection(self, value: Any, depth: int, exact: bool) -> Json | None:
        is_view = isinstance(value, (range, deque, KeysView, ValuesView)) or hasattr(type(value), "_fetch_all")
        if not is_view and not isinstance(value, (list, tuple, set, frozenset, dict, MappingProxyType)):
            return None
        if len(value) > self.limits["parts"]:
            return OPAQUE
        if is_view or isinstance(value, (list, tuple)):
            tag = "yields" if is_view else "list" if isinstance(value, list) else "tuple"
            return {"k": tag, "i": self._items(value, depth, exact)}
        keys = self._items(value, depth, True)
        if any(has_opaque(key) or key.get("t") == "NaN" for key in keys):
            return OPAQUE
        if not isinstance(value, Mapping):
            return {"k": "set", "i": sorted(keys, key=_order)}
        pairs = sorted(zip(keys, self._items(value.values(), depth, exact)), key=lambda pair: _order(pair[0]))
        return {"k": "map", "i": [part for pair in pairs for part in pair]}

    def _library(self, value: Any, name: str | None) -> Json | None:
        """Encodes a value of the standard library as a call to its maker, whose parameters library.py lists."""
        if isinstance(value, datetime.date):
            return self._date(value)
        parts: list[Json]
        if isinstance(value, datetime.timedelta):
            sign, size = (-1, -value) if value.days < 0 else (1, value)
            units = [size.days, size.seconds // 3600, size.seconds // 60 % 60, size.seconds % 60, size.microseconds]
            parts = [integer(sign * unit) if unit else OMIT for unit in units]
        elif name == "datetime:time" and value.tzinfo is None and not value.microsecond:
            parts = [integer(value.hour), integer(value.minute), integer(value.second) if value.second else OMIT]
        elif name == "fractions:Fraction":
            parts = [integer(value.numerator), integer(value.denominator)]
        elif name == "complex":
            parts = [number(value.real), number(value.imag)]
        elif name == "uuid:UUID" or (name == "decimal:Decimal" and not value.is_nan()):
            parts = [self.string(str(value))]
        elif name and name.startswith("pathlib:"):
            name = name if "Pure" in name else "pathlib:Path"
            parts = [self.string(str(value))]
        else:
            return None
        return OPAQUE if OPAQUE in parts else {"k": "make", "n": name, "i": parts}

    def _date(self, value: datetime.date) -> Json:
        # A date close to today came from a clock that no test can replace.
        if abs(value.toordinal() - datetime.date.fromtimestamp(self.started).toordinal()) <= 1:
            return OPAQUE
        parts = [integer(value.year), integer(value.month), integer(value.day)]
        if not isinstance(value, datetime.datetime):
            return {"k": "make", "n": "datetime:date", "i": parts}
        zone = OMIT
        if value.utcoffset() is not None:
            value, zone = value.astimezone(datetime.timezone.utc), {"k": "ref", "n": "datetime:timezone.utc"}
        units = [value.year, value.month, value.day, value.hour, value.minute, value.second, value.microsecond]
        while len(units) > 3 and not units[-1] and (len(units) != 5 or not units[3]):
            units.pop()
        return {"k": "make", "n": "datetime:datetime", "i": [*map(integer, units), *[OMIT] * (7 - len(units)), zone]}

    def error(self, value: BaseException, with_message: bool) -> Json:
        encoded = {"k": "error", "n": self.names.nearest(type(value))}
        if with_message and not hasattr(value, "__notes__"):
            message = self.string(str(value)).get("t", "")
            encoded["t"] = "" if TEMP_FOLDER in message or len(message) > 300 else message
        return encoded

    def _object(self, value: Any, depth: int) -> Json:
        if tree := trees.as_text(value):
            function, shown = tree
            view = {"n": function, "v": self.string(shown)}
            return {"k": "object", "n": "", "f": [view]} if len(shown) <= _LONGEST_TREE else OPAQUE
        kind: Any = type(value)
        name = self.names.nearest(kind)
        is_ours = self.in_project(getattr(sys.modules.get(kind.__module__), "__file__", None) or "")
        views = _VIEWS.get(name) or [f"{m}()" for m in libraries.TO_LIST if not is_ours and hasattr(value, m)]
        if views:
            return {"k": "object", "n": name, "f": [{"n": v, "v": self._attribute(value, v, depth)} for v in views]}
        if callable(value) and not is_ours:
            return OPAQUE
        encoded: Json = {"k": "object", "n": "" if name == "object" else name}
        fields = record_fields(kind) or models.set_columns(value)
        if fields is None and (kind.__str__ is not object.__str__ or kind.__repr__ is not object.__repr__):
            shown = self.string(str(value)).get("t", "")
            if shown and TEMP_FOLDER not in shown and len(shown) < 200:
                return {**encoded, "t": shown}
        if fields is None and not is_ours:
            return OPAQUE
        found = [(field, self._attribute(value, field, depth + 1)) for field in fields or _public_state(value)]
        encoded["f"] = [{"n": field, "v": part} for field, part in found if part != OPAQUE and field[0] != "_"][:12]
        return encoded if encoded["n"] or encoded["f"] else OPAQUE

    def _attribute(self, value: Any, name: str, depth: int) -> Json:
        try:
            member = getattr(value, name.removesuffix("()"))
            return self.encode(member() if name.endswith("()") else member, depth)
        except Exception:
            return OPAQUE


def _public_state(value: Any) -> list[str]:
    """Returns an object's public attributes and properties."""
    members = [(name, member) for base in type(value).__mro__ for name, member in vars(base).items() if name[0] != "_"]
    slots = [name for name, member in members if type(member).__name__ == "member_descriptor"]
    attributes = [name for name in getattr(value, "__dict__", ()) if name.isidentifier() and name[0] != "_"] + slots
    return list(dict.fromkeys(attributes + [name for name, member in members if isinstance(member, property)]))


def operand(value: Any, nested: bool = False) -> Json:
    """Encodes an operand of a comparison, or a constant, without running any code of the project."""
    kind = type(value)
    if kind is str:
        return text(value) if len(value) <= 200 and not _UNSTABLE_TEXT.search(value) else OPAQUE
    if kind is bool:
        return {"k": "bool", "t": "true" if value else "false"}
    if kind is int:
        return integer(value)
    if kind is float or (kind.__name__ in ("Decimal", "Fraction") and value == value):
        return number(float(value)) if kind is float or abs(value) < 10**30 else OPAQUE
    if kind is bytes:
        return {"k": "bytes", "t": value[:200].decode("latin-1")}
    if kind is re.Pattern:
        return regex(value)
    if kind in (list, tuple, set, frozenset, dict, type({}.keys())) and not nested:
        items = [operand(item, True) for item, _ in zip(value, range(40))]
        if kind in (set, frozenset):
            items.sort(key=_order)
        return {"k": "tuple" if kind is tuple else "list", "i": items}
    return NULL if value is None else OPAQUE
