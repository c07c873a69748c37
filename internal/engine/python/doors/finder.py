"""Gives the module's targets their doors, and describes those to the engine."""

from __future__ import annotations

import ast
import copy
import dataclasses
import functools
import re
from typing import Any

from ..rewrite.catalog import Json
from ..types.callables import Callee
from ..types.shapes import Param, Type
from ..types.sources import Body, unwrap
from ..types.usage import Usage
from ..worker.fault import failure
from ..worker.fixtures import MARK
from . import inputs
from .contract import Door, SignIn, Store, Table, Unusable
from .site import Site
from .visit import Visit

# A module that has none of these words does not work on a database.
_ABOUT_A_STORE = re.compile(r"(?i)session|\.query\b|\.execute\(|\bconn(ection)?\b")
_COMMITS = frozenset(["commit", "begin"])


class Finder:
    """It also fulfils the typer's Conventions, for the parameters that take a store."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.typer = site.typer
        self.templates = site.templates
        self.visit = Visit(site)
        self._rows: dict[str, Type] = {}
        self._ways: dict[str, str] = {}
        self._store = site.store if _ABOUT_A_STORE.search(site.text) else None
        if self._store:
            self.typer.outside.spares = self._store.holds
        library = next(filter(None, (adapter.conventions(site) for adapter in site.adapters())), None)
        self.typer.conventions = library or (self if self._store else None)

    def of_class(self, kind: type, usage: Usage) -> Type | None:
        return self._handle() if self._store and issubclass(kind, self._store.handles) else None

    def by_name(self, name: str, usage: Usage, declared: bool, owner: type | None) -> Type | None:
        is_handle = self._store and name in self._store.handle_names and self._store.words & set(usage.attrs)
        return self._handle() if is_handle and not declared else None

    def add_makers(self, kind: Any, described: Type, /) -> bool:
        return False

    def adapt(self, kind: type, constructor: Callee) -> None:
        pass

    @functools.cache  # noqa: B019
    def _handle(self) -> Type:
        assert self._store is not None
        handle = Type("instance", "$store")
        handle.makers.append(self.typer.fixtures.maker(self._store.need, handle))
        return handle

    def attach(self, targets: list[tuple[Json, Body]]) -> None:
        site = self.site
        for adapter in site.adapters():
            claimed = [(target, body) for target, body in targets if adapter.claims(site, body)]
            try:
                doors = list(adapter.doors(site)) if claimed else []
            except Exception as error:
                for target, _ in claimed:
                    target["skip"] = str(error) if isinstance(error, Unusable) else failure(error)
                continue
            for target, body in claimed:
                own = [door for door in doors if unwrap(door.function) is body.function]
                if own:
                    target["doors"] = [self._door(target["symbol"], door) for door in _distinct(own)]
                    target["skip"] = ""
        for target, body in targets:
            callee = self.typer.callees.get(target["callable"])
            if callee and "doors" not in target and not target["skip"] and self._is_query(callee, body):
                target["doors"] = [self._query(callee, body)]
        if site.store and any("doors" in target for target, _ in targets):
            self.typer.outside.spares = site.store.holds

    def _is_query(self, callee: Callee, body: Body) -> bool:
        store = self._store
        if store is None or not store.words or callee.form == "constructor" or callee.operator or callee.context:
            return False
        owner = [body.owner] if body.owner else []
        methods = {method.function.__name__: method for kind in owner for method in self.site.sources.methods(kind)}
        called = [methods[use.attr].function for use in body.own_attributes() if use.attr in methods]
        bodies = inputs.reached(self.site, body.function, *called)
        names = {node.attr for inner in bodies for node in inner.nodes if isinstance(node, ast.Attribute)}
        uses_store = any(store.holds(inner.resolve(uses[0])) for inner in bodies for uses in inner.names.values())
        has_handle = any(param.type is self._handle() for param in callee.params)
        makers = callee.receiver.makers if callee.receiver else []
        is_repository = any(param.type is self._handle() for maker in makers for param in maker.params)
        return has_handle or (uses_store or is_repository) and bool(names & store.words)

    def _query(self, plain: Callee, body: Body) -> str:
        store = self._store
        assert store is not None
        callee = copy.copy(plain)
        callee.id, callee.twin = "$door:" + plain.id, plain.id
        tables = self._tables(store)
        by_model = {table.model: self._rows[table.name] for table in store.tables if table.model}
        by_noun = {table.noun.replace(" ", "_"): self._rows[table.name] for table in store.tables if table.model}
        callee.params = [copy.copy(param) for param in plain.params]
        hints = body.function.__annotations__
        for param in callee.params:
            declared = self.typer.hints.evaluate(hints.get(param.name), body.function.__globals__)
            row = by_model.get(declared) if isinstance(declared, type) else None
            param.type = row or (by_noun.get(param.name) if param.name not in hints else None) or param.type
        if plain.receiver and body.owner:
            heirs = (row for model, row in by_model.items() if issubclass(model, body.owner))
            callee.receiver = next(heirs, plain.receiver)
        attributes = {getattr(n, "attr", "") for inner in inputs.reached(self.site, body.function) for n in inner.nodes}
        callee.settle = store.settle if attributes & _COMMITS else ""
        callee.door = {"kind": "query", "tables": tables}
        return self._register(callee, [store.need])

    def _door(self, symbol: str, door: Door) -> str:
        store = self.site.store
        name = symbol.rpartition(".")[2]
        id_ = f"$door:{symbol}:{door.method}:{door.address}"
        callee = Callee(id_, name, "function", functools.partial(self.visit.knock, door))
        callee.code, callee.passes, callee.params = door.function, door.passes, door.params
        callee.settle = store.settle if store else ""
        tables = self._tables(store) if store else []
        ways = [
            self._way(way) for way in door.sign_ins if "{0}" not in way.statement + way.headers or store and store.users
        ]
        callee.door = {
            "kind": door.kind,
            "method": door.method,
            "address": door.address,
            "tables": tables,
            "signIns": ways,
        }
        parts = {part.name: part.template for part in door.parts}
        callee.knock = {
            "call": door.call,
            "client": door.client,
            "parts": parts,
            "keywords": door.keywords,
            "flags": door.flags,
        }
        needs = self.templates.needs(door.client, *door.call, *parts.values())
        return self._register(callee, [*needs, *([store.need] if store else [])])

    def _way(self, way: SignIn) -> str:
        id_ = "$signin:" + way.statement + way.headers + way.client
        if id_ not in self.typer.callees:
            callee = Callee(id_, "sign_in", "function", functools.partial(self.visit.sign_in, way))
            if "{0}" in id_ and self.site.store and (users := self.site.store.users):
                callee.params, callee.positional = [Param("user", self._rows[users.name])], 1
            callee.sign_in = dataclasses.asdict(way)
            self._register(callee, self.templates.needs(way.statement, way.headers, way.client))
        return id_

    def _tables(self, store: Store) -> list[str]:
        for table in store.tables:
            if table.name not in self._rows:
                self._rows[table.name] = Type("instance", "$row:" + table.name)
                self._table(table, store)
        return ["$table:" + table.name for table in store.tables]

    def _table(self, table: Table, store: Store) -> None:
        callee = Callee("$table:" + table.name, table.noun, "function", functools.partial(self.visit.insert, table))
        callee.params, callee.result = [column.param for column in table.columns], self._rows[table.name]
        columns = [
            {**vars(column), "param": None, "password": bool(column.assign), "issued": bool(column.issue)}
            for column in table.columns
        ]
        callee.table = {"name": table.name, "noun": table.noun, "columns": columns}
        callee.row = {
            **{key: getattr(table, key) for key in "insert every only find found save commit read refresh".split()},
            "annotation": self.site.ref(table.model) if table.model else "",
            "assign": {column.param.name: column.assign for column in table.columns if column.assign},
            "issue": {column.param.name: column.issue for column in table.columns if column.issue},
            "check": {column.param.name: column.check for column in table.columns if column.check},
        }
        self._register(callee, [store.need])

    def _register(self, callee: Callee, needs: list[str]) -> str:
        self.typer.callees[callee.id] = callee
        callee.needs = list(dict.fromkeys(needs))
        self.site.fixtures.asked_by[callee.id] = callee.needs
        return callee.id

    def needed(self) -> list[str]:
        """Returns the fixtures that plans may need."""
        asked = [name for names in self.site.fixtures.asked_by.values() for name in names if not name.startswith(MARK)]
        return list(dict.fromkeys([*self.site.used, *asked]))


def _distinct(doors: list[Door]) -> list[Door]:
    """Keeps one address for each method, as a function that has several does the same at each."""
    by_method: dict[str, Door] = {}
    for door in sorted(doors, key=lambda door: (door.method != "GET", -door.address.count("{"), len(door.address))):
        by_method.setdefault(door.method, door)
    return list(by_method.values())
