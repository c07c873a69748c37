"""Describes classes: how to build an instance, what can be called on it, and when a fake should stand in."""

from __future__ import annotations

import ast
import enum
import functools
import inspect
import operator
import sys
from typing import TYPE_CHECKING, Any

from ..adapters import models
from . import factories, filling
from .callables import CALLED_BY_NAME, OPERATORS, Callee
from .declared import Declared, Lazy
from .implementations import is_abstract
from .records import record_fields
from .shapes import Param, Type, union
from .sources import MISSING, Body, unwrap
from .tracer import trace_attribute
from .usage import Usage

if TYPE_CHECKING:
    from .typer import Typer

# Once this many callables are known, classes of other modules get makers alone.
_MOST_CALLEES = 250
# The subclasses to try for one argument.
_MOST_SUBCLASSES = 4
_READING_OPERATORS = frozenset(["__len__", "__str__", "__iter__", "__bool__"])
# A test calls these only to test them.
_NOT_FOR_SETUP = frozenset(["__setstate__", "__getstate__", "__reduce__", "__missing__", "__getattr__", "__enter__"])
_HARMLESS = frozenset(
    "get items keys values copy match search lower upper strip split startswith endswith join".split()
)
_SAME_KIND = frozenset(f"__{name}__" for name in "eq ne lt le gt ge add sub and or xor hash".split())


def is_property(member: Any) -> bool:
    return isinstance(member, (property, functools.cached_property))


def _only_stores(initializer: Body | None) -> bool:
    """Reports whether a constructor consults nothing, so that it may run before a test's mocks are ready."""
    if initializer is None:
        return False
    reads = [node for node in initializer.nodes if isinstance(node, ast.Attribute) and type(node.ctx) is ast.Load]
    calls = [node.func for node in initializer.nodes if isinstance(node, ast.Call)]
    is_plain = all(getattr(func, "id", "list") in ("list", "dict", "set", "len", "isinstance") for func in calls)
    return is_plain and all(node.attr in _HARMLESS - {"get"} for node in reads)


def _only_read(method: Body) -> list[str]:
    uses = method.own_attributes()
    assigned = {use.attr for use in uses if type(use.ctx) is ast.Store}
    return [use.attr for use in uses if use.attr not in assigned]


