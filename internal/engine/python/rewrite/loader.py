"""The import hook, which gives the project's modules their rewritten source."""

from __future__ import annotations

import ast
import functools
import os
import re
import stat
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, resolve_name
from types import CodeType, ModuleType
from typing import Callable

from .catalog import Catalog, Marker
from .statements import rewrite

# Rewriting costs about a millisecond a kilobyte at each start, so other files get only this much of it.
_FOREIGN_BYTES = 80_000
# Taken now, as the guard will stand in front of it.
_lstat = os.lstat
_READS_CLOCK = re.compile(r"\.(?:now|utcnow|today)\(")


class Loader:
    def __init__(
        self,
        catalog: Catalog,
        root: str,
        is_secret: Callable[[str], bool],
        caches: list[str],
        in_root: Callable[[str], str],
    ) -> None:
        """in_root returns the name under root of a file that an import found by another."""
        self.catalog = catalog
        self.root = root + os.sep
        self._in_root = in_root
        self.is_secret = is_secret
        # The ignored folders whose code has no decoys.
        self._caches = tuple(in_root(folder) + os.sep for folder in caches)
        # The files that get mutants, and the modules that get them because a package exports their functions.
        self.own: set[str] = set()
        self.exported: set[str] = set()
        # The modules that the file under test imports, which get probes alone.
        self.wanted: set[str] = set()
        self.rewritten: dict[str, str] = {}
        # The project's modules, in the order in which their imports began.
        self.found: list[str] = []
        # Cleared once the tables have been reported, as they must not grow after that.
        self.rewrites = True
        self._allowance = _FOREIGN_BYTES
        self._code: dict[str, CodeType] = {}

    def in_project(self, path: str) -> bool:
        return path in self.own or (path.startswith(self.root) and "site-packages" not in path[len(self.root) :])

    def holds(self, module: object) -> bool:
        return self.in_project(getattr(module, "__file__", None) or "")

    def text(self, path: str) -> str:
        with open(path, "rb") as file:
            return decode_source(file.read())

    def focus(self, path: str, module: str) -> None:
        """Names the file under test. It raises SyntaxError if that does not parse."""
        self.own.add(path)
        is_package = os.path.basename(path) == "__init__.py"
        package = module if is_package else module.rpartition(".")[0]
        for node in ast.walk(ast.parse(self.text(path), path)):
            if isinstance(node, ast.Import):
                self.wanted.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                base = resolve_name("." * node.level + (node.module or ""), package)
                self.wanted.update([base, *(f"{base}.{alias.name}" for alias in node.names)])
                if is_package and base.startswith(module + "."):
                    self.exported.add(base)

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in sys.builtin_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None and self._caches:
            # The copy of the project has no caches.
            for folder in path or sys.path:
                self._refuse_cached(name, os.path.join(folder, name.rpartition(".")[2], ""))
        if spec is None or spec.origin is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        origin = self._in_root(_real_path(spec.origin))
        if not self.in_project(origin):
            return None
        self._refuse_cached(name, origin)
        spec.origin = self._in_root(spec.origin)
        spec.loader = _SourceLoader(name, origin, self)
        return spec

    def _refuse_cached(self, name: str, path: str) -> None:
        if path.startswith(self._caches) and path not in self.own:
            raise ImportError(f"git ignores {name}, which lies in a cache, so no test may depend on it")

    def compile(self, name: str, path: str) -> CodeType | None:
        """Returns a module's code, or None if its ordinary, cached code will do."""
        self.found.append(name)
        if path in self._code:
            # A file that is imported under two names has one set of probes.
            return self._code[path]
        text = self.text(path)
        own = path in self.own or name in self.exported
        guides = name in self.wanted and len(text) <= self._allowance
        if self.rewrites and (own or guides or _READS_CLOCK.search(text)):
            self._allowance -= 0 if own else len(text)
            self.rewritten[path] = name
            tree = rewrite(ast.parse(text, path), Marker(self.catalog, path, name, text, foreign=not own))
            self._code[path] = compile(tree, path, "exec", dont_inherit=True)
        return self._code.get(path)


_real_folder = functools.cache(os.path.realpath)


def _real_path(path: str) -> str:
    """Asks about each folder only once, as every import comes by here."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.realpath(path) if stat.S_ISLNK(_lstat(path).st_mode) else os.path.join(_real_folder(folder), name)


class _SourceLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, owner: Loader) -> None:
        super().__init__(name, path)
        self.owner = owner

    def get_code(self, fullname: str) -> CodeType | None:
        code = self.owner.compile(fullname, self.path)
        if code or not self.owner.rewrites or _real_path(self.path) != self.path:
            return code or super().get_code(fullname)
        # The workers that start later then need not compile it.
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, False
        try:
            return super().get_code(fullname)
        finally:
            sys.dont_write_bytecode = before
