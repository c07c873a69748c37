"""Offers the project's fixtures as ways to make a value."""

from __future__ import annotations

import ast
import inspect
import pathlib
from typing import TYPE_CHECKING, Any, Callable, NamedTuple

from .callables import Callee
from .implementations import is_protocol
from .shapes import Type, union
from .sources import is_lazy

if TYPE_CHECKING:
    from .typer import Typer

_ID = "$fixture:"
# The kinds of type that each class of plain data suits. Such a fixture is known by its name alone.
_DATA: dict[type, tuple[str, ...]] = {
    **{str: ("str",), bytes: ("bytes",), int: ("int",), float: ("float",), bool: (), set: ("set",)},
    **{list: ("list",), tuple: ("list", "tuple"), dict: ("map", "record")},
}
# The search tries no more than the first few makers of a type.
_MOST_MAKERS = 4


class Made(NamedTuple):
    """What a fixture gave when it was tried."""

    value: Any
    is_shared: bool
    # For a factory that needs no arguments, the class of what it returned.
    product: type | None


class Makers:
    def __init__(self, typer: Typer, made: dict[str, Made], value_of: Callable[[str], Any]) -> None:
        """value_of returns what a fixture has given the plan that is under way."""
        self.typer = typer
        self._made = {name: one for name, one in made.items() if not is_lazy(one.value)}
        self._value_of = value_of
        # The classes for which a fixture would have served.
        self.asked: set[type] = set()

    def has(self, name: str) -> bool:
        return name in self._made

    def offered(self) -> list[str]:
        return [callee.name for callee in self.typer.callees.values() if callee.fixture]

    def shared(self) -> dict[str, Any]:
        """Returns the values on offer that other tests get too."""
        offered = self.offered()
        return {name: made.value for name, made in self._made.items() if made.is_shared and name in offered}

    def maker(self, name: str, result: Type) -> Callee:
        """Offers a fixture whose value is known to have a type."""
        maker = self.typer.callees[_ID + name] = Callee(_ID + name, name, "function", lambda: self._value_of(name))
        maker.fixture, maker.result = True, result
        return maker

    def of_class(self, kind: type) -> list[Callee]:
        """Returns the fixtures that make an instance of a class: values before factories, and its namesake first."""
        self.asked.add(kind)
        names = [name for name in self._made if _is_instance(self._class_of(name), kind)]
        names.sort(key=lambda name: (self._is_factory(name), name.replace("_", "") != kind.__name__.lower(), len(name)))
        return [self._offer(name) for name in names[:_MOST_MAKERS]]

    def type_of(self, kind: type) -> Type | None:
        """Describes the instances of a class that fixtures make, if any do."""
        return self._type(self.of_class(kind), self.typer.names.of(kind) or kind.__qualname__)

    def having(self, attrs: set[str]) -> Type | None:
        """Describes the fixtures' objects that have all these attributes."""
        for name, made in self._made.items():
            kind = self._class_of(name)
            if kind and attrs <= {*dir(kind), *getattr(made.value, "__dict__", ())}:
                return self.type_of(kind)
        return None

    def for_parameter(self, name: str, known: Type, is_declared: bool, attrs: set[str], owner: type | None) -> Type:
        """Puts the fixture that has a parameter's name ahead of its other values, if it suits the parameter.

        owner is the class whose method has the parameter.
        """
        made = self._made[name]
        if self._is_factory(name):
            return known
        options = known.options if known.kind == "union" else [known]
        suits = _DATA.get(type(made.value), ("path",) if isinstance(made.value, pathlib.Path) else None)
        if suits is None:
            # A declared class has been matched already.
            if is_declared or not attrs <= set(dir(made.value)):
                return known
            options = [option for option in options if option.kind == "null"]
        elif not any(
            option.kind in (*suits, "any") and (option.kind != "record" or not option.name) for option in options
        ):
            return known
        offer = self._offer(name)
        assert offer.result is not None
        kind = self._class_of(name)
        others = [maker for maker in self.of_class(kind) if maker is not offer] if kind else []
        # It is likely to be the receiver already, and a method seldom takes its own receiver.
        is_receiver = owner is not None and _is_instance(kind, owner)
        given = offer.result.but(makers=[*others, offer] if is_receiver else [offer, *others])
        return union([given if is_declared else given.as_guess(), *options])

    def _type(self, makers: list[Callee], name: str) -> Type | None:
        if not makers:
            return None
        assert makers[0].result is not None
        return Type("instance", name).but(makers=makers, methods=makers[0].result.methods)

    def _is_factory(self, name: str) -> bool:
        return inspect.isfunction(self._made[name].value)

    def _class_of(self, name: str) -> type | None:
        """Returns the class of the objects that a fixture makes. Plain data has none."""
        made = self._made[name]
        kind = (made.product or self._returned_by(made.value)) if self._is_factory(name) else type(made.value)
        if kind is None or kind.__module__ == "builtins" or issubclass(kind, (type, pathlib.PurePath)):
            return None
        return kind

    def _returned_by(self, factory: Any) -> type | None:
        body = self.typer.sources.body(factory)
        if body is None or inspect.iscoroutinefunction(factory):
            return None
        declared = self.typer.hints.evaluate(factory.__annotations__.get("return"), factory.__globals__)
        if isinstance(declared, type) and declared is not Any:
            return declared
        for value in body.returns():
            stores = [use for use in body.names.get(getattr(value, "id", ""), ()) if type(use.ctx) is ast.Store]
            call = getattr(body.parents[stores[0]], "value", None) if stores else value
            if isinstance(call, ast.Call) and isinstance(kind := body.resolve(call.func), type):
                return kind
        return None

    def _offer(self, name: str) -> Callee:
        if _ID + name in self.typer.callees:
            return self.typer.callees[_ID + name]
        kind = self._class_of(name)
        # It is known before its class is described, which asks for its makers again.
        maker = self.maker(name, Type("instance", (self.typer.names.of(kind) or kind.__qualname__) if kind else name))
        assert maker.result is not None
        if self._is_factory(name):
            result = maker.result
            self.typer.fill(maker, self._made[name].value, None, skip=0)
            maker.invoke = lambda *args, **keywords: self._value_of(name)(*args, **keywords)
            maker.factory, maker.result, maker.void = True, result, False
        maker.result.makers.append(maker)
        if kind and self.typer.sources.is_ours(kind) and self.typer.names.of(kind):
            described = self.typer.classes.instance(kind)
            maker.result = described if described.kind == "instance" else maker.result.but(methods=described.methods)
        return maker


def _is_instance(made: type | None, kind: type) -> bool:
    if made is None or kind in made.__mro__:
        return made is not None
    if not is_protocol(kind):
        return inspect.isabstract(kind) and issubclass(made, kind)
    members = {name for base in kind.__mro__ if is_protocol(base) for name in vars(base) if name[0] != "_"}
    return bool(members) and members <= set(dir(made))
