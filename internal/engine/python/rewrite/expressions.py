"""Rewrites expressions: condition probes, traced comparisons and switchable mutants."""

from __future__ import annotations

import ast
import builtins
import math
import re
from typing import Any

from . import runtime
from .catalog import LOAD, Marker, at, constant, either, hook, negation, switch, tested
from .edits import replacing
from .operators import OPERATORS, REPLACEMENTS, SYMBOLS, Binary

_PAIRS = [("lower", "upper"), ("lstrip", "rstrip"), ("ljust", "rjust"), ("find", "rfind"), ("partition", "rpartition")]
_OPPOSITE_METHODS = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}, "strip": "lstrip"}
_OPPOSITE_FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any"}
_STRICT = frozenset([*dir(builtins), *dir(str), *dir(re), *dir(math)])
_LOG_METHODS = frozenset(["debug", "info", "warning", "warn", "error", "exception", "critical", "log"])
# The builtins whose results show the order in which a set gives its items.
_KEEP_ORDER = frozenset("list tuple iter enumerate zip map filter".split())


def is_logging(node: ast.AST) -> bool:
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _LOG_METHODS):
        return False
    owner = node.func.value.func if isinstance(node.func.value, ast.Call) else node.func.value
    name = getattr(owner, "id", None) or getattr(owner, "attr", "")
    return "log" in name.lower() or name == "warnings"


