"""Lists a module's public API as targets."""

from __future__ import annotations

import inspect
import os
from types import ModuleType
from typing import Any

from ..adapters import models
from ..rewrite.catalog import Catalog, Json
from ..worker.fault import failure
from .classes import is_property
from .dependencies import Dependencies
from .implementations import is_abstract, is_placeholder
from .sources import Body, is_lazy, unwrap
from .typer import Typer

_CONSTRUCTING = ("__init__", "__new__", "__post_init__", *models.AFTER_INIT)


class Api:
    def __init__(self, module: ModuleType, path: str, typer: Typer, catalog: Catalog, needs: Dependencies) -> None:
        self.module = module
        self.path = path
        self.typer = typer
        self.sources = typer.sources
        self.catalog = catalog
        self.needs = needs
        self.targets: list[Json] = []
        self._bodies: list[Body | None] = []
        self._taken: set[Any] = set()

    def collect(self) -> list[Json]:
        namespace = dict(vars(self.module))
        listed = namespace.get("__all__")
        public = [name for name in namespace if name in listed] if listed else [n for n in namespace if n[0] != "_"]
        # An alias comes after the name that the function was defined under.
        public.sort(key=lambda name: getattr(unwrap(namespace[name]), "__name__", name) != name)
        for name in public:
            value = namespace[name]
            if is_lazy(value):
                continue
            try:
                if issubclass(type(value), type):
                    self._class(name, value)
                elif self._body(value):
                    self._function(name, value)
                elif self.sources.is_ours(type(value)):
                    self._object(name, value)
            except (ValueError, TypeError) as error:
                skip = f"its signature could not be read ({type(error).__name__}: {error}); add type annotations"
                self._add(name, "", self._body(value), skip)
            except Exception as error:
                self._add(name, "", self._body(value), failure(error))
        self._offer_factories()
        return sorted(self.targets, key=lambda target: (target["home"], target["line"]))

    def _body(self, thing: Any) -> Body | None:
        """Returns a function's syntax, if it belongs to this module or to one that this package exports from."""
        body = self.sources.body(thing)
        return body if body and self._is_own(body.path) else None

    def _is_own(self, path: str) -> bool:
        is_package = os.path.basename(self.path) == "__init__.py"
        return path == self.path or (is_package and path.startswith(os.path.dirname(self.path) + os.sep))

    def _add(self, symbol: str, id_: str, body: Body | None, skip: str = "") -> None:
        path, line = (body.path, body.node.lineno) if body else (self.path, 0)
        target = {"symbol": symbol, "callable": id_, "scope": self.catalog.scope_at(path, line), "skip": skip}
        self.targets.append({**target, "line": line, "home": "" if path == self.path else path})
        self._bodies.append(body)

    def with_bodies(self) -> list[tuple[Json, Body]]:
        return [(target, body) for target, body in zip(self.targets, self._bodies) if body]

    def skip_faults(self) -> None:
        """Leaves out the targets that the worker has since failed to read."""
        for target, body in zip(self.targets, self._bodies):
            fault = self.catalog.faults.get(target["scope"]) or (body and self.sources.faults.get(body))
            target["skip"] = fault or target["skip"]

    def _function(self, name: str, value: Any) -> None:
        if id(value) in self._taken:
            return
        self._taken.add(id(value))
        if not inspect.isroutine(value) and type(value).__module__ != "functools":
            skip = f"a decorator turns it into a {type(value).__name__}, which assay cannot call; test it by hand"
            if getattr(value, "commands", None):
                skip = "it is a group, and runs on the way to each of its commands; their tests cover it"
            self._add(name, "", self._body(value), skip)
        else:
            self._add(name, self.typer.function(name, value).id, self._body(value))

    def _class(self, name: str, kind: type) -> None:
        file = getattr(inspect.getmodule(kind), "__file__", None) or ""
        if not self._is_own(os.path.realpath(file)) or kind in self._taken or vars(kind).get("_is_protocol"):
            return
        self._taken.add(kind)
        described = self.typer.classes.instance(kind)
        checks = [*_CONSTRUCTING, *models.validators(kind)]
        built_by = next(filter(None, (self._body(vars(kind).get(method)) for method in checks)), None)
        if built_by and described.name in self.typer.callees and not is_abstract(kind):
            self._add(name, described.name, built_by)
        can_build = described.kind == "record" or described.makers
        for member_name, member in self.typer.classes.members(kind).items():
            body = self._body(member)
            if body is None or getattr(member, "__isabstractmethod__", False) or not self._claims(kind, body):
                continue
            if is_placeholder(body) and self.typer.implementations.of(kind):
                continue
            symbol, id_ = f"{name}.{member_name}", f"{described.name}.{member_name}"
            if id_ not in self.typer.callees:
                self._add(symbol, "", body, "its signature could not be read; add type annotations")
            elif can_build or isinstance(member, (staticmethod, classmethod)):
                self._add(symbol, id_, body)
            else:
                self._add(symbol, "", body, f"{name} is abstract; give the project a concrete subclass to test it by")
            if can_build and is_property(member) and id_ + "=" in self.typer.callees:
                self._add(symbol + ".setter", id_ + "=", self._body(member.fset))
        if can_build:
            self._hooks(name, kind, described.name)

    def _hooks(self, name: str, kind: type, class_id: str) -> None:
        """Lists the inherited methods through which a caller gets to the private ones that a class overrides."""
        members = {key: self.sources.body(member) for key, member in self.typer.classes.members(kind).items()}
        reached = {key: self._reached(kind, body) for key, body in members.items() if body}
        own = [key for key in reached if key in vars(kind)]
        for hook, member in vars(kind).items():
            body = self._body(member)
            is_hook = hook[0] == "_" and not hook.endswith("__") and any(hook in vars(b) for b in kind.__mro__[1:])
            if body is None or not is_hook or is_placeholder(body) or any(hook in reached[key] for key in own):
                continue
            callers = [key for key in reached if hook in reached[key] and f"{class_id}.{key}" in self.typer.callees]
            if callers:
                # The one that does least besides shows the hook most plainly.
                own.append(min(callers, key=lambda key: (key[0] == "_", len(reached[key]))))
                self._add(f"{name}.{own[-1]}", f"{class_id}.{own[-1]}", body)

    def _reached(self, kind: type, start: Body) -> set[str]:
        """Returns the members of an instance that a method uses, directly or through other methods."""
        found: set[str] = set()
        pending = [start]
        while pending:
            fresh = {use.attr for use in pending.pop().own_attributes()} - found
            found |= fresh
            pending += filter(None, (self.sources.body(inspect.getattr_static(kind, key, None)) for key in fresh))
        return found

    def _claims(self, kind: type, body: Body) -> bool:
        """An inherited method is tested under its own class, or under the first public one if that is private."""
        if body in self._taken or (body.owner not in (kind, None) and self.typer.names.of(body.owner)):
            return False
        self._taken.add(body)
        return True

    def _object(self, name: str, value: Any) -> None:
        """Lists the methods of an exported object, unless its class is public and so is tested itself."""
        if self.typer.names.of(type(value)):
            return
        for member_name, member in self.typer.classes.members(type(value)).items():
            body = self._body(member)
            if body and member_name[0] != "_" and not is_property(member) and body not in self._taken:
                self._taken.add(body)
                symbol = f"{name}.{member_name}"
                self._add(symbol, self.typer.function(symbol, getattr(value, member_name), type(value)).id, body)
                if self.typer.classes.mutates(body):
                    self.needs.add_object(self.module, name)

    def _offer_factories(self) -> None:
        for callee in list(self.typer.callees.values()):
            result = callee.result
            if (
                callee.form == "function"
                and not callee.fixture
                and result
                and result.kind == "instance"
                and callee not in result.makers
            ):
                takes_one = any(param.type is result for param in callee.params)
                is_settled = any(maker.fixture for maker in result.makers) and self.typer.outside.reaches(callee.code)
                if (
                    not takes_one
                    and not is_settled
                    and not callee.is_async
                    and result.name not in self.typer.library.types
                ):
                    result.makers.append(callee)
