"""Tries each of the project's fixtures once, to learn what it makes and whether a test may use it.

The first worker of a session tries them all. The others are told what it found, and try only what plans will use.
"""

from __future__ import annotations

import contextlib
import inspect
import json
import re
import sys
from typing import Any, Callable

from ..rewrite import runtime
from ..rewrite.catalog import Json
from ..types.fixtures import Made
from . import loading, stall
from .allowances import Phase
from .fixtures import Fixture, Fixtures
from .folder import Folder

# After this long no further fixture is tried, as the engine gives a worker 20 s to load.
_MOST_SECONDS = 8
# Past this only the fixtures that the module has a word for are.
_UNRELATED_SECONDS = 4
# A plan must be answered within 2 s, its set-up included.
_SLOWEST_SET_UP = 0.6
# Several contexts may be tried within one plan.
_SLOWEST_CONTEXT, _MOST_CONTEXTS = 0.15, 8


class Rehearsal:
    def __init__(self, fixtures: Fixtures, importer: loading.Importer, folder: Folder, findings_path: str) -> None:
        self.fixtures = fixtures
        self.folder = folder
        self.importer = importer
        self.made: dict[str, Made] = {}
        # The fixtures that may give a call the context that it lacks, plainest first.
        self.contexts: list[str] = []
        self._imports: list[str] = []
        self._told: Json | None = None
        with contextlib.suppress(FileNotFoundError), open(findings_path, encoding="utf-8") as file:
            self._told = json.load(file)
        self._recalled: Json = self._told["recalled"] if self._told else {}
        for name, cause in self._told["failures"].items() if self._told else ():
            fixtures.give_up(name, cause)

    def recall(self, key: str, work_out: Callable[[], Any]) -> Any:
        """Returns what the first worker made of something that the machine bears on."""
        if key not in self._recalled:
            self._recalled[key] = work_out()
        return self._recalled[key]

    def run(self, text: str) -> None:
        """text is that of the module under test."""
        if self._told:
            self._repeat(self._told)
            return
        fixtures, before = self.fixtures, len(self.importer.loader.found)
        own = [fixture for fixture in fixtures.known.values() if fixtures.is_projects(fixture)]
        for fixture in own if fixtures.guard.allowances.ran_program else ():
            fixtures.give_up(fixture.name, "may hold the output of a program that the tests' set-up starts")
        is_slow = self._try_automatic() > _SLOWEST_SET_UP
        renews = any(fixture.is_automatic and not fixture.is_shared for fixture in own)
        fixtures.shares_a_test = is_slow or not (renews or fixtures.runner.prepares_each_test)
        words = set(re.findall(r"\w+", text))
        for fixture in sorted(own, key=lambda fixture: (not is_related(fixture, words), fixture.name)):
            assert fixtures.rehearsal is not None
            if fixtures.rehearsal.spent > (_MOST_SECONDS if is_related(fixture, words) else _UNRELATED_SECONDS):
                break
            if not is_slow and not any(other.has_variants for other in fixtures.closure(fixture.name)):
                self._consider(fixture)
        self._withhold_doubtful()
        self.contexts.sort(key=lambda name: len(fixtures.closure(name)))
        del self.contexts[_MOST_CONTEXTS:]
        self._imports = self.importer.loader.found[before:]

    def _withhold_doubtful(self) -> None:
        for name in [*self.made, *self.contexts]:
            doubt = self.fixtures.doubt(name)
            if doubt:
                self.fixtures.withheld[name] = doubt
                self.made.pop(name, None)
        self.contexts = [name for name in self.contexts if name not in self.fixtures.withheld]

    def _repeat(self, told: Json) -> None:
        # Every worker must number its probes and know its classes as the first does.
        for name in told["imports"]:
            self.importer.try_import(name)
        self._try_automatic()
        self.fixtures.shares_a_test, self.contexts = told["sharesATest"], told["contexts"]
        for name in told["offered"]:
            failure = self._try(name)
            if failure and self.fixtures.guard.configured and not self.fixtures.harmful:
                # The engine then does without the made-up settings.
                raise loading.LoadError(failure)

    def _try_automatic(self) -> float:
        """Returns the time that a test's own set-up takes, once what tests share is there."""
        failure = self._try("")
        if failure:
            raise loading.LoadError(failure)
        return 0 if self._told else self._time("")

    def _consider(self, fixture: Fixture) -> None:
        watch = stall.Stopwatch()
        if self._try(fixture.name):
            return
        closure = self.fixtures.closure(fixture.name)
        # The first time includes imports, and what tests share.
        seconds = watch.computed if watch.computed < _SLOWEST_CONTEXT else self._time(fixture.name)
        if seconds > _SLOWEST_SET_UP:
            self.made.pop(fixture.name, None)
            self.fixtures.failures[fixture.name] = f"takes over {_SLOWEST_SET_UP} s, too long to repeat for each input"
            return
        is_context = any(other.clears_up and self.fixtures.is_projects(other) for other in closure)
        if any(other.is_shared and not other.is_automatic for other in closure):
            seconds = watch.computed
        if is_context and not fixture.is_automatic and seconds < _SLOWEST_CONTEXT:
            self.contexts.append(fixture.name)

    def _time(self, name: str) -> float:
        assert self.fixtures.rehearsal is not None
        before = self.fixtures.rehearsal.spent
        self._try(name)
        return self.fixtures.rehearsal.spent - before

    def _try(self, name: str) -> str:
        """Runs a test that asks for one fixture, or for none. It returns why that failed, or nothing."""
        fixtures = self.fixtures
        failure = self.begin((name,) if name else ())
        made = self._made_by(name) if name and not failure else None
        self.end()
        # Clearing up may have failed too.
        failure = failure or fixtures.failure(name)
        if made and not failure:
            self.made[name] = made
        return failure

    def begin(self, names: tuple[str, ...]) -> str:
        """Begins a test that asks for some fixtures. It returns why that failed, or nothing."""
        runtime.state.begin(mutant=0, trace=False, limit=loading.STEPS)
        return self.fixtures.start(names)

    def end(self) -> None:
        self.fixtures.stop()
        self.folder.remove()

    def _made_by(self, name: str) -> Made | None:
        values = self.fixtures.values
        # What a mock does is up to each test, which the search would not know.
        if values[name] is None or any(_is_mock(values.get(other.name)) for other in self.fixtures.closure(name)):
            return None
        return Made(values[name], self.fixtures.known[name].is_shared, self._product(values[name]))

    def _product(self, value: Any) -> type | None:
        """Returns the class of what a factory makes, if it needs no arguments to show that."""
        if not inspect.isfunction(value) or not self.fixtures.guard.in_project(value.__code__.co_filename):
            return None
        if inspect.iscoroutinefunction(value):
            return None
        guard = self.fixtures.guard
        try:
            with guard.in_phase(Phase.FIXTURE), stall.limited():
                return type(value())
        except BaseException:
            return None

    def finish(self, offered: list[str]) -> Json:
        """Keeps the fixtures that plans may name, and returns what the other workers must be told."""
        fixtures = self.fixtures
        fixtures.kept.update(other.name for name in offered for other in fixtures.closure(name))
        fixtures.release()
        fixtures.are_offered, fixtures.rehearsal = bool(offered), None
        return {
            "failures": fixtures.failures,
            "offered": [name for name in dict.fromkeys(offered) if name in self.made],
            "contexts": self.contexts,
            "imports": self._imports,
            "recalled": self._recalled,
            "sharesATest": fixtures.shares_a_test,
        }


def is_related(fixture: Fixture, words: set[str]) -> bool:
    """Reports whether a fixture has one of some names, or mentions a class by one."""
    function = inspect.unwrap(fixture.function)
    declared = getattr(function, "__annotations__", {}).get("return", "")
    mentioned = {*getattr(getattr(function, "__code__", None), "co_names", ()), *re.findall(r"\w+", str(declared))}
    classes = {name for name in mentioned if name[0].isupper()} - {"None", "Iterator", "Generator", "Any"}
    return not words.isdisjoint({fixture.name, fixture.name.title().replace("_", ""), *classes})


def _is_mock(value: Any) -> bool:
    mock = getattr(sys.modules.get("unittest.mock"), "NonCallableMock", None)
    return mock is not None and issubclass(type(value), mock)
