"""The hooks that rewritten code calls. Each evaluates what the original did, once and in the same order."""

from __future__ import annotations

import builtins
import datetime
import enum
import functools
import itertools
import os
import re
from typing import Any, NoReturn

from .operators import OPERATORS, Binary

_TRACED_AS = {"is": "==", "is not": "!=", "not in": "in"}
# Operations on these run no code of the project, so a mutant's result can be worked out on the side.
_PLAIN = frozenset([int, float, bool, str, bytes, type(None)])
_SPECIMENS = {str: "text", bytes: b"text", int: 1, float: 1.5, bool: True, list: [1], tuple: (1,)}
_REGEX_SUBJECT = {"match": 0, "fullmatch": 0, "search": 0, "findall": 0, "finditer": 0, "split": 0, "sub": 1, "subn": 1}
_DESCENDS = {"1": False, "2": True}.get(os.environ.get("PYTHONHASHSEED", ""))
SPIED = frozenset(_REGEX_SUBJECT) | frozenset(
    "startswith endswith removeprefix removesuffix get pop index find rfind count replace rsplit partition "
    "rpartition".split()
)


class Stop(BaseException):
    """Ends a plan. It is no Exception, so that ordinary handlers let it through."""


class Site:
    """An operator in the source, with what each of its mutants computes instead."""

    __slots__ = ("apply", "symbol", "variants")

    def __init__(self, symbol: str, variants: dict[int, Binary]) -> None:
        self.symbol = symbol
        self.apply = OPERATORS[symbol]
        self.variants = variants


class State:
    """What the plan in progress has shown."""

    def __init__(self) -> None:
        self.mutant = 0
        self.trace = False
        self.limited = False
        # A fixture is running, and so none of a test's mocks is in place.
        self.in_fixture = False
        self.status = ""
        self.detail = ""
        self.seen: dict[int, list[Any]] = {}
        self.compares: list[tuple[int, str, Any, Any]] = []
        self.used: dict[str, None] = {}
        self.mocks: dict[str, Any] = {}

    def begin(self, mutant: int, trace: bool, limit: int | None) -> None:
        self.mutant = mutant
        self.trace = trace
        self.limited = limit is not None
        self.status = self.detail = ""
        self.seen = {}
        self.compares = []
        self.used = {}
        self.mocks = {}
        infected.clear()
        steps = itertools.repeat(True) if limit is None else itertools.repeat(True, limit)
        _hooks["__assay_mutant__"], _hooks["__assay_trace__"] = mutant, trace
        _hooks["__assay_tick__"] = itertools.chain(steps, _Exhausted()).__next__

    def stop(self, status: str, detail: str) -> NoReturn:
        """Ends the plan. The status stands even if the code swallows the exception."""
        if not self.status:
            self.status, self.detail = status, detail
        raise Stop(detail)


class _Exhausted:
    def __iter__(self) -> _Exhausted:
        return self

    def __next__(self) -> bool:
        state.stop("looped", "it passed the limit on loop steps")


_hooks = vars(builtins)
sites: list[Site] = []
hits: set[int] = set()
infected: set[int] = set()
# The lines of each file that ran on import.
loaded: dict[str, set[int]] = {}
state = State()


def record(site: int, op: str, left: Any, right: Any) -> None:
    seen = state.seen.setdefault(site, [])
    if len(seen) >= 4 or len(state.compares) >= 256:
        return
    key = (left if type(left) in _PLAIN else id(left), right if type(right) in _PLAIN else id(right))
    if key not in seen:
        seen.append(key)
        state.compares.append((site, op, left, right))


def _infect(site: Site, a: Any, b: Any) -> Any:
    """Applies an operator, and notes the mutants that would give another result."""
    if type(a) not in _PLAIN or type(b) not in _PLAIN:
        infected.update(site.variants)
        return site.apply(a, b)
    result = site.apply(a, b)
    for mutant, variant in site.variants.items():
        if mutant not in infected:
            try:
                if variant(a, b) != result:
                    infected.add(mutant)
            except (ArithmeticError, TypeError, ValueError):
                infected.add(mutant)
    return result


def _compare(number: int, a: Any, b: Any) -> Any:
    site = sites[number]
    if state.trace:
        record(number, _TRACED_AS.get(site.symbol, site.symbol), a, b)
    if state.mutant:
        return site.variants.get(state.mutant, site.apply)(a, b)
    return site.apply(a, b) if infected.issuperset(site.variants) else _infect(site, a, b)


def _arithmetic(number: int, a: Any, b: Any) -> Any:
    site = sites[number]
    if type(b) is int and state.limited and b > 100_000:
        if type(a) is int and site.symbol in ("**", "<<") or site.symbol == "*" and type(a) in (str, list, bytes):
            state.stop("looped", "it builds a huge value")
    if state.mutant:
        return site.variants.get(state.mutant, site.apply)(a, b)
    return site.apply(a, b) if infected.issuperset(site.variants) else _infect(site, a, b)


