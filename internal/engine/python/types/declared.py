"""Describes the types that annotations declare."""

from __future__ import annotations

import collections
import enum
import functools
import itertools
import operator
import sys
import typing
from collections import abc
from typing import TYPE_CHECKING, Any, Callable

from ..adapters import libraries, models
from ..worker.encode import has_opaque
from . import trees
from .shapes import SCALAR_KINDS, Param, Type, literal, one_of, union
from .usage import Usage

if TYPE_CHECKING:
    from .typer import Typer

# Usage is worked out only for the types that need it.
Lazy = Callable[[], Usage]

_NUMBERS = {"Number": "float", "Real": "float", "Integral": "int", "SupportsFloat": "float", "SupportsInt": "int"}
_LISTS: dict[Any, str] = {
    **dict.fromkeys([list, abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection, abc.Reversible], ""),
    **dict.fromkeys([abc.Container, abc.Sized], ""),
    **dict.fromkeys([abc.Iterator, abc.Generator], "iter"),
    collections.deque: "collections:deque",
}
_SETS = {set: "", abc.Set: "", abc.MutableSet: "", frozenset: "frozenset"}
_MAPS: dict[Any, str] = {
    **dict.fromkeys([dict, abc.Mapping, abc.MutableMapping, collections.defaultdict], ""),
    collections.OrderedDict: "collections:OrderedDict",
    collections.Counter: "collections:Counter",
}
_WRAPPERS = frozenset(
    ["Final", "ClassVar", "Required", "NotRequired", "ReadOnly", "Unpack", *libraries.COLUMN_WRAPPERS]
)
# These have whatever attributes they are given, so only their use tells which.
_NAMESPACES = ("argparse:Namespace", "types:SimpleNamespace")
_DEEPEST = 8


