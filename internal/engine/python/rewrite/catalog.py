"""The tables that a rewrite fills: scopes, probes and mutants, in the engine's wire format."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Any, TypeVar

from .edits import Edits

if TYPE_CHECKING:
    from ..types.sources import Body

Json = dict[str, Any]
_Node = TypeVar("_Node", bound=ast.AST)


class Catalog:
    def __init__(self) -> None:
        self.scopes: list[Json] = []
        self.probes: list[Json] = []
        self.mutants: list[Json] = []
        # The mutants that count as infected as soon as a probe fires.
        self.reached: dict[int, list[int]] = {}
        # Each scope's file and first line, decorators included, and its first probe.
        self.places: list[tuple[str, int, int]] = []
        # The probe that fires ahead of each rewritten statement, by file, line and column, and whether it is its own.
        self.statements: dict[tuple[str, int, int], tuple[int, bool]] = {}
        # The scopes that could not be rewritten, each with the reason.
        self.faults: dict[int, str] = {}
        self._silent_scope = -1

    def probe_before(self, body: Body, node: Any) -> int | None:
        """Returns a probe that has fired whenever a part of a function runs, if the function has probes."""
        while node in body.parents:
            found = self._statement(body, node)
            if found:
                return found[0]
            node = body.parents[node]
        return None

    def own_probe(self, body: Body, statement: ast.stmt) -> int | None:
        """Returns a probe that fires only if a statement begins."""
        probe, is_own = self._statement(body, statement) or (None, False)
        return probe if is_own else None

    def entry_probe(self, body: Body) -> int | None:
        return next((found[0] for node in body.nodes if (found := self._statement(body, node))), None)

    def _statement(self, body: Body, node: Any) -> tuple[int, bool] | None:
        if not isinstance(node, ast.stmt):
            return None
        return self.statements.get((body.path, node.lineno, node.col_offset))

    def silent_probe(self) -> int:
        """Adds a probe that the worker fires itself, and that counts for no figure."""
        if self._silent_scope < 0:
            self._silent_scope = len(self.scopes)
            self.scopes.append({"name": "", "line": 0, "endLine": 0, "foreign": True})
            self.places.append(("", 0, len(self.probes)))
        self.probes.append({"scope": self._silent_scope, "line": 0})
        return len(self.probes) - 1

    def add_mutant(self, scope: int, line: int, change: str, infected_at: int | None, edit: Json) -> int:
        """Returns a new mutant's number. infected_at is a probe, or None if a hook works out the infection."""
        self.mutants.append({"scope": scope, "line": line, "change": change, **edit})
        if infected_at is not None:
            self.reached.setdefault(infected_at, []).append(len(self.mutants))
        return len(self.mutants)

    def files(self) -> list[Json]:
        """Lists the rewritten files in order, each with its first scope and probe."""
        found: dict[str, Json] = {}
        for scope, (path, _, probe) in enumerate(self.places):
            if path and path not in found:
                found[path] = {"path": path, "scope": scope, "probe": probe, "foreign": self.scopes[scope]["foreign"]}
        return list(found.values())

    def statement_at(self, path: str, line: int, whole: bool = False) -> list[int]:
        """Returns the probe of the statement on a line, or with whole the first of its function, if there is one."""
        scope = self.scope_at(path, line)
        before = [i for i, p in enumerate(self.probes) if p["scope"] == scope and p.get("lines") and p["line"] <= line]
        return before[:1] if whole or (before and self.scopes[scope]["foreign"]) else before[-1:]

    def scope_at(self, path: str, line: int) -> int:
        for index, (file, first, _) in enumerate(self.places):
            if file == path and first <= line <= self.scopes[index]["endLine"]:
                return index
        return -1


