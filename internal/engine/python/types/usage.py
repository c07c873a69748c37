"""What the code does with a value, from which its type can be guessed."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any

from .shapes import SCALAR_KINDS


class Usage:
    def __init__(self) -> None:
        self.votes: Counter[str] = Counter()
        self.attrs: dict[str, Usage] = {}
        self.keys: dict[str, Usage] = {}
        self.optional: set[str] = set()
        self.item: Usage | None = None
        # The usage of its parts, for each number of parts that it is unpacked into.
        self.tuples: dict[int, list[Usage]] = {}
        self.result: Usage | None = None
        # For JSON text, the usage of what it parses to.
        self.parsed: Usage | None = None
        # The first variable that it is put in.
        self.variable = ""
        # The values that get past the code's guard clauses.
        self.passing: list[object] = []
        self.arity = 0
        self.awaited = False
        self.nullable = False
        # The code handles the errors that a value of the wrong type would cause.
        self.forgiven = False
        # False for the result of a call that is only a statement.
        self.needed = False
        # "__enter__" or "__aenter__", for a value that a with statement enters.
        self.entered = ""
        # Values that it is compared with, and values that are known to be passed for it.
        self.compared: list[object] = []
        self.examples: list[object] = []
        # Classes from isinstance checks, and the annotations of the places that it flows into.
        self.classes: list[type] = []
        self.annotations: list[tuple[Any, dict[str, Any]]] = []
        # The errors that are handled around a call to it.
        self.catches: list[type] = []
        self.followed: set[ast.AST] = set()

    def each(self) -> Usage:
        self.item = self.item or Usage()
        return self.item

    def returned(self) -> Usage:
        self.result = self.result or Usage()
        return self.result

    def parts(self, count: int) -> list[Usage]:
        return self.tuples.setdefault(count, [Usage() for _ in range(count)])

    def like(self, value: object, weight: int = 2) -> None:
        if value is None:
            self.nullable = True
        elif type(value) in SCALAR_KINDS:
            self.votes[SCALAR_KINDS[type(value)]] += weight
