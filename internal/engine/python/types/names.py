"""Names for classes and constants that a test can import.

A name is "module:Qualified.name". The module is left out for the module under test and for builtins.
"""

from __future__ import annotations

import builtins
import functools
import importlib
import sys
from types import ModuleType
from typing import Any, Callable

from ..adapters import libraries

_PUBLIC_MODULES = {"_io": "io", "_csv": "csv", "_queue": "queue", **libraries.PUBLIC_MODULES}


def is_private(dotted: str) -> bool:
    return any(part.startswith("_") for part in dotted.split("."))


def lookup(holder: object, dotted: str) -> Any:
    return functools.reduce(getattr, dotted.split("."), holder)


class Names:
    def __init__(self, module: ModuleType, is_projects: Callable[[object], bool]) -> None:
        self.module = module
        self._is_projects = is_projects
        self._known: dict[Any, str | None] = {}

    def of(self, thing: Any) -> str | None:
        """Returns the public name of a class or function, if it has one."""
        if thing not in self._known:
            self._known[thing] = self._find(thing)
        return self._known[thing]

    def sentinel(self, value: object) -> str | None:
        """Returns the public name of an object that means nothing but itself, if it is one."""
        return self._sentinels.get(id(value))

    @property
    def sentinels(self) -> list[str]:
        return list(self._sentinels.values())

    @functools.cached_property
    def _sentinels(self) -> dict[int, str]:
        found: dict[int, str] = {}
        own = vars(self.module)
        spaces = {"": own}
        for name, value in own.items():
            if type(value) is ModuleType and self._is_projects(value):
                spaces[value.__name__ + ":"] = vars(value)
            elif issubclass(type(value), type) and name[0] != "_" and value.__module__ == self.module.__name__:
                spaces[name + "."] = dict(vars(value))
        for prefix, space in spaces.items():
            for name, value in space.items():
                if name[0] != "_" and self._is_sentinel(name, value):
                    found.setdefault(id(value), prefix + name)
        return found

    def _is_sentinel(self, name: str, value: object) -> bool:
        kind = type(value)
        if kind is object:
            return True
        if kind.__base__ is not object or kind.__eq__ is not object.__eq__ or not name[0].isupper():
            return False
        if not self._is_projects(sys.modules.get(kind.__module__)):
            return False
        # It may know its own name, and has nothing for a caller to use.
        state = getattr(value, "__dict__", {})
        return all(type(part) is str for part in state.values()) and all(key[0] == "_" for key in vars(kind))

    def nearest(self, kind: type) -> str:
        """Returns the name of a class, or else of its nearest base that has one."""
        return next(name for name in map(self.of, kind.__mro__) if name)

    def _find(self, thing: Any) -> str | None:
        home, name = getattr(thing, "__module__", None) or "", getattr(thing, "__qualname__", "_")
        if is_private(name):
            return None
        if home == "builtins":
            if getattr(builtins, name, None) is not thing:
                return None
            return "builtins:" + name if name in vars(self.module) else name
        if home == self.module.__name__:
            return name if self._holds(home, name, thing) else None
        parts = _PUBLIC_MODULES.get(home, home).split(".")
        parents = [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
        if parts[0] == self.module.__name__.partition(".")[0] and not is_private(home):
            parents.reverse()
        holder = next((parent for parent in parents if self._holds(parent, name, thing)), None)
        if holder is None or (holder.startswith("_") and not self._holds(self.module.__name__, name, thing)):
            return None
        return name if holder == self.module.__name__ or holder.startswith("_") else f"{holder}:{name}"

    def _holds(self, module: str, name: str, thing: Any) -> bool:
        try:
            return bool(lookup(sys.modules[module], name) == thing)
        except (KeyError, AttributeError):
            return False

    def resolve(self, name: str) -> Any:
        home, _, dotted = name.rpartition(":")
        if home:
            return lookup(sys.modules.get(home) or importlib.import_module(home), dotted)
        return lookup(self.module if dotted.partition(".")[0] in vars(self.module) else builtins, dotted)

    def public_homes(self) -> dict[str, str]:
        """Maps the names that a parent package exports to the outermost such package."""
        homes: dict[str, str] = {}
        parts = self.module.__name__.split(".")
        for count in range(len(parts) - 1, 0, -1):
            parent = ".".join(parts[:count])
            exports = vars(sys.modules[parent]) if parent in sys.modules else {}
            homes.update(
                {name: parent for name, value in vars(self.module).items() if exports.get(name, homes) is value}
            )
        return {name: home for name, home in homes.items() if not name.startswith("_")}
