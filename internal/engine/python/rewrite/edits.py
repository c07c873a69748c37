"""Says how each mutant would be written in the source. Only the nodes' places are used, which a rewrite keeps."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

Edit = dict[str, Any]

# They are those of the engine's package plan.
_CONSTANTS = [("97", "113"), ('"mutated"', '"altered text"')]
_OPERATOR = re.compile(r"#.*|(?P<operator>is\s+not|not\s+in|is|in|[-+*/%<>=!&|^]+)")
_ATOMS = (ast.Name, ast.Attribute, ast.Constant, ast.Call, ast.Subscript)


def replacing(node: Any, text: str) -> Edit:
    return _between(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset, text)


def _between(line: int, column: int, end_line: int, end_column: int, text: str) -> Edit:
    return {"span": {"line": line, "column": column, "endLine": end_line, "endColumn": end_column}, "becomes": text}


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        for child in ast.iter_child_nodes(node):
            yield from _own_nodes(child)


def emptying(body: list[Any]) -> Edit:
    first, last = body[0], body[-1]
    line = min(part.lineno for part in (first, *getattr(first, "decorator_list", [])))
    edit = _between(line, first.col_offset, last.end_lineno, last.end_col_offset, "return")
    if any(isinstance(node, (ast.Yield, ast.YieldFrom)) for statement in body for node in _own_nodes(statement)):
        return {**edit, "becomes": "return; yield"}
    return {**edit, "constants": [[f"return {constant}" for constant in pair] for pair in _CONSTANTS]}


class Edits:
    def __init__(self, lines: list[bytes]) -> None:
        self._lines = lines

    def _text(self, line: int, column: int, end_line: int, end_column: int) -> str:
        lines = self._lines[line - 1 : end_line] or [b""]
        lines[-1] = lines[-1][:end_column]
        lines[0] = lines[0][column:]
        return b"\n".join(lines).decode("utf-8", "replace")

    def operand(self, node: Any) -> str:
        """Returns the text of an expression, as it can stand beside any operator."""
        text = self._text(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)
        return text if isinstance(node, _ATOMS) and "\n" not in text else f"({text})"

    def joining(self, node: Any, operands: list[ast.expr], operator: str) -> Edit:
        """Puts another operator between all the operands of a node."""
        return replacing(node, "(" + f" {operator} ".join(map(self.operand, operands)) + ")")

    def swapping(self, left: Any, right: Any, operator: str) -> Edit:
        """Replaces the operator between two nodes by one of the same precedence."""
        place = left.end_lineno, left.end_col_offset, right.lineno, right.col_offset
        gap = _OPERATOR.sub(lambda found: f" {operator} " if found["operator"] else found[0], self._text(*place))
        return _between(*place, re.sub(" +", " ", gap))
