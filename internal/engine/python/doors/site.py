"""The project, as an adapter sees it."""

from __future__ import annotations

import contextlib
import functools
import re
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any, Callable

from ..types.modules import Modules
from ..types.origins import Origins
from ..types.sources import is_lazy
from ..types.typer import Typer
from ..worker.allowances import Phase
from ..worker.rehearsal import Rehearsal
from .contract import Adapter, Store, Unusable
from .templates import Templates


class Site:
    def __init__(
        self, adapters: Callable[[], list[Adapter]], typer: Typer, rehearsal: Rehearsal, modules: Modules
    ) -> None:
        self.adapters = adapters
        self.typer = typer
        self.sources = typer.sources
        self.module = typer.names.module
        self.text = self.sources.loader.text(str(self.module.__file__))
        self.modules = modules
        self.rehearsal = rehearsal
        self.fixtures = rehearsal.fixtures
        self.templates = Templates(self.fixtures)
        self.define = self.templates.define
        # The project's fixtures that a template names.
        self.used: list[str] = []
        # Why the project's database cannot be had, if it has one.
        self.no_store = ""
        self._answers: dict[Any, Any] = {}

    def once(self, question: Callable[[Site], Any]) -> Any:
        """Returns what a function says of the site, and asks it only the first time."""
        if question not in self._answers:
            self._answers[question] = question(self)
        return self._answers[question]

    @functools.cached_property
    def store(self) -> Store | None:
        for adapter in self.adapters():
            try:
                if store := adapter.store(self):
                    for table in store.tables:
                        table.noun = noun(table.model.__name__ if table.model else table.name.removesuffix("s"))
                    return store
            except Unusable as error:
                self.no_store = str(error)
        return None

    @property
    def origins(self) -> Origins:
        return Origins(self.sources, self.fixtures.guard.exposed)

    def load(self, *patterns: str, tests: bool = False) -> list[ModuleType]:
        """Imports the modules whose text matches every pattern, and returns those that a test may import too."""
        names = self.modules.matching(list(patterns), tests)
        return [sys.modules[name] for name in names if name in sys.modules or self.rehearsal.importer.try_import(name)]

    def failure(self, pattern: str) -> str:
        """Returns why load left out a module whose text matches a pattern, or nothing."""
        failures = self.rehearsal.importer.failures
        return next((failures[name] for name in self.modules.matching([pattern], False) if name in failures), "")

    def variables(self, match: Callable[[Any], object]) -> list[tuple[ModuleType, str, Any]]:
        """Returns the public variables of the project's modules whose values match, imported ones last."""
        found = []
        for _, module in sorted(sys.modules.copy().items()):
            if self.sources.is_our_module(module) and module.__file__ not in self.modules.tests:
                public = (item for item in vars(module).items() if item[0][0] != "_" and not is_lazy(item[1]))
                found += [(module, name, value) for name, value in public if match(value)]

        def is_imported(entry: tuple[ModuleType, str, Any]) -> bool:
            text = self.sources.loader.text(str(entry[0].__file__))
            return not re.search(rf"(?m)^(?:(?:async )?def |class )?{entry[1]}\b", text)

        return sorted(found, key=is_imported)

    def ref(self, thing: Any) -> str:
        """Returns the template by which a test imports a class, a function or an object, or nothing."""
        is_librarys = isinstance(thing, type) and not self.sources.is_ours(thing) and self.typer.names.of(thing)
        for module, name, _ in () if is_librarys else self.variables(lambda value: value is thing):
            return f"{{{module.__name__}:{name}}}"
        public = self.typer.names.of(thing) if callable(thing) else None
        if public is None:
            return ""
        return f"{{{public}}}" if ":" in public else f"{{{thing.__module__}:{public}}}"

    def made(self, match: Callable[[Any], object]) -> list[str]:
        """Returns the project's usable fixtures whose values match, the plainest first."""
        names = [name for name, made in self.rehearsal.made.items() if not is_lazy(made.value) and match(made.value)]
        return sorted(names, key=lambda name: (len(self.fixtures.closure(name)), len(name), name))

    def use(self, name: str) -> str:
        """Takes one of those, and returns its name."""
        self.used.append(name)
        kind = self.typer.names.of(type(self.rehearsal.made[name].value)) or ""
        self.templates.described.setdefault(name, {"annotation": f"{{{kind}}}" * (":" in kind), "isFixture": True})
        self.templates.run(self.templates.described[name]["annotation"] or "None")
        return name

    def needs(self, name: str, other: str) -> bool:
        """Reports whether a fixture is made from another."""
        return any(fixture.name == other for fixture in self.fixtures.closure(name))

    def is_fresh(self, name: str) -> bool:
        return not self.fixtures.known[name].is_shared

    @contextlib.contextmanager
    def trying(self, *names: str) -> Iterator[dict[str, Any]]:
        """Runs some code in a test that has some fixtures. It raises Unusable if either fails."""
        failure = self.rehearsal.begin(names)
        try:
            if failure:
                raise Unusable(failure)
            with self.fixtures.guard.in_phase(Phase.FIXTURE):
                yield self.fixtures.values
        except Unusable:
            raise
        except Exception as error:
            raise Unusable(" ".join(f"{type(error).__name__}: {error}".split())[:300]) from error
        finally:
            self.rehearsal.end()


def noun(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])|_", " ", name).lower()
