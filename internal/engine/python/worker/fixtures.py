"""Sets the project's fixtures up for a plan, as the runner will for its test."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NamedTuple, Protocol

from ..rewrite.catalog import Json
from ..rewrite.runtime import Stop, state
from . import stall
from .allowances import Phase
from .guard import Guard
from .handles import Handles

# These start the ID of a fixture as a value, and of the dependencies that give a test a fixture or a mark.
VALUE, USE, MARK = "$fixture:", "use:", "mark:"


class Fixture(NamedTuple):
    name: str
    function: Any
    # The fixtures that it asks for.
    needs: tuple[str, ...]
    # Every test gets it unasked.
    is_automatic: bool
    # Its value outlives a test.
    is_shared: bool
    # A test that asks for it runs once for each of several values.
    has_variants: bool

    @property
    def clears_up(self) -> bool:
        return inspect.isgeneratorfunction(self.function) or inspect.isasyncgenfunction(self.function)


class Attempt:
    """One fixture's set-up. The runner fills in the error, and goes on with None for the value."""

    def __init__(self) -> None:
        self.error: BaseException | None = None


class Runner(Protocol):
    """The project's test runner, with the test file collected."""

    fixtures: dict[str, Fixture]
    runs_async_tests: bool
    # The test file or the project's hooks prepare each test in ways other than fixtures.
    prepares_each_test: bool
    # What the test file defines and imports.
    names: dict[str, Any]

    def add(self, holder: ModuleType) -> None:
        """Gives the test file the fixtures that a module defines."""

    def watch(self, by: Fixtures) -> None:
        """Has each fixture set up inside by.setting_up, and torn down inside by.tearing_down."""

    def set_up(self, names: tuple[str, ...], marks: tuple[str, ...]) -> dict[str, Any]:
        """Begins a test that asks for some fixtures, and returns their values."""

    def tear_down(self) -> None:
        """Ends that test. Shared fixtures stay."""

    def release(self, keep: set[str]) -> None:
        """Tears down the shared fixtures, apart from some."""

    def disable(self, name: str) -> None:
        """Makes a fixture give None, and do nothing."""

    def set_option(self, name: str, value: object) -> None:
        """Changes a setting that a plugin reads from the command line."""


