"""The project's Python files, also those that nothing has imported."""

from __future__ import annotations

import ast
import functools
import os
import re
from collections.abc import Iterator
from importlib.util import resolve_name

from ..rewrite.loader import Loader


class Modules:
    def __init__(self, names: dict[str, str], tests: list[str], loader: Loader) -> None:
        """names has the module name of each file, and tests those of the files that are test code."""
        self._names = names
        self.tests = frozenset(tests)
        self._loader = loader
        self._texts: dict[str, str] = {}

    def _text(self, path: str) -> str:
        if path not in self._texts:
            try:
                self._texts[path] = self._loader.text(path)
            except (OSError, SyntaxError, ValueError):
                self._texts[path] = ""
        return self._texts[path]

    def matching(self, patterns: list[str]) -> list[str]:
        """Returns the modules, other than tests, whose text matches every pattern."""
        sources = [path for path in sorted(self._names) if path not in self.tests]
        for pattern in map(re.compile, patterns):
            sources = [path for path in sources if pattern.search(self._text(path))]
        return [self._names[path] for path in sources]

    def state(self, word: str) -> bool:
        """Reports whether some file has a word. Readers of settings often ignore its case."""
        return word.lower() in self._words

    @functools.cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(word for path in self._names for word in re.findall(r"\w+", self._text(path).lower()))

    @functools.cached_property
    def loaded_by_tests(self) -> frozenset[str]:
        """Returns the files that the project's tests import as they load, directly or not."""
        paths = {name: path for path, name in self._names.items()}
        found, pending = set(self.tests), list(self.tests)
        while pending:
            for name in self._imports(pending.pop()):
                parts = name.split(".")
                packages = (paths.get(".".join(parts[: count + 1])) for count in range(len(parts)))
                fresh = [path for path in packages if path and path not in found]
                found.update(fresh)
                pending += fresh
        return frozenset(found)

    def _imports(self, path: str) -> Iterator[str]:
        name = self._names.get(path, "")
        package = name if os.path.basename(path) == "__init__.py" else name.rpartition(".")[0]
        try:
            statements = ast.parse(self._text(path)).body
        except (SyntaxError, ValueError, RecursionError):
            return
        # An import under a condition or in a function may never run.
        for node in statements:
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level <= (package.count(".") + 1 if package else 0):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in node.names)