class Declared:
    """Reads the annotations of one module. owner is the class that Self stands for."""

    def __init__(self, typer: Typer, module: dict[str, Any], name: str, owner: type | None = None) -> None:
        self.typer = typer
        self.module = module
        self.name = name
        self.owner = owner
        self.depth = 0

    def read(self, annotation: Any, usage: Lazy = Usage) -> Type:
        self.depth += 1
        try:
            if self.depth > _DEEPEST:
                return Type("int")
            return self._describe(self.typer.hints.evaluate(annotation, self.module), usage)
        finally:
            self.depth -= 1

    def _describe(self, hint: Any, usage: Lazy) -> Type:
        origin, args = typing.get_origin(hint), typing.get_args(hint)
        # A class may have anything under the name by which typing's forms know theirs.
        form = None if isinstance(origin or hint, type) else getattr(origin or hint, "_name", None)
        label = form if type(form) is str else getattr(origin or hint, "__name__", "")
        if hint is None:
            return Type("null")
        if hasattr(hint, "__metadata__"):
            return _constrained(self.read(hint.__origin__, usage), hint.__metadata__)
        if origin is typing.Union or label == "UnionType":
            return union([self.read(arg, usage) for arg in args])
        if label == "Literal":
            return self._constants(args) or self._unknown(usage)
        if label in _WRAPPERS and args:
            return self.read(args[0], usage)
        if label in ("TypeGuard", "TypeIs"):
            return Type("bool")
        if label == "Self" and self.owner:
            return self.typer.classes.instance(self.owner)
        if label in ("AnyStr", "LiteralString"):
            return Type("str")
        if isinstance(hint, typing.TypeVar):
            bounds = hint.__constraints__ or ([hint.__bound__] if hint.__bound__ else [])
            return union([self.read(bound, usage) for bound in bounds]) if bounds else self._unknown(usage, Type("int"))
        for alias in ("__supertype__", "__value__"):
            if not isinstance(origin or hint, type) and hasattr(origin or hint, alias):
                return self.read(getattr(origin or hint, alias), usage)
        if type(hint).__name__ == "InitVar":
            return self.read(hint.type, usage)
        kind = origin or hint
        if kind is Any or kind is object or not isinstance(kind, type):
            return self._unknown(usage)
        return self._container(kind, args, usage) or self._class(kind, args, usage)

    def _unknown(self, usage: Lazy, fallback: Type | None = None) -> Type:
        return self.typer.guess(self.name, usage(), fallback)

    def _constants(self, values: Any) -> Type | None:
        encoded = [value for value in map(self.typer.encoder.encode, values) if not has_opaque(value)]
        return union([literal(value) for value in encoded]) if encoded else None

    def _container(self, kind: Any, args: tuple[Any, ...], usage: Lazy) -> Type | None:
        def item(index: int) -> Type:
            return self.read(args[index] if len(args) > index else Any, lambda: usage().each())

        if kind in _LISTS:
            return Type("list", _LISTS[kind], item(0))
        if kind in _SETS:
            return Type("set", _SETS[kind], item(0))
        if kind is tuple:
            if not args or args[-1] is Ellipsis:
                return Type("list", "tuple", item(0))
            return Type("tuple", options=[self.read(arg) for arg in args if arg != ()])
        if kind in _MAPS:
            is_loose = len(args) < 2 or self.typer.hints.evaluate(args[1], self.module) in (Any, object)
            if (usage().keys or usage().optional) and (not args or args[0] is str) and not _MAPS[kind]:
                return self.typer.guesser.record(usage(), None if is_loose else item(1))
            return Type("map", _MAPS[kind], item(1)).but(key=self.read(args[0]) if args else Type("str"))
        if kind is abc.Callable:
            return self._function(args, usage)
        return None

    def _function(self, args: tuple[Any, ...], usage: Lazy) -> Type:
        fake = self.typer.guesser.function(self.name, usage())
        if not args:
            return fake
        params = [self.read(arg) for arg in args[0]] if isinstance(args[0], list) else fake.options
        return self.returning(fake.but(options=params, guessed=False), args[1], usage())

    def returning(self, fake: Type, annotation: Any, usage: Usage) -> Type:
        """Gives a fake function the result that an annotation declares."""
        hint = self.typer.hints.evaluate(annotation, self.module)
        if typing.get_origin(hint) in (abc.Awaitable, abc.Coroutine):
            fake, hint = fake.but(name="async"), typing.get_args(hint)[-1]
        if hint is Any:
            return fake
        result = self.read(hint, usage.returned)
        return fake.but(elem=None if result.kind == "null" and not usage.returned().needed else result)

    def _class(self, kind: type, args: tuple[Any, ...], usage: Lazy) -> Type:
        typer = self.typer
        if kind is float:
            return union([Type("float"), Type("int")])
        if kind in (str, bytes) and self.typer.parses_json and (parsed := usage().parsed):
            return self.typer.guesser.json_text(parsed, kind.__name__).but(closed=False)
        if kind is str and self.depth <= 3:
            words = dict.fromkeys(word for word in usage().compared if isinstance(word, str) and word)
            return one_of(*words, closed=False)
        if kind in SCALAR_KINDS:
            return Type(SCALAR_KINDS[kind])
        if kind is bytearray:
            return Type("bytes", "bytearray")
        if kind.__module__ in ("numbers", "typing") and kind.__name__ in _NUMBERS:
            return Type(_NUMBERS[kind.__name__])
        if kind is abc.Hashable:
            return union([Type("str"), Type("int")])
        if kind is type:
            base: Any = typer.hints.evaluate(args[0], self.module) if args else None
            is_known = isinstance(base, type) and base is not Any
            options = [base, *type.__subclasses__(base)[:3]] if is_known else [int, str]
            return self._constants(options) or self._unknown(usage)
        if issubclass(kind, enum.Enum):
            return self._constants(_members(kind)) or self._unknown(usage)
        if issubclass(kind, BaseException):
            return typer.classes.error(kind)
        if issubclass(kind, dict) and hasattr(kind, "__total__"):
            return self._typed_dict(kind)
        if args == (bytes,) and kind is typing.IO:
            kind = typing.BinaryIO
        if typer.library.type_of(kind) is not None:
            is_stream = kind.__module__ in ("io", "_io", "typing")
            return typer.library.type_of(kind, is_stream and "write" in usage().attrs) or Type("any")
        if (namespace := f"{kind.__module__}:{kind.__name__}") in _NAMESPACES:
            read = {name: use for name, use in usage().attrs.items() if not hasattr(kind, name)}
            fields = [Param(name, typer.guesser.part(name, use)) for name, use in read.items()]
            return Type("record", namespace).but(fields=fields)
        return trees.type_of(typer, kind) or typer.classes.argument(kind, usage)

    def _typed_dict(self, kind: Any) -> Type:
        known = self.typer.classes.known
        if kind not in known:
            record = known[kind] = Type("record")
            module = vars(sys.modules[kind.__module__])
            for name, annotation in kind.__annotations__.items():
                optional = name in kind.__optional_keys__ or "NotRequired" in str(annotation)
                record.fields.append(Param(name, Declared(self.typer, module, name).read(annotation), optional))
        return known[kind]


def _members(kind: Any) -> list[Any]:
    """Returns an enum's members. Flags also come in pairs, all together, and not at all."""
    members = list(kind)[:30]
    if not issubclass(kind, enum.Flag) or len(members) < 2:
        return members
    pairs = [first | second for first, second in itertools.combinations(members[:4], 2)]
    return list(dict.fromkeys([*members, *pairs, functools.reduce(operator.or_, members), kind(0)]))


def _constrained(kind: Type, metadata: tuple[Any, ...]) -> Type:
    """Applies the bounds that libraries put in Annotated."""
    if kind.kind == "union":
        return kind.but(options=[_constrained(option, metadata) for option in kind.options])
    rules = [rule for entry in metadata for rule in (entry, *models.constraints(entry))]
    is_number = kind.kind in ("int", "float")
    low, high = (-1e6, 1e6) if is_number else (0, 60)
    start = low, high
    for rule in rules:
        for name, excludes in libraries.LOWER_BOUNDS.items():
            if isinstance(bound := getattr(rule, name, None), (int, float)):
                low = bound + excludes * (1 if kind.kind == "int" else 0.01)
        for name, excludes in libraries.UPPER_BOUNDS.items():
            if isinstance(bound := getattr(rule, name, None), (int, float)):
                high = bound - excludes * (1 if kind.kind == "int" else 0.01)
    return kind if (low, high) == start else kind.but(range=(low, max(low, high)))
