"""Rewrites the functions of a module, statement by statement. Code that runs on import is only counted."""

from __future__ import annotations

import ast
import re
from typing import Any, Union

from ..worker.fault import failure
from .catalog import Marker, at, constant, either, hook, hook_statement, is_on
from .edits import Edit, emptying, replacing
from .expressions import Expressions, is_logging, new_site
from .operators import NODES, REPLACEMENTS, SYMBOLS

FunctionNode = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# The engine knows this mutant by its words.
EMPTIED = "the body is emptied"
_NO_COVER = re.compile(rb"#\s*pragma[:\s]?\s*no\s*cover", re.IGNORECASE)


def top_level(body: list[ast.stmt]) -> list[ast.stmt]:
    """Returns the statements of a module or class, with those under if, try and with."""
    found = []
    for node in body:
        found.append(node)
        if not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            for field in ("body", "orelse", "finalbody", "handlers"):
                found += top_level(getattr(node, field, []))
    return found


def first_line(node: FunctionNode | ast.ClassDef) -> int:
    return min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])


def _is_inert(node: ast.stmt) -> bool:
    """Reports whether a statement compiles to nothing, so that coverage.py does not count it."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, (ast.Global, ast.Nonlocal)) or (isinstance(node, ast.AnnAssign) and node.value is None)


def rewrite(tree: ast.Module, marker: Marker) -> ast.Module:
    imports = [node for node in top_level(tree.body) if isinstance(node, ast.ImportFrom)]
    imported = {alias.asname or alias.name for node in imports for alias in node.names}
    _Statements(marker, Expressions(marker, imported)).declarations(tree.body, "")
    if not marker.foreign:
        _count_loading(tree, marker.path)
    return tree


def _count_loading(node: Any, path: str) -> None:
    """Records the statements that run on import. A __future__ import must come first, so it is noted late."""
    for field in ("body", "orelse", "finalbody"):
        block: list[ast.stmt] = []
        futures: list[int] = []
        for statement in getattr(node, field, []):
            if not _is_inert(statement) or isinstance(statement, ast.AnnAssign):
                futures += [statement.lineno, *(d.lineno for d in getattr(statement, "decorator_list", []))]
                if getattr(statement, "module", "") != "__future__":
                    block.append(hook_statement("load", statement, path, *futures))
                    futures = []
            if isinstance(statement, (ast.For, ast.While)):
                statement.body.insert(0, hook_statement("tick", statement))
            if not isinstance(statement, FUNCTIONS):
                for part in (statement, *getattr(statement, "handlers", [])):
                    _count_loading(part, path)
            block.append(statement)
        if block:
            setattr(node, field, block)


class _Statements:
    def __init__(self, marker: Marker, expressions: Expressions) -> None:
        self.mark = marker
        self.expr = expressions
        self.assigned: set[str] = set()

    def declarations(self, body: list[ast.stmt], prefix: str) -> None:
        for node in top_level(body):
            if isinstance(node, ast.ClassDef):
                self.declarations(node.body, f"{prefix}{node.name}.")
            elif isinstance(node, FUNCTIONS):
                self.mark.open_scope(prefix + node.name, node, first_line(node), ast.get_docstring(node) or "")
                self.mark.excluded = self._is_excluded(node)
                self._function_or_original(node)
                self.mark.excluded = False
            elif isinstance(node, (ast.Assign, ast.AnnAssign)) and isinstance(node.value, ast.Lambda):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                self.mark.open_scope(prefix + self.mark.text(target), node, node.lineno, "")
                first = len(self.mark.catalog.probes)
                self.expr.visit(node.value)
                self.mark.catalog.probes[first]["lines"] = [node.lineno]

    def _function_or_original(self, node: FunctionNode) -> None:
        """Leaves a function as it was written if rewriting it fails, so that the rest of its module can be tested."""
        mark = self.mark
        statements = len(mark.catalog.statements)
        try:
            self._function(node, is_outermost=True)
        except Exception as error:
            mark.catalog.faults[mark.scope] = failure(error)
            mark.quiet = False
            for place in list(mark.catalog.statements)[statements:]:
                del mark.catalog.statements[place]
            written = (other for other in ast.walk(ast.parse(mark.source)) if isinstance(other, FUNCTIONS))
            node.body = next(other.body for other in written if other.lineno == node.lineno)

    def _is_excluded(self, node: Any) -> bool:
        body = getattr(node, "body", None)
        last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno
        return any(_NO_COVER.search(line) for line in self.mark.lines[node.lineno - 1 : last])

    def _function(self, node: FunctionNode, is_outermost: bool = False) -> None:
        outer = self.assigned, self.mark.governor
        self.assigned = {arg.arg for arg in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)}
        start = 0 if ast.get_docstring(node, clean=False) is None else 1
        # A call counts as a loop step, which ends runaway recursion that is wide and not deep.
        first_probe = len(self.mark.catalog.probes)
        edit = emptying(node.body[start:]) if is_outermost and node.body[start:] else {}
        body = self._block(node.body[start:])
        if is_outermost and self.mark.mutable and len(self.mark.catalog.probes) > first_probe:
            # The first statement's probe tells that it was reached.
            self.mark.governor = first_probe
            is_emptied = is_on(self.mark.mutant(node, EMPTIED, edit), node)
            body.insert(0, at(ast.If(is_emptied, [at(ast.Return(), node)], []), node))
        node.body[start:] = [hook_statement("tick", node), *body]
        self.assigned, self.mark.governor = outer

    def _block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        mark = self.mark
        result: list[Any] = []
        probe = -1
        for node in body:
            if _is_inert(node):
                result.append(node)
                continue
            was_excluded = mark.excluded
            mark.excluded = was_excluded or self._is_excluded(node)
            lines = [decorator.lineno for decorator in getattr(node, "decorator_list", [])]
            # Another file's lines count for no figure, so one probe a block is enough to guide the search.
            is_own = not mark.foreign or probe < 0
            if is_own:
                probe = mark.governor = mark.probe(node.lineno, [*lines, node.lineno])
                result.append(hook_statement("hit", node, probe))
            mark.catalog.statements[mark.path, node.lineno, node.col_offset] = probe, is_own
            result.append(getattr(self, "_on_" + type(node).__name__, self._plain)(node))
            mark.excluded = was_excluded
        return result

    def _plain(self, node: ast.stmt) -> ast.AST:
        return self.expr.generic_visit(node)

    def _switch(self, change: str, changed: ast.stmt, node: ast.stmt, edit: Edit | None = None) -> ast.stmt:
        """With no edit, changed is a statement of one word."""
        if not self.mark.mutable:
            return node
        mutant = self.mark.mutant(node, change, edit or replacing(node, type(changed).__name__.lower()))
        return at(ast.If(is_on(mutant, node), [at(changed, node)], [node]), node)

    def _on_FunctionDef(self, node: FunctionNode) -> ast.stmt:
        self._function(node)
        return node

    _on_AsyncFunctionDef = _on_FunctionDef

    def _on_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        for member in node.body:
            if isinstance(member, FUNCTIONS):
                self._function(member)
        return node

    def _on_TypeAlias(self, node: ast.stmt) -> ast.stmt:
        return node

    def _on_Expr(self, node: ast.Expr) -> ast.stmt:
        call = node.value.value if isinstance(node.value, ast.Await) else node.value
        change = isinstance(call, ast.Call) and not is_logging(call) and f"{self.mark.brief(call)} is dropped"
        self._plain(node)
        return self._switch(change, ast.Pass(), node) if change else node

    def _on_Assign(self, node: ast.Assign) -> ast.stmt:
        target = node.targets[0]
        # Dropping a name's first assignment only gives an unbound name, which any test notices.
        droppable = isinstance(target, (ast.Attribute, ast.Subscript)) or getattr(target, "id", "") in self.assigned
        change = f"the assignment to {self.mark.brief(target)} is dropped"
        self.assigned.add(getattr(target, "id", "."))
        is_computed = not isinstance(node.value, ast.Constant) and isinstance(target, ast.Name)
        self._plain(node)
        if droppable:
            return self._switch(change, ast.Pass(), node)
        node.value = self.expr.or_none(node.value, self.mark.brief(target)) if is_computed else node.value
        return node

    def _on_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        node.value = node.value and self.expr.visit(node.value)
        return node

    def _on_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self._plain(node)
        symbol = SYMBOLS.get(type(node.op))
        if symbol is None:
            return node
        other = REPLACEMENTS[symbol][0]
        changed = ast.AugAssign(node.target, NODES[other](), node.value)
        plain, swapped = (self.mark.edits.swapping(node.target, node.value, sign) for sign in ("=", other + "="))
        assigns = self._switch(f"{symbol}= becomes =", ast.Assign([node.target], node.value), node, plain)
        return self._switch(f"{symbol}= becomes {other}=", changed, assigns, swapped)

    def _on_Break(self, node: ast.Break) -> ast.stmt:
        return self._switch("break becomes continue", ast.Continue(), node)

    def _on_Continue(self, node: ast.Continue) -> ast.stmt:
        return self._switch("continue becomes break", ast.Break(), node)

    def _on_Assert(self, node: ast.Assert) -> ast.stmt:
        was_quiet, self.mark.quiet = self.mark.quiet, True
        node.test = self.expr.visit(node.test)
        self.mark.quiet = was_quiet
        return node

    def _on_If(self, node: ast.If) -> ast.stmt:
        if getattr(node.test, "id", getattr(node.test, "attr", "")) == "TYPE_CHECKING":
            return node
        node.test = self.expr.decision(node.test, branch=True)[0]
        before = set(self.assigned)
        node.body = self._block(node.body)
        self.assigned, taken = before, self.assigned
        node.orelse = self._block(node.orelse)
        self.assigned &= taken
        return node

    def _on_While(self, node: ast.While) -> ast.stmt:
        if not isinstance(node.test, ast.Constant):
            node.test = self.expr.decision(node.test, branch=True)[0]
        node.body = [hook_statement("tick", node), *self._block(node.body)]
        node.orelse = self._block(node.orelse)
        return node

    def _on_For(self, node: ast.For | ast.AsyncFor) -> ast.stmt:
        node.iter = hook("order", node.iter, self.expr.visit(node.iter))
        entered = self.mark.probe(node.lineno, [], branch=True)
        exhausted = self.mark.probe(node.lineno, [], branch=True)
        node.body = [hook_statement("tick", node), hook_statement("hit", node, entered), *self._block(node.body)]
        node.orelse = [hook_statement("hit", node, exhausted), *self._block(node.orelse)]
        return node

    _on_AsyncFor = _on_For

    def _on_With(self, node: ast.With | ast.AsyncWith) -> ast.stmt:
        for item in node.items:
            item.context_expr = self.expr.visit(item.context_expr)
        node.body = self._block(node.body)
        return node

    _on_AsyncWith = _on_With

    def _on_Try(self, node: ast.Try) -> ast.stmt:
        mark = self.mark
        node.body = self._block(node.body)
        for handler in node.handlers:
            was_excluded = mark.excluded
            mark.excluded = was_excluded or self._is_excluded(handler)
            tried = mark.probe(handler.lineno, [handler.lineno])
            handler.body = self._block(handler.body)
            if handler.type is None:
                handler.body.insert(0, hook_statement("hit", handler, tried))
            else:
                handler.type = either([hook("hit", handler, tried), handler.type], handler.type)
            mark.excluded = was_excluded
        node.orelse = self._block(node.orelse)
        node.finalbody = self._block(node.finalbody)
        return node

    _on_TryStar = _on_Try

    def _on_Match(self, node: Any) -> Any:
        mark, subject = self.mark, self.mark.text(node.subject)
        literals = [part.value for case in node.cases for part in ast.walk(case.pattern) if type(part) is ast.Constant]
        options = constant(tuple(literals), node)
        node.subject = hook("subject", node, new_site(), options, self.expr.visit(node.subject))
        cases = []
        for case in node.cases:
            pattern, condition = case.pattern, f"{subject} == {mark.text(case.pattern)}"
            always = case.guard is None and type(pattern).__name__ == "MatchAs" and pattern.pattern is None
            mark.governor = mark.probe(pattern.lineno, [pattern.lineno])
            cases.append(self._passing_case(case, mark.governor))
            case.guard = case.guard and self.expr.decision(case.guard)[0]
            case.body = self._block(case.body)
            cases.append(case)
            if not always:
                matched = mark.outcomes(pattern.lineno, condition, branch=True)
                case.body.insert(0, hook_statement("hit", pattern, matched))
                cases.append(self._passing_case(case, matched + 1))
        node.cases = cases
        return node

    def _passing_case(self, like: Any, probe: int) -> Any:
        """Returns a case that fires a probe from its guard, and never matches."""
        wildcard = at(vars(ast)["MatchAs"](None, None), like.pattern)
        return type(like)(wildcard, hook("hit", like.pattern, probe), [at(ast.Pass(), like.pattern)])
