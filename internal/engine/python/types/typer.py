"""Describes callables, by joining their annotations, docstrings, examples and usage."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import re
import sys
from typing import Any, Protocol

from ..worker.encode import Encoder, has_opaque
from . import closures, forwarding
from .callables import Callee
from .classes import Classes
from .declared import Declared, Lazy
from .fixtures import Makers
from .guess import Guesser
from .hints import Hints, documented_type
from .implementations import Implementations
from .library import Library
from .outside import Outside
from .shapes import SCALAR_KINDS, Param, Type, literal, one_of, union
from .sources import Body, Sources, unwrap
from .tracer import Tracer, trace_attribute
from .usage import Usage

_EMPTY = inspect.Parameter.empty
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_MOST_EXAMPLES = 12
_COMMON_METHODS = frozenset([*dir(str), *dir(list), *dir(dict), *dir(set), *dir(re.Pattern)])
_DECIMAL = re.compile(r"""Decimal\(["'](-?[\d.]+)["']\)""")


class Conventions(Protocol):
    """What a library's conventions say of the types in a project that is built on it."""

    def of_class(self, kind: type, usage: Usage) -> Type | None:
        """Describes an argument whose declared class the library supplies."""

    def by_name(self, name: str, usage: Usage, declared: bool, owner: type | None) -> Type | None:
        """Describes a parameter whose name has a meaning."""

    def add_makers(self, kind: Any, described: Type, /) -> bool:
        """Says how instances of a class come about, and reports whether that is the library's affair."""

    def adapt(self, kind: type, constructor: Callee) -> None:
        """Gives a constructor what the library would."""


class Typer:
    # These need the typer in their turn, so they are set once it exists.
    fixtures: Makers
    implementations: Implementations

    def __init__(self, sources: Sources, encoder: Encoder, path: str, integration: bool) -> None:
        self.sources = sources
        self.encoder = encoder
        self.names = encoder.names
        self.callees: dict[str, Callee] = {}
        self.hints = Hints(sources)
        self.library = Library(self.names, self.callees, _DECIMAL.findall(sources.loader.text(path)))
        self.parses_json = "json" in sources.loader.text(path)
        self.outside = Outside(sources, integration)
        self.guesser = Guesser(self)
        self.classes = Classes(self)
        self.guess = self.guesser.guess
        self.conventions: Conventions | None = None
        self.path = path

    def function(self, id_: str, function: Any, owner: type | None = None) -> Callee:
        """Describes a function, or a static or class method that is already bound."""
        if id_ not in self.callees:
            callee = self.callees[id_] = Callee(id_, re.split("[:.]", id_)[-1], "function", function)
            self.fill(callee, function, owner, skip=0)
        return self.callees[id_]

    def fill(self, callee: Callee, function: Any, owner: type | None, skip: int) -> None:
        """Gives a callee the parameters of a function or class, less the first few, and its result."""
        callee.code = function
        is_class = isinstance(function, type)
        written = unwrap(_initializer(function) if is_class else function)
        body = self.sources.body(written)
        signature = _signature(function, written)
        module = written.__globals__ if written and (body or not is_class) else _namespace(function)
        params = [(param, body) for param in list(signature.parameters.values())[skip:]]
        if is_class and body:
            params = forwarding.with_inherited(self.sources, params, body)
        has_rest = any(param.kind is param.VAR_POSITIONAL for param, _ in params)
        for index, (param, home) in enumerate(params):
            if param.name.startswith("_") and param.default is not _EMPTY:
                continue
            usage = functools.cache(functools.partial(self._usage, callee, home, owner, param, index))
            names = home.function.__globals__ if home and home is not body else module
            callee.params.append(self._param(param, Declared(self, names, param.name, owner), usage, home))
            in_order = param.kind is param.POSITIONAL_OR_KEYWORD and (param.default is _EMPTY or has_rest)
            callee.positional += in_order or param.kind is param.POSITIONAL_ONLY
        if not is_class:
            self._result(callee, function, signature.return_annotation, Declared(self, module, "", owner), body)

    def _result(self, callee: Callee, function: Any, annotation: Any, declared: Declared, body: Body | None) -> None:
        written = unwrap(function)
        callee.is_async = inspect.iscoroutinefunction(written)
        callee.declares_none = annotation in (None, "None")
        yields = inspect.isgeneratorfunction(written) or inspect.isasyncgenfunction(written)
        wrapper = getattr(getattr(function, "__func__", function), "__code__", None)
        callee.context = callee.context or bool(yields and wrapper and wrapper.co_filename.endswith("contextlib.py"))
        if body and not yields:
            returns = body.returns()
            callee.void = all(getattr(value, "value", 0) is None for value in returns)
            if closure := closures.describe(self, callee, body, body.node):
                callee.result = closure
                return
        if annotation is not _EMPTY and not yields and not callee.void:
            result = declared.read(annotation)
            callee.result = None if result.guessed or result.kind == "func" else result

    def _param(self, param: inspect.Parameter, declared: Declared, usage: Lazy, body: Body | None) -> Param:
        annotation, default = param.annotation, param.default
        is_rest, is_named_rest = param.kind is param.VAR_POSITIONAL, param.kind is param.VAR_KEYWORD
        if is_named_rest:
            value = None if annotation is _EMPTY else declared.read(annotation)
            kind = self.guesser.record(usage(), None if value is None or value.guessed else value)
            if value and "Unpack[" in str(annotation):
                kind = value.but(fields=[Param(field.name, field.type) for field in value.fields])
            for field in kind.fields:
                field.optional = True
            kind.fields = [field for field in kind.fields if field.name.isidentifier()]
            if not kind.fields and usage().needed:
                kind = Type("map", elem=value or self.guess("", usage().each())).but(key=self._keywords(body))
        elif is_rest:
            declared.name = param.name.removesuffix("s")
            kind = Type("list", elem=declared.read(Any if annotation is _EMPTY else annotation, lambda: usage().each()))
        elif named := self.conventions and self.conventions.by_name(
            param.name, usage(), annotation is not _EMPTY, declared.owner
        ):
            kind = named
        elif annotation is _EMPTY:
            if body and (documented := documented_type(body.function.__doc__ or "", param.name)):
                usage().annotations.insert(0, (documented, declared.module))
            kind = self.guess(param.name, usage())
        else:
            kind = declared.read(annotation, usage)
            kind = union([kind, Type("null")]) if default is None else kind
            if body and any(type(node) is ast.Try for node in body.nodes) and usage().forgiven:
                kind = union([kind, Type("str").as_guess(), Type("null").as_guess()])
        if not is_rest and not is_named_rest:
            kind = self._with_named_values(param, kind, usage, declared.owner)
        result = Param(param.name, kind, default is not _EMPTY)
        result.variadic = is_rest or is_named_rest
        if type(default) in (*SCALAR_KINDS, tuple):
            encoded = self.encoder.encode(default, exact=True)
            result.default = None if has_opaque(encoded) else encoded
        return result

    def _with_named_values(self, param: inspect.Parameter, kind: Type, usage: Lazy, owner: type | None) -> Type:
        """Adds the fixture of a parameter's name, and the sentinels that it is compared with."""
        if self.fixtures.has(param.name):
            kind = self.fixtures.for_parameter(
                param.name, kind, param.annotation is not _EMPTY, set(usage().attrs), owner
            )
        # Leaving the argument out says the same as passing its default.
        compared = [value for value in usage().compared if value is not param.default] if self.names.sentinels else []
        sentinels = filter(None, dict.fromkeys(map(self.names.sentinel, compared)))
        options = [literal({"k": "ref", "n": name}) for name in sentinels]
        return union([kind, *options]) if options else kind

    def _keywords(self, body: Body | None) -> Type:
        """Returns the names to try for **kwargs: those of whatever it is passed on to, and some unknown ones."""
        names: list[str] = []
        if body:
            forwards = [n for n in body.nodes if isinstance(n, ast.Call) and any(k.arg is None for k in n.keywords)]
            for target in (*(body.resolve(call.func) for call in forwards), body.owner):
                callee = self.sources.body(_initializer(target) if isinstance(target, type) else target)
                if callee:
                    names += [*callee.params[bool(callee.receiver) :], *(a.arg for a in callee.node.args.kwonlyargs)]
            names = [name for name in names if name not in body.params]
        return one_of(*dict.fromkeys([*names, "color", "size"]))

    def _usage(
        self, callee: Callee, body: Body | None, owner: type | None, param: inspect.Parameter, index: int
    ) -> Usage:
        usage = Usage()
        if body:
            Tracer(self.sources, body, subject=owner).name(param.name, usage)
        elif owner:
            trace_attribute(self.sources, owner, param.name, usage)
        if param.kind in _VARIADIC:
            return usage
        if param.default is None:
            usage.nullable = True
        elif param.default is not _EMPTY and not self._stands_for_nothing(param.default):
            usage.examples.append(param.default)
        for call in self._calls.get(callee.name, [])[:_MOST_EXAMPLES]:
            given = [*call.args[index : index + 1], *(k.value for k in call.keywords if k.arg == param.name)]
            with contextlib.suppress(ValueError, TypeError):
                usage.examples += map(ast.literal_eval, given)
        return usage

    def _stands_for_nothing(self, default: object) -> bool:
        return type(default) is object or bool(self.names.sentinel(default)) or "factory" in repr(default)

    @functools.cached_property
    def _calls(self) -> dict[str, list[ast.Call]]:
        """Returns the calls that the module and its doctests make, by the name of what they call."""
        trees: list[ast.AST] = [self.sources.tree(self.path)]
        for line in re.findall(r"^\s*>>> (.+)", self.sources.loader.text(self.path), re.MULTILINE):
            with contextlib.suppress(SyntaxError, ValueError):
                trees.append(ast.parse(line))
        calls: dict[str, list[ast.Call]] = {}
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") not in _COMMON_METHODS:
                calls.setdefault(getattr(node.func, "id", None) or getattr(node.func, "attr", ""), []).append(node)
        return calls


def _initializer(kind: type) -> Any:
    initializer = inspect.getattr_static(kind, "__init__")
    return initializer if unwrap(initializer) else inspect.getattr_static(kind, "__new__")


def _namespace(thing: Any) -> dict[str, Any]:
    """Returns the names that a class's annotations may use, those of its bases' modules included."""
    bases = getattr(thing, "__mro__", [thing, object])[:-1]
    modules = [sys.modules.get(getattr(base, "__module__", "")) for base in bases]
    spaces = [vars(module) for module in dict.fromkeys(modules) if module]
    return spaces[0] if len(spaces) == 1 else {key: value for space in reversed(spaces) for key, value in space.items()}


def _signature(function: Any, written: Any) -> inspect.Signature:
    """Raises ValueError or TypeError for a callable that has no signature."""
    signature = inspect.signature(function)
    only_forwards = all(param.kind in _VARIADIC for param in signature.parameters.values())
    if signature.parameters and only_forwards and written and inspect.isfunction(function):
        return inspect.signature(written)
    return signature
