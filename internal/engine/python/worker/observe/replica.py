"""Rewrites the files that the worker did, under its numbers, in whatever order the tests import them."""

from __future__ import annotations

import ast
import sys
from types import CodeType, ModuleType

from ...rewrite.catalog import Catalog, Json, Marker
from ...rewrite.defaults import Defaults
from ...rewrite.loader import Loader
from ...rewrite.statements import rewrite
from ...types.sources import Sources
from ..places import Places


class _Numbered(Catalog):
    """Gives each mutant the number of the worker's that makes the same change in the same place."""

    def __init__(self, mutants: list[Json]) -> None:
        super().__init__()
        self._numbers: dict[tuple[int, int, str], list[int]] = {}
        for number, mutant in enumerate(mutants, 1):
            self._numbers.setdefault((mutant["Scope"], mutant["Line"], mutant["Change"]), []).append(number)
        self._unknown = len(mutants) + 1
        # The file of each mutant that has been made again.
        self.homes: dict[int, str] = {}

    def skip_to(self, scope: int, probe: int) -> None:
        """Leaves room for the scopes and probes that the worker added between two files."""
        if len(self.scopes) > scope or len(self.probes) > probe:
            raise ValueError("a file has changed since the worker read it")
        self.places += [("", 0, 0)] * (scope - len(self.scopes))
        self.scopes += [{}] * (scope - len(self.scopes))
        self.probes += [{}] * (probe - len(self.probes))

    def add_mutant(self, scope: int, line: int, change: str, infected_at: int | None, edit: Json) -> int:
        numbers = self._numbers.get((scope, line, change))
        if not numbers:
            return self._unknown
        number = numbers.pop(0)
        self.homes[number] = self.places[scope][0]
        if infected_at is not None:
            self.reached.setdefault(infected_at, []).append(number)
        return number


class Replica(Loader):
    catalog: _Numbered

    def __init__(self, places: Places, files: list[Json], mutants: list[Json]) -> None:
        super().__init__(_Numbered(mutants), places.copy, lambda _: False, [], places.in_copy)
        self.rewrites = False
        self.code: dict[str, CodeType] = {}
        # The names under which each file has been imported, once for each time.
        self._imports: dict[str, list[str]] = {}
        for file in files:
            path, text = file["path"], self.text(file["path"])
            self.catalog.skip_to(file["scope"], file["probe"])
            tree = rewrite(ast.parse(text, path), Marker(self.catalog, path, "", text, file["foreign"]))
            self.code[path] = compile(tree, path, "exec", dont_inherit=True)
            if not file["foreign"]:
                self.own.add(path)

    def compile(self, name: str, path: str) -> CodeType | None:
        self._imports.setdefault(path, []).append(name)
        return self.code.get(path)

    def module(self, path: str) -> ModuleType | None:
        """Returns a file's module, which the tests may know by another name than the worker does."""
        return sys.modules.get(self._imports[path][-1]) if path in self._imports else None

    def defaults(self) -> Defaults:
        """Makes the mutants of default arguments. A file that was imported twice has two of each function, and none."""
        sources = Sources(self)
        modules = [self.module(path) for path in sorted(self.own) if len(self._imports.get(path, ())) == 1]
        return Defaults(self.catalog, [body for one in modules if one for body in sources.everything(vars(one))])

    def in_place(self) -> set[int]:
        """Returns the mutants that the tests' modules hold."""
        return {number for number, path in self.catalog.homes.items() if path in self._imports}