def mutated(value: object) -> object:
    """Returns what a constant's mutant makes of it, or None if it has none."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, (int, float)):
        return value + 1 if value + 1 != value else None
    return f"XX{value}XX" if isinstance(value, str) else None


def _with_operand(apply: Binary, value: object, left: bool) -> Binary:
    return (lambda _, b: apply(value, b)) if left else (lambda a, _: apply(a, value))


def new_site(symbol: str = "in", variants: dict[int, Binary] | None = None) -> int:
    runtime.sites.append(runtime.Site(symbol, variants or {}))
    return len(runtime.sites) - 1


class Expressions(ast.NodeTransformer):
    def __init__(self, marker: Marker, globals_: set[str]) -> None:
        self.mark = marker
        self.globals = globals_

    def decision(self, node: ast.expr, branch: bool = False) -> tuple[ast.expr, int]:
        """Rewrites an expression of which only the truth is used. It also returns the probe for truth."""
        probe = self.mark.outcomes(node.lineno, self.mark.text(node), branch)
        return tested(probe, self._truth(node)), probe

    def _truth(self, node: ast.expr) -> ast.expr:
        return self._junction(node, as_truth=True) if isinstance(node, ast.BoolOp) else self.visit(node)

    def under(self, probe: int, node: ast.expr) -> ast.expr:
        outer, self.mark.governor = self.mark.governor, probe
        rewritten: ast.expr = self.visit(node)
        self.mark.governor = outer
        return rewritten

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        return self._junction(node, as_truth=False)

    def _junction(self, node: ast.BoolOp, as_truth: bool) -> ast.expr:
        mark, is_or = self.mark, isinstance(node.op, ast.Or)
        word, other = ("or", "and") if is_or else ("and", "or")
        swap = 0
        if mark.mutable:
            swap = mark.mutant(node, f"{word} becomes {other}", mark.edits.joining(node, node.values, other))
        if as_truth and not swap:
            node.values = [self.decision(value)[0] for value in node.values]
            return node
        outer = mark.governor
        boxes = []
        for value in node.values[:-1]:
            probe = mark.outcomes(value.lineno, mark.text(value))
            # Where only truth is wanted the box holds a bool, as the caller takes its truth again.
            operand = negation(negation(self._truth(value))) if as_truth else self.visit(value)
            boxes.append(hook("short", value, probe, is_or, swap, operand))
            mark.governor = probe + is_or
        last = self.decision(node.values[-1])[0] if as_truth else self.visit(node.values[-1])
        mark.governor = outer
        boxes.append(at(ast.Tuple([last], LOAD), node))
        return at(ast.Subscript(either(boxes, node), constant(0, node), LOAD), node)

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        node.test, probe = self.decision(node.test)
        node.body = self.under(probe, node.body)
        node.orelse = self.under(probe + 1, node.orelse)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        negates = isinstance(node.op, ast.Not)
        is_literal = isinstance(node.operand, ast.Constant)
        operand = self.mark.edits.operand(node.operand)
        node.operand = self._truth(node.operand) if negates else self.visit(node.operand)
        if not self.mark.mutable or is_literal or isinstance(node.op, ast.UAdd):
            return node
        if negates:
            mutant = self.mark.mutant(node, "not is dropped", replacing(node, f"not not {operand}"))
            return switch(mutant, negation(node), node)
        return switch(self.mark.mutant(node, "the sign is dropped", replacing(node, operand)), node.operand, node)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        changed = mutated(node.value)
        if changed is None or not self.mark.mutable:
            return node
        return switch(self._constant_mutant(node, changed, True), constant(changed, node), node)

    def _constant_mutant(self, node: ast.Constant, changed: object, on_reach: bool) -> int:
        change = f"{node.value!r:.40} is altered" if isinstance(changed, str) else f"{node.value!r} becomes {changed}"
        return self.mark.mutant(node, change, replacing(node, repr(changed)), on_reach)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value)
        return node

    def visit_TemplateStr(self, node: ast.expr) -> ast.expr:
        return node

    def _site(self, node: ast.expr, op: ast.AST, left: ast.expr, right: ast.expr) -> int:
        """Registers an operator. Its constant operands mutate with it, which makes their infection exact."""
        symbol = SYMBOLS[type(op)]
        variants: dict[int, Binary] = {}
        if self.mark.mutable:
            is_size = isinstance(left, ast.Call) and getattr(left.func, "id", "") == "len"
            for other in REPLACEMENTS[symbol]:
                if not (is_size and symbol + other in (">!=", "<===") and getattr(right, "value", None) == 0):
                    edits, is_link = self.mark.edits, isinstance(node, ast.Compare)
                    edit = edits.swapping(left, right, other) if is_link else edits.joining(node, [left, right], other)
                    variants[self.mark.mutant(node, f"{symbol} becomes {other}", edit, False)] = OPERATORS[other]
            for operand in (left, right):
                if isinstance(operand, ast.Constant) and (changed := mutated(operand.value)) is not None:
                    variant = _with_operand(OPERATORS[symbol], changed, operand is left)
                    variants[self._constant_mutant(operand, changed, False)] = variant
        return new_site(symbol, variants)

    def _operand(self, node: ast.expr) -> ast.expr:
        return node if isinstance(node, ast.Constant) else self.visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        operands = [node.left, *node.comparators]
        if isinstance(node.ops[0], (ast.Is, ast.IsNot)) and [type(other) for other in operands[1:]] == [ast.Constant]:
            return self._identity(node)
        sites = [self._site(node, op, operands[i], operands[i + 1]) for i, op in enumerate(node.ops)]
        values = [self._operand(operand) for operand in operands]
        if len(sites) == 1:
            traced = hook("compare", node, sites[0], *values)
            if self.mark.mutable or not all(isinstance(v, (ast.Name, ast.Attribute, ast.Constant)) for v in values):
                return traced
            # With no mutant here, the hook is only needed while tracing.
            plain = at(ast.Compare(values[0], node.ops, values[1:]), node)
            return at(ast.IfExp(at(ast.Name("__assay_trace__", LOAD), node), traced, plain), node)
        links = [hook("link", node, site, value) for site, value in zip([*sites, -1], values)]
        return at(ast.Compare(links[0], [ast.Lt() for _ in sites], links[1:]), node)

    def _identity(self, node: ast.Compare) -> ast.expr:
        """Rewrites a check such as "x is None", which is too common and too plain to trace."""
        node.left = self.visit(node.left)
        if not self.mark.mutable:
            return node
        symbol = SYMBOLS[type(node.ops[0])]
        other = REPLACEMENTS[symbol][0]
        edit = self.mark.edits.swapping(node.left, node.comparators[0], other)
        return switch(self.mark.mutant(node, f"{symbol} becomes {other}", edit), negation(node), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not self.mark.mutable or type(node.op) not in SYMBOLS:
            return self.generic_visit(node)
        site = self._site(node, node.op, node.left, node.right)
        return hook("arithmetic", node, site, self._operand(node.left), self._operand(node.right))

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        key = node.slice
        is_lookup = not isinstance(key, (ast.Slice, ast.Tuple)) and not isinstance(getattr(key, "value", ""), int)
        self.generic_visit(node)
        if is_lookup and isinstance(node.ctx, ast.Load):
            node.value = hook("look", node, new_site(), node.value)
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        probe = self.mark.probe(node.lineno, [])
        node.body = either([hook("hit", node, probe), self.under(probe, node.body)], node.body)
        return node

    def _comprehension(self, node: Any) -> Any:
        outer = self.mark.governor
        for clause in node.generators:
            clause.iter = hook("order", clause.iter, self.visit(clause.iter))
            self.mark.governor = self.mark.probe(clause.iter.lineno, [])
            entered = either([hook("hit", node, self.mark.governor), hook("tick", node)], node)
            for i, condition in enumerate(clause.ifs):
                clause.ifs[i], self.mark.governor = self.decision(condition)
            clause.ifs.insert(0, entered)
        for field in ("elt", "key", "value"):
            if hasattr(node, field):
                setattr(node, field, self.visit(getattr(node, field)))
        self.mark.governor = outer
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _comprehension

    def visit_Call(self, node: ast.Call) -> ast.expr:
        mark, name = self.mark, getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        if name == "cast" and len(node.args) == 2:
            node.args[1] = self.visit(node.args[1])
            return node
        was_quiet = mark.quiet
        mark.quiet = was_quiet or is_logging(node)
        # A builtin refuses None, so such a mutant would teach nothing.
        passed = [mark.brief(arg) if isinstance(arg, (ast.Name, ast.Attribute)) else "" for arg in node.args]
        self.generic_visit(node)
        if mark.mutable:
            self._drop_keywords(node)
            for i, text in enumerate(passed if name not in _STRICT else ()):
                node.args[i] = self.or_none(node.args[i], f"the argument {text}") if text else node.args[i]
        if name == "join" or (name in _KEEP_ORDER and isinstance(node.func, ast.Name) and name not in self.globals):
            node.args = [arg if isinstance(arg, ast.Starred) else hook("order", arg, arg) for arg in node.args]
        if isinstance(node.func, ast.Attribute):
            node.func = self._method(node.func)
        elif name == "isinstance":
            node.func = hook("spy", node, new_site(), node.func)
        elif name in _OPPOSITE_FUNCTIONS and mark.mutable:
            other = _OPPOSITE_FUNCTIONS[name]
            mutant = mark.mutant(node, f"{name} becomes {other}", replacing(node.func, other))
            node.func = switch(mutant, at(ast.Name(other, LOAD), node), node.func)
        mark.quiet = was_quiet
        return node

    def or_none(self, node: ast.expr, what: str) -> ast.expr:
        if not self.mark.mutable:
            return node
        mutant = self.mark.mutant(node, f"{what} becomes None", replacing(node, "None"))
        return switch(mutant, constant(None, node), node)

    def _drop_keywords(self, node: ast.Call) -> None:
        for keyword in node.keywords:
            if keyword.arg is not None and not keyword.arg.startswith("__"):
                change = f"the argument {keyword.arg} is dropped"
                mutant = self.mark.mutant(keyword.value, change, replacing(keyword, "**{}"))
                given = at(ast.Dict([constant(keyword.arg, node)], [keyword.value]), node)
                keyword.arg, keyword.value = None, switch(mutant, at(ast.Dict([], []), node), given)

    def _method(self, func: ast.Attribute) -> ast.expr:
        if func.attr in ("now", "utcnow", "today"):
            name = getattr(func.value, "id", "")
            func.value = hook("clock", func, f"{self.mark.module}.{name}" if name in self.globals else "", func.value)
            return func
        result: ast.expr = func
        if func.attr in _OPPOSITE_METHODS and self.mark.mutable:
            other = _OPPOSITE_METHODS[func.attr]
            edit = replacing(func, f"{self.mark.edits.operand(func.value)}.{other}")
            mutant = self.mark.mutant(func, f"{func.attr} becomes {other}", edit)
            result = switch(mutant, at(ast.Attribute(func.value, other, LOAD), func), func)
        return hook("spy", func, new_site(), result) if func.attr in runtime.SPIED else result
