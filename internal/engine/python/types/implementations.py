"""Finds the project's subclasses of a class and its implementations of a protocol, wherever they are."""

from __future__ import annotations

import ast
import inspect
import re
import sys
from typing import TYPE_CHECKING, Any, Callable

from .modules import Modules
from .sources import Body, unwrap

if TYPE_CHECKING:
    from .typer import Typer

# Each import costs every worker its time, and a few classes are all that a search tries.
_MOST_IMPORTS = 6


def is_protocol(kind: type) -> bool:
    return bool(vars(kind).get("_is_protocol"))


def is_abstract(kind: type) -> bool:
    return inspect.isabstract(kind) or is_protocol(kind)


def is_placeholder(body: Body | None) -> bool:
    """Reports whether a method only says that a subclass must supply it."""
    if body is None or not isinstance(body.node.body, list):
        return False
    statements = [node for node in body.node.body if not isinstance(getattr(node, "value", None), ast.Constant)]
    return len(statements) == 1 and isinstance(statements[0], ast.Raise) and "NotImplementedError" in body.names


class Implementations:
    def __init__(self, typer: Typer, modules: Modules, try_import: Callable[[str], bool]) -> None:
        self.typer = typer
        self.sources = typer.sources
        self._modules = modules
        self._try_import = try_import
        # The modules that a test may not import.
        self._refused: set[str] = set()
        self._known: dict[type, list[type]] = {}

    def is_incomplete(self, kind: type) -> bool:
        """Reports whether a class is meant to be used through its subclasses, whether or not it says so."""
        if is_abstract(kind):
            return True
        names = {name for base in kind.__mro__ if self.sources.is_ours(base) for name in vars(base)}
        return any(is_placeholder(self.sources.body(inspect.getattr_static(kind, name))) for name in sorted(names))

    def of(self, kind: type) -> list[type]:
        """Returns the concrete classes that a test can name, the complete ones first."""
        if kind not in self._known:
            found = self._descendants(kind)
            if self.sources.is_ours(kind) and not any(not self.is_incomplete(other) for other in found):
                self._import_heirs(kind)
                found = self._descendants(kind)
            if is_protocol(kind) and self.sources.is_ours(kind):
                found += self._lookalikes(kind)
            self._known[kind] = sorted(dict.fromkeys(found), key=self.is_incomplete)
        return self._known[kind]

    def is_called_by_tests(self, function: Any) -> bool:
        return bool(self._modules.matching([rf"\b{function.__name__}\("], tests=True))

    def _is_usable(self, kind: type) -> bool:
        path = getattr(sys.modules.get(kind.__module__), "__file__", None)
        # A test file is no module for another to import.
        if path in self._modules.tests or kind.__module__ in self._refused:
            return False
        return bool(self.typer.names.of(kind)) and not is_abstract(kind)

    def _family(self, kind: type) -> list[type]:
        children: list[type] = type.__subclasses__(kind)
        return [member for child in children if self.sources.is_ours(child) for member in (child, *self._family(child))]

    def _descendants(self, kind: type) -> list[type]:
        return list(filter(self._is_usable, dict.fromkeys(self._family(kind))))

    def _import_heirs(self, kind: type) -> None:
        asked: set[type] = set()
        # A subclass may be abstract in its turn.
        while bases := [base for base in (kind, *self._family(kind)) if base not in asked and self.is_incomplete(base)]:
            asked.update(bases)
            names = "|".join(re.escape(base.__name__) for base in bases)
            self._import(self._modules.matching([rf"class \w+(\[.*\])?\([^)]*\b({names})\b"]))

    def _import(self, names: list[str]) -> None:
        for name in [name for name in names if name not in sys.modules and name not in self._refused][:_MOST_IMPORTS]:
            if not self._try_import(name):
                self._refused.add(name)

    def _lookalikes(self, protocol: type) -> list[type]:
        """Returns the classes that have a protocol's methods without naming it."""
        members = {name: member for base in protocol.__mro__[::-1] for name, member in vars(base).items()}
        methods = {name: member for name, member in members.items() if self.sources.body(member)}
        # Too many things can be called, or have a length, for that to make them what is meant.
        if all(name.startswith("__") for name in methods):
            return []
        names = self._modules.matching([rf"def {name}\(" for name in methods])
        self._import(names)
        spaces = [vars(sys.modules[name]) for name in names if name in sys.modules]
        classes = [value for space in spaces for value in space.values() if issubclass(type(value), type)]
        own = [kind for kind in classes if self.sources.is_ours(kind) and self._is_usable(kind)]
        return [kind for kind in own if all(_fits(kind, name, member) for name, member in methods.items())]


def _fits(kind: type, name: str, declared: Any) -> bool:
    """Reports whether a class has a method that takes the parameters which a protocol's does."""
    wanted, found = unwrap(declared), unwrap(inspect.getattr_static(kind, name, None))
    if wanted is None or found is None or inspect.iscoroutinefunction(wanted) != inspect.iscoroutinefunction(found):
        return False
    count = wanted.__code__.co_argcount
    if found.__code__.co_varnames[1:count] != wanted.__code__.co_varnames[1:count]:
        return False
    return found.__code__.co_argcount - len(found.__defaults__ or ()) <= count <= found.__code__.co_argcount