class Marker:
    """Numbers the probes and mutants of one file, and builds the nodes that fire them."""

    def __init__(self, catalog: Catalog, path: str, module: str, text: str, foreign: bool) -> None:
        self.catalog = catalog
        self.path = path
        self.module = module
        self.foreign = foreign
        self.source = text
        self.lines = text.encode("utf-8", "replace").splitlines()
        self.edits = Edits(self.lines)
        self.scope = -1
        # The probe that last fired on every path to the code in hand.
        self.governor = -1
        # Set inside code whose changes no test should notice, such as a log message.
        self.quiet = False
        # Set inside code that coverage.py leaves out.
        self.excluded = False

    @property
    def mutable(self) -> bool:
        return not (self.foreign or self.quiet or self.excluded)

    def open_scope(self, name: str, node: ast.stmt | ast.expr, first: int, doc: str) -> None:
        self.scope = len(self.catalog.scopes)
        self.catalog.scopes.append(
            {"name": name, "line": node.lineno, "endLine": node.end_lineno, "foreign": self.foreign, "doc": doc}
        )
        self.catalog.places.append((self.path, first, len(self.catalog.probes)))

    def probe(self, line: int, lines: list[int], condition: str = "", holds: bool = True, branch: bool = False) -> int:
        probe: Json = {"scope": self.scope, "line": line, "condition": condition, "holds": holds}
        if not self.excluded:
            probe.update(lines=lines, branch=branch)
        self.catalog.probes.append(probe)
        return len(self.catalog.probes) - 1

    def outcomes(self, line: int, condition: str, branch: bool = False) -> int:
        """Adds a probe for each outcome of a condition, and returns the first, which is for truth."""
        self.probe(line, [], condition, True, branch)
        return self.probe(line, [], condition, False, branch) - 1

    def mutant(self, node: ast.stmt | ast.expr, change: str, edit: Json, on_reach: bool = True) -> int:
        return self.catalog.add_mutant(self.scope, node.lineno, change, self.governor if on_reach else None, edit)

    def text(self, node: Any) -> str:
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        if len(lines) > 1:
            return " ".join(ast.unparse(node).split())
        return lines[0][node.col_offset : node.end_col_offset].decode("utf-8", "replace")

    def brief(self, node: ast.AST) -> str:
        text = self.text(node)
        return text if len(text) <= 40 else text[:37] + "..."


def at(new: _Node, old: Any) -> _Node:
    """Gives a new node the position of an old one, which tracebacks then report."""
    node: Any = new
    node.lineno = old.lineno
    node.col_offset = old.col_offset
    node.end_lineno = old.end_lineno
    node.end_col_offset = old.end_col_offset
    return new


LOAD = ast.Load()


def constant(value: Any, where: ast.AST) -> ast.expr:
    return at(ast.Constant(value), where)


def negation(node: ast.expr) -> ast.expr:
    return at(ast.UnaryOp(ast.Not(), node), node)


def either(options: list[ast.expr], where: ast.AST) -> ast.expr:
    return at(ast.BoolOp(ast.Or(), options), where)


def hook(name: str, where: ast.AST, *args: ast.expr | int | str) -> ast.expr:
    """Returns a call to one of the runtime's hooks, which live among the builtins."""
    nodes = [arg if isinstance(arg, ast.expr) else constant(arg, where) for arg in args]
    return at(ast.Call(at(ast.Name(f"__assay_{name}__", LOAD), where), nodes, []), where)


def hook_statement(name: str, where: ast.AST, *args: int | str) -> ast.stmt:
    return at(ast.Expr(hook(name, where, *args)), where)


def tested(probe: int, node: ast.expr) -> ast.expr:
    """Returns a condition as a bool that fires its probe, or the next one if it fails. It runs no Python hook."""
    fails = either([hook("hit", node, probe + 1), constant(False, node)], node)
    return at(ast.IfExp(node, negation(hook("hit", node, probe)), fails), node)


def is_on(mutant: int, where: ast.AST) -> ast.expr:
    current = at(ast.Name("__assay_mutant__", LOAD), where)
    return at(ast.Compare(current, [ast.Eq()], [constant(mutant, where)]), where)


def switch(mutant: int, changed: ast.expr, original: ast.expr) -> ast.expr:
    return at(ast.IfExp(is_on(mutant, original), changed, original), original)