class _Link:
    """An operand of a chained comparison. Python's own chaining of < then gives the short circuit."""

    __slots__ = ("site", "value")

    def __init__(self, site: int, value: Any) -> None:
        self.site = site
        self.value = value

    def __lt__(self, other: _Link) -> Any:
        return _compare(self.site, self.value, other.value)


def _short(probe: int, stops_on: bool, swap: int, value: Any) -> tuple[Any, ...]:
    """Boxes an operand of "and" or "or" if evaluation ends with it, so that its truth is taken once."""
    fails = not value
    hits.add(probe + fails)
    if swap and state.mutant == swap:
        stops_on = not stops_on
    return () if fails is stops_on else (value,)


def _subject(site: int, options: tuple[Any, ...], value: Any) -> Any:
    if state.trace:
        record(site, "in", value, options)
    return value


class _Lookup:
    __slots__ = ("site", "table")

    def __init__(self, site: int, table: Any) -> None:
        self.site = site
        self.table = table

    def __getitem__(self, key: Any) -> Any:
        record(self.site, "in", key, self.table if type(self.table) is dict else list(self.table.__members__))
        return self.table[key]


def _look(site: int, table: Any) -> Any:
    return _Lookup(site, table) if state.trace and type(table) in (dict, enum.EnumMeta) else table


def _spy(site: int, method: Any) -> Any:
    if not state.trace:
        return method
    if method is isinstance:
        return functools.partial(_is_instance, site)
    owner = getattr(method, "__self__", None) if type(method) is type(len) else None
    from_re = type(method) is type(_spy) and method.__module__ == "re"
    if not from_re and type(owner) not in (str, bytes, dict, list, tuple, re.Pattern):
        # Some versions give the methods of a pattern a type of their own.
        if type(method).__name__ != "builtin_method":
            return method
        owner = method.__self__

    def spied(*args: Any, **keywords: Any) -> Any:
        result = method(*args, **keywords)
        if from_re and len(args) > 1:
            _trace_call(site, re.compile(args[0], keywords.get("flags", 0)), method.__name__, args[1:])
        elif args:
            _trace_call(site, owner, method.__name__, args)
        return result

    return spied


def _is_instance(site: int, value: Any, kinds: Any) -> bool:
    """Traces a failed check as a comparison with a value that would pass it."""
    result = isinstance(value, kinds)
    for kind in () if result else kinds if type(kinds) is tuple else (kinds,):
        if type(kind) is type and kind in _SPECIMENS:
            record(site, "==", value, _SPECIMENS[kind])
    return result


def _trace_call(site: int, owner: Any, name: str, args: tuple[Any, ...]) -> None:
    if isinstance(owner, re.Pattern):
        if len(args) > _REGEX_SUBJECT.get(name, len(args)):
            record(site, "match", args[_REGEX_SUBJECT[name]], owner)
    elif name in ("startswith", "removeprefix", "endswith", "removesuffix"):
        for affix in args[0] if isinstance(args[0], tuple) else args[:1]:
            record(site, "prefix" if name in ("startswith", "removeprefix") else "suffix", owner, affix)
    elif args[0] is not None and (name != "pop" or type(owner) is dict):
        record(site, "in", args[0], owner)


class _Clock:
    """Stands for the datetime or date class in a call that reads the time."""

    def __init__(self, kind: Any, moment: datetime.datetime) -> None:
        self.kind = kind
        self.moment = moment

    def now(self, tz: datetime.tzinfo | None = None) -> datetime.datetime:
        return self.moment.astimezone(tz) if tz else self.utcnow()

    def utcnow(self) -> datetime.datetime:
        return self.moment.replace(tzinfo=None)

    def today(self) -> datetime.date:
        return self.moment.date() if self.kind is datetime.date else self.utcnow()


def _clock(holder: str, kind: Any) -> Any:
    """holder is the dotted name under which the calling module finds the class, if it is one of its globals."""
    if not state.limited or (kind is not datetime.datetime and kind is not datetime.date):
        return kind
    name = "clock:" + (holder or "datetime." + kind.__name__)
    state.used[name] = None
    moment = state.mocks.get(name)
    if moment is None:
        moment = datetime.datetime.now(datetime.timezone.utc)
    return _Clock(kind, moment)


def _load(path: str, *lines: int) -> None:
    loaded.setdefault(path, set()).update(lines)


def replace(name: str, hook: object) -> None:
    _hooks[f"__assay_{name}__"] = hook


def _order(items: Any) -> Any:
    """Has two witnesses go through a set of texts in opposite orders. Their hash seeds alone agree too often."""
    if _DESCENDS is None or type(items) not in (set, frozenset) or any(type(item) is not str for item in items):
        return items
    return sorted(items, reverse=_DESCENDS)


def install() -> None:
    """Puts the hooks among the builtins, where they leave a module's own namespace as it was."""
    hooks = {"hit": hits.add, "compare": _compare, "arithmetic": _arithmetic, "link": _Link}
    hooks.update(short=_short, subject=_subject, look=_look, spy=_spy, clock=_clock, load=_load, order=_order)
    _hooks.update({f"__assay_{name}__": function for name, function in hooks.items()})
    state.begin(mutant=0, trace=False, limit=None)
