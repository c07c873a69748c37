"""Notices what a plan leaves changed in modules and in the interpreter, and puts it back for the next one."""

from __future__ import annotations

import copy
import enum
import sys
from collections import OrderedDict, defaultdict, deque
from types import MappingProxyType, ModuleType
from typing import Any

from ..rewrite.runtime import state
from ..types.outside import references
from ..types.shapes import SCALAR_KINDS
from ..types.sources import MISSING, Body, Sources, is_lazy
from .guard import Guard
from .interpreter import SETTINGS, WARNINGS
from .patches import Patches, place_of

# Every plan pays for the comparison, so it stops at this depth, and of a larger container it sees only the size.
_DEEPEST = 4
_LARGEST = 500
_FIXTURE = "the shared fixture "
_SEQUENCES = (list, set, deque, bytearray)
_COPYABLE = (*SCALAR_KINDS, *_SEQUENCES, tuple, dict, OrderedDict, defaultdict)


class _Watch:
    """A container, or the attributes of a module, class or object, beside a shallow copy."""

    def __init__(self, live: Any, place: str, holder: Any = None) -> None:
        """place is that of the variable which leads to it, as "shop:cache", or a prefix for a holder's attributes."""
        self.live = live
        self.place = place
        self.holder = holder
        self.saved = self.copy()

    def copy(self) -> Any:
        if isinstance(self.live, (dict, MappingProxyType)):
            return dict(self.live)
        return next(kind for kind in _SEQUENCES if isinstance(self.live, kind))(self.live)

    def restore(self) -> list[str]:
        """Undoes a change, and returns the places that had changed."""
        if self.holder is not None:
            return self._restore_attributes()
        if _is_same(self.live, self.saved):
            return []
        self.live.clear()
        refill = self.live.update if isinstance(self.live, (dict, set)) else self.live.extend
        refill(self.saved)
        return [self.place]

    def _restore_attributes(self) -> list[str]:
        places = []
        for name in {*self.live, *self.saved}:
            old, new = self.saved.get(name, MISSING), self.live.get(name, MISSING)
            if old is new:
                continue
            # Python adds these as it goes: a cache of its own, or a module that was imported late.
            if name.startswith("__") or name == "_abc_impl" or (old is MISSING and type(new) is ModuleType):
                continue
            if name.startswith("_") and isinstance(self.holder, type) and name in self._of_library():
                # A library keeps a cache of its own in a class that it has made.
                continue
            if old is not MISSING:
                setattr(self.holder, name, old)
            else:
                try:
                    delattr(self.holder, name)
                except NotImplementedError:
                    # A library has finished a class that it made, as a mapper does on first use, and that is for good.
                    continue
            places.append(self.place + name)
        self.saved = self.copy()
        return sorted(places)

    def _of_library(self) -> set[str]:
        """Returns the attributes that the holder's metaclass gives to every class."""
        initializer = getattr(type(self.holder).__init__, "__code__", None)
        return set(getattr(initializer, "co_names", ()))


