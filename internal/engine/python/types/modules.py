"""The project's Python files, also those that nothing has imported."""

from __future__ import annotations

import functools
import re

from ..rewrite.loader import Loader


class Modules:
    def __init__(self, names: dict[str, str], tests: list[str], loaded_by_tests: list[str], loader: Loader) -> None:
        """names has the module name of each file, and tests those of the files that are test code."""
        self._names = names
        self.tests = frozenset(tests)
        self.loaded_by_tests = frozenset(loaded_by_tests)
        self._loader = loader
        self._texts: dict[str, str] = {}

    def _text(self, path: str) -> str:
        if path not in self._texts:
            try:
                self._texts[path] = self._loader.text(path)
            except (OSError, SyntaxError, ValueError):
                self._texts[path] = ""
        return self._texts[path]

    def matching(self, patterns: list[str], tests: bool = False) -> list[str]:
        """Returns the modules whose text matches every pattern: those of the tests, or else the others."""
        sources = [path for path in sorted(self._names) if (path in self.tests) == tests]
        for pattern in map(re.compile, patterns):
            sources = [path for path in sources if pattern.search(self._text(path))]
        return [self._names[path] for path in sources]

    def state(self, word: str) -> bool:
        """Reports whether some file has a word. Readers of settings often ignore its case."""
        return word.lower() in self._words

    @functools.cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(word for path in self._names for word in re.findall(r"\w+", self._text(path).lower()))