class Fixtures:
    def __init__(self, runner: Runner, guard: Guard, handles: Handles) -> None:
        self.runner = runner
        self.guard = guard
        self.handles = handles
        self.known = runner.fixtures
        # Why each fixture that cannot be used failed, as a verb phrase.
        self.failures: dict[str, str] = {}
        # Those of them that were stopped for an effect.
        self.harmful: set[str] = set()
        # Why each fixture that runs well here may give a secret, or the application's own store, elsewhere.
        self._doubts: dict[str, str] = {}
        # The note on each fixture that would have served but for such a doubt.
        self.withheld: dict[str, str] = {}
        # The values of the test that is under way.
        self.values: dict[str, Any] = {}
        # The shared fixtures that stay set up between plans.
        self.kept = {name for name, fixture in self.known.items() if fixture.is_automatic}
        # Whether plans that ask for nothing all run in one test, which costs them nothing.
        self.shares_a_test = False
        # Whether a plan's values may name a fixture.
        self.are_offered = False
        # The fixtures and marks that each door, table and way to sign in brings with it, by its ID.
        self.asked_by: dict[str, list[str]] = {}
        self.implied_marks: set[str] = set()
        # Whether a fixture of the test under way will clear up after it.
        self.clears_up = False
        # Set until the first plan. A failure then is final, and has a time limit.
        self.rehearsal: stall.Stopwatch | None = stall.Stopwatch()
        self._under_way: tuple[tuple[str, ...], tuple[str, ...]] | None = None
        self._failed: list[str] = []
        runner.watch(self)

    def add(self, holder: ModuleType) -> None:
        """Takes a fixture that assay defines, as the printed file will."""
        with self.guard.unwatched():
            self.runner.add(holder)

    def is_projects(self, fixture: Fixture) -> bool:
        code = getattr(inspect.unwrap(fixture.function), "__code__", None)
        return code is not None and self.guard.in_project(code.co_filename)

    def closure(self, name: str) -> list[Fixture]:
        """Returns the fixtures that one needs, and then itself."""
        found: dict[str, Fixture] = {}
        pending = [name]
        while pending:
            fixture = self.known.get(pending.pop())
            if fixture and fixture.name not in found:
                found[fixture.name] = fixture
                pending += fixture.needs
        return list(found.values())[::-1]

    def failure(self, name: str) -> str:
        """Says why a fixture cannot be used, or returns nothing."""
        return self._first_of(self.failures, name)

    def doubt(self, name: str) -> str:
        """Says why no new test may rely on what a fixture gives, or returns nothing."""
        return self._first_of(self._doubts, name)

    def _first_of(self, causes: dict[str, str], name: str) -> str:
        for fixture in self.closure(name):
            if fixture.name in causes:
                needing = "" if fixture.name == name else f"needs {fixture.name}, which "
                return f"the fixture {name} {needing}{causes[fixture.name]}"
        return ""

    def give_up(self, name: str, cause: str) -> None:
        self.failures.setdefault(name, cause)
        self.runner.disable(name)

    @property
    def is_lasting(self) -> bool:
        """Reports whether the test under way outlasts its plan."""
        return self.shares_a_test and self._under_way == ((), ())

    def _asked_for(self, run: Json) -> tuple[tuple[str, ...], tuple[str, ...]]:
        mocks = run.get("mocks") or ()
        names = {mock["n"][len(USE) :] for mock in mocks if mock["n"].startswith(USE)}
        if self.are_offered:
            _find_values([*run["steps"], *(mock["v"] for mock in mocks)], names)
        implied = {name for step in run["steps"] for name in self.asked_by.get(step.get("call"), ())}
        self.implied_marks = {name[len(MARK) :] for name in implied if name.startswith(MARK)}
        marks = {mock["n"][len(MARK) :] for mock in mocks if mock["n"].startswith(MARK)} | self.implied_marks
        names.update(name for name in implied if not name.startswith(MARK))
        return tuple(sorted(names)), tuple(sorted(marks))

    def are_in_place(self, run: Json) -> bool:
        return self.is_lasting and self._asked_for(run) == self._under_way

    def begin(self, run: Json) -> str:
        """Sets up what a plan asks for, and returns why that failed, or nothing."""
        return self.start(*self._asked_for(run))

    def start(self, names: tuple[str, ...], marks: tuple[str, ...] = ()) -> str:
        """Begins a test, and returns why that failed, or nothing."""
        self.stop()
        failure = next(filter(None, map(self.failure, names)), "")
        if failure:
            return failure
        self._under_way, self._failed, self.clears_up = (names, marks), [], bool(marks)
        try:
            with self._outside_plan():
                self.values = self.runner.set_up(names, marks)
        except (Stop, KeyboardInterrupt):
            raise
        except BaseException as error:
            self._failed.append(f"the runner cannot set a test up: {_described(error)}")
        failure = next(filter(None, [*map(self.failure, names), *self._failed]), "")
        if failure:
            self.stop()
        return failure

    def stop(self) -> None:
        if self._under_way is None:
            return
        self._under_way, self.values = None, {}
        # A test whose fixture fails to clear up fails when it is verified.
        with self._outside_plan(), contextlib.suppress(BaseException), self._limited():
            self.runner.tear_down()
        self.guard.lent.clear()
        self.guard.doubts.clear()
        if not self.rehearsal:
            self.release()

    def release(self) -> None:
        """Tears down the shared fixtures that are not kept, which must not help a test that does not ask for them."""
        with self._outside_plan(), contextlib.suppress(BaseException), self._limited():
            self.runner.release(self.kept)

    def _limited(self) -> contextlib.AbstractContextManager[None]:
        return stall.limited(self.rehearsal) if self.rehearsal else contextlib.nullcontext()

    @contextlib.contextmanager
    def _outside_plan(self) -> Iterator[None]:
        guard = self.guard
        before = guard.phase, guard.active, guard.effects
        guard.phase, guard.active, guard.effects, state.in_fixture = Phase.RUNNER, True, [], True
        try:
            yield
        finally:
            guard.phase, guard.active, guard.effects = before
            state.in_fixture = False

    @contextlib.contextmanager
    def setting_up(self, fixture: Fixture) -> Iterator[Attempt]:
        attempt, shared_before = Attempt(), self.handles.is_shared
        self.handles.is_shared, lent = fixture.is_shared, len(self.guard.lent)
        with self._judged(fixture, attempt), self._limited():
            yield attempt
        self.handles.is_shared = shared_before
        if fixture.is_shared:
            self.guard.shown += self.guard.lent[lent:]
            del self.guard.lent[lent:]
        elif fixture.clears_up and self.is_projects(fixture):
            self.clears_up = True

    def tearing_down(self, fixture: Fixture) -> contextlib.AbstractContextManager[None]:
        return self._judged(fixture, Attempt())

    @contextlib.contextmanager
    def _judged(self, fixture: Fixture, attempt: Attempt) -> Iterator[None]:
        """What every test does anyway may change the copy. Any other fixture must keep to memory and scratch space."""
        guard = self.guard
        before, doubts = (guard.phase, guard.effects), len(guard.doubts)
        guard.phase, guard.effects = Phase.RUNNER if fixture.is_automatic else Phase.FIXTURE, []
        try:
            yield
        finally:
            effects = [effect for effect in guard.effects if effect["kind"] != "read"]
            guard.phase, guard.effects = before
        if len(guard.doubts) > doubts:
            self._doubts.setdefault(fixture.name, guard.doubts[doubts])
        if attempt.error is None and (fixture.is_automatic or not effects):
            return
        cause = _cause(attempt.error, effects)
        if effects:
            self.harmful.add(fixture.name)
        if self.rehearsal:
            self.give_up(fixture.name, cause)
        # The tests are verified without an automatic fixture that cannot run here.
        is_automatic = fixture.is_automatic or self._under_way == ((), ())
        if not (self.rehearsal and is_automatic):
            self._failed.append(f"the fixture {fixture.name} {cause}")


def _cause(error: BaseException | None, effects: list[Json]) -> str:
    for effect in effects:
        what = f"({effect['via']} {effect['on']})".replace(" )", ")")
        if effect["kind"] == "write":
            return f"uses a file or a database outside a temporary folder {what}"
        return f"starts a process {what}" if effect["kind"] == "process" else f"needs a service {what}"
    if isinstance(error, (stall.Stalled, Stop)):
        return f"hangs: {error}"
    return f"fails with {_described(error)}"


def _described(error: BaseException | None) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def _find_values(parts: list[Json], names: set[str]) -> None:
    """Adds the fixtures that some steps or values name."""
    for part in parts:
        id_ = part.get("call") or part.get("n") or ""
        if id_.startswith(VALUE):
            names.add(id_[len(VALUE) :])
        _find_values(part.get("args") or part.get("i") or [], names)
        _find_values([field["v"] for field in part.get("f", ())], names)