class Residue:
    def __init__(self, sources: Sources, guard: Guard, bodies: list[Body], shared: dict[str, Any]) -> None:
        """shared has the values of the fixtures that outlive a test, by name."""
        self.sources = sources
        self.guard = guard
        self._watches: list[_Watch] = []
        self._large: list[_Watch] = []
        self._seen: set[int] = set()
        self._caches: dict[str, Any] = {}
        self._watch_all(bodies)
        for name, value in shared.items():
            self._watch(value, _FIXTURE + name, 1)
        self._live = [watch.live for watch in self._watches]
        self._saved = [watch.saved for watch in self._watches]
        self._settings: list[Any] = []
        self._imported = 0
        # The fields that a plan is given of each object, and those that they are copies of.
        self._copies: dict[str, tuple[Any, Any]] = {}

    def _watch_all(self, bodies: list[Body]) -> None:
        """Watches the modules of the project that these functions lie in or name, and the libraries they assign to."""
        modules = {body.module: None for body in bodies}
        for body in bodies:
            if body in self.sources.faults:
                continue
            for node, holder, attr, thing in references(body):
                if self.sources.is_our_module(holder):
                    modules[holder.__name__] = None
                elif body.changes(node) and holder is not sys.modules["os"] and thing is not sys.modules:
                    self._watch_attributes(holder, holder.__name__ + ":")
                    self._watch(thing, f"{holder.__name__}:{attr}", _DEEPEST)
            named = (body.resolve(uses[0]) for uses in body.names.values())
            modules.update((one.__name__, None) for one in named if self.sources.is_our_module(one))
        # A value is named after the module that is nearest to the file under test, where its tests can replace it.
        for name in filter(sys.modules.__contains__, modules):
            self._watch_attributes(sys.modules[name], name + ":")
            self._watch_members(sys.modules[name], name + ":")

    def _watch_attributes(self, holder: Any, prefix: str) -> bool:
        if id(holder) in self._seen:
            return False
        self._seen.add(id(holder))
        self._watches.append(_Watch(vars(holder), prefix, holder))
        return True

    def _watch_members(self, holder: Any, prefix: str) -> None:
        for name, value in list(vars(holder).items()):
            if name.startswith("__") or is_lazy(value):
                continue
            function = value.__func__ if type(value) in (staticmethod, classmethod) else value
            if hasattr(type(function), "cache_info") and self.sources.body(function):
                if function not in self._caches.values():
                    self._caches[f"cache:{prefix}{name}"] = function
            elif not isinstance(value, type):
                self._watch(value, prefix + name, 1)
            elif self.sources.is_ours(value) and not issubclass(value, enum.Enum):
                if self._watch_attributes(value, f"{prefix}{name}."):
                    self._watch_members(value, f"{prefix}{name}.")

    def _watch(self, value: Any, place: str, depth: int) -> None:
        kind = type(value)
        if kind in (str, int, float, bool) or id(value) in self._seen or depth > _DEEPEST:
            return
        parts: list[Any] = []
        if issubclass(kind, (dict, *_SEQUENCES)):
            self._seen.add(id(value))
            parts = self._watch_container(value, place)
        elif kind is tuple:
            parts = list(value[:_LARGEST])
        elif not is_lazy(value) and not isinstance(value, (type, ModuleType, enum.Enum)):
            attributes = getattr(value, "__dict__", None)
            if type(attributes) is dict and self.sources.is_ours(kind):
                parts = [attributes]
            elif type(attributes) is dict and depth == 1 and kind.__module__ != "logging":
                # The private parts of a library's object change with every use.
                public = (part for name, part in attributes.items() if not name.startswith("_"))
                parts = [part for part in public if issubclass(type(part), dict)]
        for part in parts:
            self._watch(part, place, depth + 1)

    def _watch_container(self, value: Any, place: str) -> list[Any]:
        """Returns the items that need watching too."""
        try:
            watch = _Watch(value, place)
        except Exception:
            return []
        # A subclass may have its own idea of equality.
        if not _is_same(value, watch.saved):
            return []
        if len(watch.saved) > _LARGEST:
            self._large.append(watch)
            return []
        self._watches.append(watch)
        return list(watch.saved.values() if type(watch.saved) is dict else watch.saved)

    def accept(self) -> None:
        """Takes things as they are now for the start of the next plan, as fixtures have run."""
        self._settings = []
        stale = [watch for watch in self._large if len(watch.live) != len(watch.saved)]
        if not _is_same(self._live, self._saved):
            stale += [watch for watch in self._watches if not _is_same(watch.live, watch.saved)]
        for watch in stale:
            watch.saved = watch.copy()
        self._saved = [watch.saved for watch in self._watches] if stale else self._saved

    def accept_contents(self) -> None:
        """Takes what containers hold now as the doing of a test's set-up, which its fixtures undo."""
        stale = [watch for watch in self._watches if watch.holder is None and not _is_same(watch.live, watch.saved)]
        for watch in stale:
            watch.saved = watch.copy()
        self._saved = [watch.saved for watch in self._watches] if stale else self._saved

    def begin(self, mocks: dict[str, Any], patches: Patches) -> None:
        if not self._settings:
            self._settings = [setting.read() for setting in SETTINGS]
        self._imported = len(sys.modules)
        # A cached result would hide both probes and mutants.
        for cache in self._caches.values():
            cache.cache_clear()
        for id_ in mocks:
            if id_.startswith(("keep:", "fields:")):
                holder, attr = place_of(id_)
                if id_.startswith("fields:"):
                    holder, attr = getattr(holder, attr), "__dict__"
                original = getattr(holder, attr)
                patches.set(holder, attr, copy.deepcopy(original))
                if id_.startswith("fields:"):
                    self._copies[id_] = (vars(holder), original)

    def finish(self, mocks: dict[str, Any], is_mocked: bool, is_cleared_up: bool) -> bool:
        """Reports each change, once the mocks are undone. It returns whether a first import may be to blame.

        is_cleared_up says that the test has a fixture which puts the shared ones in order afterwards.
        """
        changed = self._restore_settings()
        if not _is_same(self._live, self._saved):
            for place in dict.fromkeys(place for watch in self._watches for place in watch.restore()):
                changed = True
                if not (is_cleared_up and place.startswith(_FIXTURE)):
                    self._report(self._keeper(place), place.replace(":", "."), mocks)
            self._saved = [watch.saved for watch in self._watches]
        for watch in self._large:
            if len(watch.live) != len(watch.saved):
                self._report(self._keeper(watch.restore()[0]), watch.place.replace(":", "."), mocks)
        state.used.update((id_, None) for id_ in mocks if id_.startswith("keep:"))
        state.used.update((id_, None) for id_, both in self._copies.items() if not _is_same(*both))
        self._copies = {}
        # Other tests would get an answer that a mock gave, and this test one that they cached.
        if is_mocked:
            state.used.update((id_, None) for id_, cache in self._caches.items() if cache.cache_info().misses)
        return changed and len(sys.modules) != self._imported

    def _restore_settings(self) -> bool:
        changed = False
        for setting, saved in zip(SETTINGS, self._settings):
            if setting.read() != saved:
                setting.restore(saved)
                changed = True
                if setting is not WARNINGS:
                    self._report(setting.id, setting.name, {})
        return changed

    def _report(self, id_: str, name: str, mocks: dict[str, Any]) -> None:
        # If it changed in spite of its mock, the code reaches it by another name.
        if id_ and (id_ not in mocks or id_.startswith("added:")):
            state.used[id_] = None
        else:
            self.guard.record({"kind": "state", "via": name})

    def _keeper(self, place: str) -> str:
        """Returns the dependency that has a test put back what is at a place, or nothing."""
        try:
            value = getattr(*place_of(":" + place), MISSING)
            if value is MISSING:
                return "added:" + place
            if type(value) in _COPYABLE:
                copy.deepcopy(value)
                return "keep:" + place
            if self.sources.is_ours(type(value)):
                copy.deepcopy(vars(value))
                # A strict checker takes an object only from the module that makes it.
                home, name = type(value).__module__, place.partition(":")[2]
                return f"fields:{home}:{name}" if getattr(sys.modules[home], name, None) is value else "fields:" + place
        except Exception:
            return ""
        return ""


def _is_same(live: Any, saved: Any) -> bool:
    """Python compares items by identity first, so code of the project runs only for those that were replaced."""
    try:
        return bool(live == saved)
    except Exception:
        return False