class Classes:
    def __init__(self, typer: Typer) -> None:
        self.typer = typer
        self.sources = typer.sources
        self.known: dict[type, Type] = {}
        self._faking: list[type] = []

    def argument(self, kind: type, usage: Lazy) -> Type:
        """Describes an argument of a class: a fixture, else a real instance where that is harmless, else a fake."""
        if stored := self.typer.conventions and self.typer.conventions.of_class(kind, usage()):
            return stored
        made = self.typer.fixtures.type_of(kind)
        real = self._real(kind, usage)
        if made and not (real and real[0] is self.known.get(kind) and real[0].kind == "instance"):
            return union([made, *real])
        if real and not self.typer.implementations.is_incomplete(kind):
            return union(real)
        if real and any(self.known[other] in real for other in self._named_here(kind)):
            return union(real)
        # A class from afar may be hard to build, or keep its calls to itself.
        return union([*(real or self._as_data(kind, usage())), self._fake(kind, usage)])

    def _as_data(self, kind: type, usage: Usage) -> list[Type]:
        """Describes a real instance of a class that has effects, where it is built without any and only read."""
        initializer = self.sources.body(inspect.getattr_static(kind, "__init__"))
        is_called = usage.entered or any(
            use.result is not None or hasattr(kind, name) for name, use in usage.attrs.items()
        )
        if is_called or not initializer or is_abstract(kind) or self.typer.outside.reaches(initializer.function):
            return []
        described = self.instance(kind)
        return [described] if described.makers else []

    def _real(self, kind: type, usage: Lazy) -> list[Type]:
        """Describes the harmless instances of a class and of its subclasses that a test can build."""
        implementations, outside = self.typer.implementations, self.typer.outside
        if implementations.is_incomplete(kind) or outside.reaches(kind):
            kinds = implementations.of(kind)[:_MOST_SUBCLASSES]
            kinds = kinds or [kind]
        else:
            kinds = [kind]
        if type.__subclasses__(kind):
            # The code treats these in ways of their own.
            kinds += [other for other in usage().classes if kind in other.__mro__ and self.sources.is_ours(other)]
        harmless = [other for other in dict.fromkeys(kinds) if not is_abstract(other) and not outside.reaches(other)]
        return [one for one in map(self.instance, harmless) if one.kind == "record" or one.makers]

    def _named_here(self, kind: type) -> list[type]:
        """Returns the described subclasses of a class that lie in its module or in the one under test."""
        homes = kind.__module__, self.typer.names.module.__name__
        return [other for other in self.known if kind in other.__mro__ and other.__module__ in homes]

    def _fake(self, kind: type, usage: Lazy) -> Type:
        if usage().result is not None:
            return self.typer.guesser.function("", usage())
        if self._faking.count(kind) > 1:
            return Type("stub")
        self._faking.append(kind)
        try:
            stub = self.typer.guesser.stub(usage(), kind)
        finally:
            self._faking.pop()
        # A spec lacks the attributes that __init__ sets and accepts any that a test sets, but not special methods.
        # A test sets what a function returns by reading it first, so the class itself must have it.
        lacking = any(use.result is not None and not hasattr(kind, name) for name, use in usage().attrs.items())
        return stub.but(guessed=False, name="" if usage().entered or lacking else self.typer.names.of(kind) or "")

    def member(self, kind: type, name: str, usage: Usage) -> Type | None:
        """Describes a member of a fake by what the real class declares, if it declares anything."""
        member = inspect.getattr_static(kind, name, MISSING)
        function = unwrap(member)
        if function is None:
            for base in kind.__mro__:
                if name in vars(base).get("__annotations__", ()):
                    declared = Declared(self.typer, vars(sys.modules[base.__module__]), name, kind)
                    return declared.read(base.__annotations__[name], lambda: usage)
            return None
        declared = Declared(self.typer, function.__globals__, name, kind)
        result = function.__annotations__.get("return", Any)
        if is_property(member):
            return declared.read(result, lambda: usage)
        fake = self.typer.guesser.function(name, usage)
        fake = fake.but(name="async") if inspect.iscoroutinefunction(function) else fake
        return declared.returning(fake, result, usage) if fake.elem and self.sources.is_ours(kind) else fake

    def having(self, attrs: set[str], name: str) -> Type | None:
        """Returns a class that the module knows and that has all these attributes."""
        found = []
        for kind in list(vars(self.typer.names.module).values()):
            if issubclass(type(kind), type) and self.sources.is_ours(kind) and self.typer.names.of(kind):
                if attrs <= {*dir(kind), *self._attributes(kind)} and not is_abstract(kind):
                    found.append(kind)
        found.sort(key=lambda kind: kind.__name__.lower() not in name.replace("_", ""))
        found = [kind for kind in found if not self.typer.outside.reaches(kind)]
        return self.instance(found[0]) if found else None

    def _attributes(self, kind: type) -> list[str]:
        assigned = (use.attr for _, use in self.sources.attribute_uses(kind) if type(use.ctx) is ast.Store)
        return list(dict.fromkeys([*(record_fields(kind) or ()), *assigned]))

    def error(self, kind: type) -> Type:
        kind = RuntimeError if kind in (Exception, BaseException) else kind
        try:
            params = list(inspect.signature(kind).parameters.values())
        except (ValueError, TypeError):
            params = []
        needed = [p for p in params if p.default is p.empty and p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        if len(needed) > 1 or (needed and self.sources.is_ours(kind)):
            return self.instance(kind)
        name = self.typer.names.nearest(kind)
        return Type("error", name).but(closed=True, samples=[{"k": "error", "n": name, "t": "unavailable"}])

    def instance(self, kind: type) -> Type:
        """Describes a real instance. It has no makers if none can be built."""
        if kind in self.known:
            return self.known[kind]
        name = self.typer.names.of(kind)
        is_record = name and record_fields(kind) is not None and not is_abstract(kind)
        is_record = is_record and self.sources.body(inspect.getattr_static(kind, "__init__")) is None
        described = self.known[kind] = Type("record" if is_record else "instance", name or kind.__qualname__)
        if name and issubclass(kind, enum.Enum):
            described.makers += [self._constant(f"{name}.{member.name}", member, described) for member in kind]
        elif self.typer.conventions and self.typer.conventions.add_makers(kind, described):
            pass
        elif name and not is_abstract(kind):
            self._construct(kind, described)
            if described.kind == "instance" and self.sources.is_ours(kind):
                factories.offer(self.typer, kind, described)
        if described.kind == "instance" and not issubclass(kind, enum.Enum):
            self._add_better_makers(kind, described)
        is_own = kind.__module__ == self.typer.names.module.__name__
        if is_own or (self.sources.is_ours(kind) and not described.sink and len(self.typer.callees) < _MOST_CALLEES):
            self._add_members(kind, described)
        return described

    def _add_better_makers(self, kind: type, described: Type) -> None:
        """Puts fixtures first, and then the subclasses of a class that is of little use without them."""
        implementations = self.typer.implementations
        if self.sources.is_ours(kind) and (not self.typer.names.of(kind) or implementations.is_incomplete(kind)):
            heirs = sorted(implementations.of(kind), key=self.typer.outside.reaches)[:_MOST_SUBCLASSES]
            described.makers[:0] = [maker for heir in heirs for maker in self._makers_of(heir)]
        fixtures = self.typer.fixtures.of_class(kind)
        if fixtures and self.typer.outside.reaches(kind):
            # Any other would be built on mocks, which answer as no real service does.
            described.makers.clear()
        described.makers[:] = dict.fromkeys([*fixtures, *described.makers])

    def _makers_of(self, kind: type) -> list[Callee]:
        described = self.instance(kind)
        # A record is written as a value, and so has no makers of its own.
        return [self.typer.callees[described.name]] if described.kind == "record" else described.makers

    def _constant(self, name: str, value: object, kind: Type) -> Callee:
        maker = self.typer.callees[name] = Callee(name, name.rpartition(".")[2], "function", lambda: value)
        maker.constant, maker.result = True, kind
        return maker

    def _construct(self, kind: type, described: Type) -> None:
        constructor = Callee(described.name, kind.__name__, "constructor", kind)
        constructor.result = described
        constructor.pure = _only_stores(self.sources.body(inspect.getattr_static(kind, "__init__")))
        self.typer.callees[constructor.id] = constructor
        described.makers.append(constructor)
        try:
            self.typer.fill(constructor, kind, kind, skip=0)
        except (ValueError, TypeError):
            base = next((base for base in kind.__mro__ if base in (str, int, float, list, dict, Exception)), None)
            if base is None:
                described.makers.clear()
                return
            value = Declared(self.typer, {}, "").read(str if base is Exception else base)
            constructor.params, constructor.positional = [Param("value", value)], 1
        if self.typer.conventions:
            self.typer.conventions.adapt(kind, constructor)
        if described.kind == "record":
            described.makers.clear()
            described.fields += [param for param in constructor.params if not param.variadic]
            constructor.positional = 0
        else:
            filling.offer(self.typer, kind, constructor, self._setter)

    def members(self, kind: type) -> dict[str, Any]:
        """Returns the public members and the operators that the project defines for a class."""
        found: dict[str, Any] = {}
        for base in reversed(kind.__mro__):
            for name, member in vars(base).items() if self.sources.is_ours(base) else ():
                is_public = not name.startswith("_") or name in OPERATORS or name in CALLED_BY_NAME
                if is_public and self.sources.body(member):
                    found[name] = member
                else:
                    found.pop(name, None)
        hooks = models.hooks(kind)
        return {name: member for name, member in found.items() if name not in hooks}

    def _add_members(self, kind: type, described: Type) -> None:
        for name, member in self.members(kind).items():
            id_ = f"{described.name}.{name}"
            try:
                if isinstance(member, (staticmethod, classmethod)):
                    self._add_factory(id_, kind, name, described)
                elif is_property(member):
                    self._add_property(id_, kind, member, described)
                else:
                    method = self._method(id_, kind, name, member, described)
                    described.methods += [] if name in _NOT_FOR_SETUP else [method]
            except (ValueError, TypeError):
                self.typer.callees.pop(id_, None)
        for name in self._attributes(kind):
            if self._is_fixed(kind, name):
                continue
            if not name.startswith("_") and f"{described.name}.{name}" not in self.typer.callees:
                described.methods.append(self._getter(f"{described.name}.{name}", described))
        for name in self._supplied(kind):
            if f"{described.name}.{name}=" in self.typer.callees:
                continue
            usage = trace_attribute(self.sources, kind, name, Usage())
            setter = self._setter(f"{described.name}.{name}", described)
            setter.params, setter.positional = [Param(name, self.typer.guess(name, usage))], 1

    def _supplied(self, kind: type) -> list[str]:
        """Returns the attributes that methods read and no constructor sets. A framework or an earlier call must."""
        known = {*dir(kind), *(record_fields(kind) or ()), *self._set_at_birth(kind)}
        for base in kind.__mro__:
            known.update(getattr(getattr(unwrap(vars(base).get("__init__")), "__code__", None), "co_names", ()))
        if "__getattr__" in known or "__slots__" in vars(kind) or models.is_stored(kind, known):
            return []
        read = [name for method in self.sources.methods_in_use(kind) for name in _only_read(method)]
        return [name for name in dict.fromkeys(read) if name not in known and name != "request" and name[0] != "_"]

    def _set_at_birth(self, kind: type) -> set[str]:
        """Returns the attributes that a constructor, or any method that it uses, mentions."""
        methods = self.sources.methods(kind)
        names = {"__init__", "__new__", "__post_init__", *models.AFTER_INIT}
        while fresh := [method for method in methods if method.function.__name__ in names]:
            names.update(use.attr for method in fresh for use in method.own_attributes())
            methods = [method for method in methods if method not in fresh]
        return names

    def _is_fixed(self, kind: type, name: str) -> bool:
        """Reports whether an attribute only holds an argument of the constructor, so that no call shows in it."""
        uses = [(body, use) for body, use in self.sources.attribute_uses(kind) if use.attr == name]
        writes = [(body, body.parents[use]) for body, use in uses if body.changes(use)]
        return bool(writes) and all(
            body.function.__name__ == "__init__" and getattr(getattr(write, "value", None), "id", "") in body.params
            for body, write in writes
        )

    def _add_factory(self, id_: str, kind: type, name: str, described: Type) -> None:
        if not self.typer.names.of(kind):
            return
        callee = self.typer.function(id_, getattr(kind, name), kind)
        body = self.sources.body(getattr(kind, name))
        builds = body and any(
            isinstance(value, ast.Call) and body.resolve(value.func) is kind for value in body.returns()
        )
        if builds or callee.result is described:
            callee.result = described
            described.makers += [] if callee.is_async or self._is_left_to_fixtures(kind, described) else [callee]

    def _is_left_to_fixtures(self, kind: type, described: Type) -> bool:
        return any(maker.fixture for maker in described.makers) and self.typer.outside.reaches(kind)

    def _getter(self, id_: str, receiver: Type) -> Callee:
        name = id_.rpartition(".")[2]
        getter = self.typer.callees[id_] = Callee(id_, name, "getter", operator.attrgetter(name))
        getter.receiver, getter.reads, getter.pure = receiver, True, True
        return getter

    def _add_property(self, id_: str, kind: type, member: Any, described: Type) -> None:
        getter = self._getter(id_, described)
        self.typer.fill(getter, unwrap(member), kind, skip=1)
        described.methods.append(getter)
        if self.sources.body(getattr(member, "fset", None)):
            self.typer.fill(self._setter(id_, described), member.fset, kind, skip=1)

    def _setter(self, id_: str, receiver: Type) -> Callee:
        name = id_.rpartition(".")[2]
        setter = Callee(id_ + "=", name, "setter", lambda target, value: setattr(target, name, value))
        self.typer.callees[setter.id], setter.receiver = setter, receiver
        receiver.methods.append(setter)
        return setter

    def _method(self, id_: str, kind: type, name: str, member: Any, described: Type) -> Callee:
        method = Callee(id_, name, "method", lambda target, /, *args, **named: getattr(target, name)(*args, **named))
        self.typer.callees[id_], method.receiver = method, described
        method.context = name == "__enter__"
        self.typer.fill(method, member if callable(member) else unwrap(member), kind, skip=1)
        body = self.sources.body(member)
        if name in OPERATORS:
            self._as_operator(method, described, body)
        is_plain_read = not name.startswith("_") or name in _READING_OPERATORS
        method.pure = body is not None and not self.mutates(body)
        is_query = not method.void and method.result is not described and not method.context
        method.reads = method.pure and is_plain_read and is_query
        return method

    def _as_operator(self, method: Callee, described: Type, body: Body | None) -> None:
        method.operator, method.invoke = OPERATORS[method.name]
        count = sum(f"{{{index}}}" in method.operator for index in (1, 2))
        method.params = [Param(param.name, param.type) for param in method.params[:count]]
        if method.name == "__hash__":
            method.params, method.result = [Param("other", described)], Type("bool")
        elif method.name in _SAME_KIND and method.params and method.params[0].type.guessed:
            method.params[0].type = union([described, method.params[0].type])
        if method.params and body and "NotImplemented" in body.names:
            method.params[0].type = union([method.params[0].type, Type("int").as_guess()])
        method.void = method.void and "copy" not in method.operator
        method.positional = count

    def mutates(self, body: Body, seen: tuple[Body, ...] = ()) -> bool:
        """Reports whether a method may change its receiver, or call on one of its collaborators."""
        for use in body.own_attributes():
            parent = body.parents[use]
            is_delegated = isinstance(parent, ast.Attribute) and isinstance(body.parents[parent], ast.Call)
            if body.changes(use) or (is_delegated and parent.attr not in _HARMLESS):
                return True
            called = self.sources.body(body.resolve(use)) if isinstance(parent, ast.Call) else None
            if called and called not in seen and self.mutates(called, (*seen, body)):
                return True
        return False
