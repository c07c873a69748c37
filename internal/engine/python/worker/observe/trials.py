"""Runs each test once, and then again with each mutant that could change it."""

from __future__ import annotations

import contextlib
import enum
import functools
import itertools
import math
import os
import sys
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple, Protocol

from ...rewrite import runtime
from ...rewrite.catalog import Json
from .. import stall
from ..patches import Patches
from .replica import Replica

# Bounds on all the repeats: their number, and the time for which they compute or wait.
_MOST_REPEATS = 5000
_MOST_SECONDS = 5
# None begins once the run has computed for this long, as all is lost if the engine has to stop the run.
_LATEST_SECONDS = 25
# Once the first runs have computed for this long, with their programs, only the tests that name the
# source's functions follow.
_AMPLE_SECONDS = 8
# A repeat that takes this long decides nothing. It is below the limits of stall, so that holds for any that is stopped.
_LONGEST_SECONDS = 2
# A repeat that takes this many times the steps of the first run, and some, is taken for endless.
_STEPS_FACTOR = 20
_SPARE_STEPS = 20_000
_STARTS_A_PROCESS = frozenset(["subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.system"])


class Verdict(enum.Enum):
    PASSED = enum.auto()
    FAILED = enum.auto()
    SKIPPED = enum.auto()
    # It was stopped.
    UNSURE = enum.auto()


class Suite(Protocol):
    """The tests that the project's runner has collected."""

    tests: list[Any]
    # No file failed to load.
    is_whole: bool

    def run(self, test: Any) -> Verdict:
        """Runs a test as the runner does. Each is run once, in order."""

    def narrow(self, after: Any, names: set[str]) -> None:
        """Drops the tests that follow one, unless their code has one of some names."""

    def run_before(self, test: Any, following: Any | None) -> Verdict:
        """Runs a test for the first time in this process, out of its turn and unreported."""

    def turn_to(self, test: Any) -> None:
        """Tears down what the last test that was repeated does not share with this one."""

    def repeat(self, test: Any) -> Verdict:
        """Runs it again, with fresh fixtures. Those that tests share stay."""


class _Trace(NamedTuple):
    """What some code did that tells which mutants could change it."""

    hits: set[int]
    infected: set[int]


class _FirstRun(NamedTuple):
    test: Any
    trace: _Trace
    steps: int


def _limit_for(run: _FirstRun) -> int:
    return run.steps * _STEPS_FACTOR + _SPARE_STEPS


def _computed() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


class Leftovers(NamedTuple):
    """What repeats could not decide, and a run from a clean start could."""

    mutants: list[int]
    # The places of the tests that ran the source, each with its limit on steps.
    tests: list[tuple[int, int]]


class Trials:
    def __init__(self, replica: Replica, mutants: list[int], write: Callable[[Json], None], seconds: float) -> None:
        """seconds, if it is not 0, replaces the bounds on all the runs and repeats."""
        self._seconds = seconds
        self._replica = replica
        self._write = write
        self._alive = set(mutants)
        self._undecided: set[int] = set()
        self._fired: set[int] = set()
        # What ran where no repeat can put a mutant: on import, or in a fixture that tests share.
        self._outside = _Trace(set(), set())
        self._on_import: set[int] = set()
        # Cleared once a test may have run the source unseen, or may not have run at all.
        self._saw_all = True
        self._repeats, self._spent, self._watch = 0, 0.0, stall.Stopwatch()
        self._limit: int | None = None
        write({"trials": 1})

    def run_once(self, suite: Suite, on_step: Callable[[int], None], names: set[str]) -> list[_FirstRun]:
        """Returns the tests that pass. on_step gets the test's index as a function is entered, or a loop turns."""
        self._set_aside()
        self._on_import = self._infected(self._outside)
        self._saw_all = suite.is_whole
        sys.addaudithook(self._audit)
        passed = []
        ample = math.inf
        for index, test in enumerate(suite.tests):
            if index == 1 and not self._seconds:
                # The first test has paid for what all of them share, such as a database.
                ample = _computed() + _AMPLE_SECONDS
            if _computed() > ample:
                suite.narrow(test, names)
                self._saw_all, ample = False, math.inf
            steps = itertools.count(1)

            def tick(index: int = index, steps: Iterator[int] = steps) -> int:
                on_step(index)
                return next(steps)

            runtime.replace("tick", tick)
            verdict = suite.run(test)
            run = _FirstRun(test, self._take(), next(steps))
            if verdict is Verdict.PASSED:
                passed.append(run)
            elif verdict is Verdict.SKIPPED and self._seconds:
                # A test that is expected to fail may have come this far.
                self._undecided |= self._infected(run.trace)
            else:
                self._saw_all = False
                self._write({"failed": verdict is Verdict.FAILED})
        return passed

    def try_mutants(self, suite: Suite, runs: list[_FirstRun]) -> Leftovers:
        self._defaults = self._replica.defaults()
        self._write({"infected": sorted(set().union(*(self._infected(run.trace) for run in runs)))})
        for run in runs:
            infected = self._infected(run.trace)
            if infected:
                self._undecided |= infected - self._try_on(suite, run)
        self._undecided |= self._infected(self._outside) | (self._alive - self._replica.in_place())
        survived = self._alive - self._undecided if self._saw_all else set()
        self._write({"survived": sorted(survived), "undecided": sorted(self._alive - survived), "trials": -1})
        left = (self._alive & self._replica.in_place()) - survived - self._on_import if self._saw_all else set()
        places = {id(test): place for place, test in enumerate(suite.tests)}
        return Leftovers(sorted(left), [(places[id(run.test)], _limit_for(run)) for run in runs if run.trace.hits])

    def run_afresh(self, suite: Suite, tests: list[tuple[int, int]], mutant: int) -> Verdict | None:
        """Runs some tests in turn, in a process that has run none, until one does not pass."""
        self._defaults = self._replica.defaults()
        chosen = [suite.tests[place] for place, _ in tests]
        for test, following, (_, self._limit) in zip(chosen, [*chosen[1:], None], tests):
            verdict = self._bounded(functools.partial(suite.run_before, test, following), mutant)
            if verdict is not Verdict.PASSED:
                return verdict
        return Verdict.PASSED

    @contextlib.contextmanager
    def sharing(self) -> Iterator[None]:
        """Stands around the set-up of a fixture that outlives its test."""
        before = self._take()
        try:
            yield
        finally:
            self._set_aside()
            runtime.hits.update(before.hits)
            runtime.infected.update(before.infected)

    def before_tear_down(self) -> None:
        """Lets the fixtures clear up after a mutant that has used all the steps."""
        if runtime.state.mutant:
            runtime.state.begin(runtime.state.mutant, trace=False, limit=self._limit)

    def _audit(self, event: str, _: object) -> None:
        if event in _STARTS_A_PROCESS:
            self._saw_all = False

    def _take(self) -> _Trace:
        trace = _Trace(set(runtime.hits), set(runtime.infected))
        runtime.hits.clear()
        runtime.infected.clear()
        for probe in () if self._repeats else sorted(trace.hits - self._fired):
            self._write({"hit": probe})
        self._fired |= trace.hits
        return trace

    def _set_aside(self) -> None:
        trace = self._take()
        self._outside.hits.update(trace.hits)
        self._outside.infected.update(trace.infected)

    def _infected(self, trace: _Trace) -> set[int]:
        reached = self._replica.catalog.reached
        return self._alive & trace.infected.union(*(reached.get(probe, ()) for probe in trace.hits))

    def _has_time(self) -> bool:
        if self._seconds:
            return self._spent < self._seconds
        is_late = self._watch.computed + self._spent > _LATEST_SECONDS
        return self._repeats < _MOST_REPEATS and self._spent < _MOST_SECONDS and not is_late

    def _try_on(self, suite: Suite, run: _FirstRun) -> set[int]:
        """Returns the mutants with which a test passes."""
        survived: set[int] = set()
        if not self._has_time():
            return survived
        self._limit = None
        self._bounded(lambda: suite.turn_to(run.test), 0)
        self._limit = _limit_for(run)

        def repeat(mutant: int) -> Verdict | None:
            return self._bounded(lambda: suite.repeat(run.test), mutant)

        if repeat(0) is not Verdict.PASSED:
            return survived
        # What only the first run reached, as behind a cache, cannot be tried.
        again = self._take()
        for mutant in sorted(self._infected(again)):
            if not self._has_time():
                break
            verdict = repeat(mutant)
            if verdict is Verdict.PASSED:
                survived.add(mutant)
                continue
            if verdict is not Verdict.FAILED:
                # It would keep each other test waiting too.
                self._alive.remove(mutant)
                self._write({"undecided": [mutant]})
            if repeat(0) is not Verdict.PASSED:
                # A mutant has left something behind, which may also have hidden an earlier one.
                return set()
            if verdict is Verdict.FAILED:
                self._alive.remove(mutant)
                self._write({"killed": [mutant]})
        # If the first run went another way, a mutant may have failed it.
        return survived if run.trace.hits <= again.hits else set()

    def _bounded(self, action: Callable[[], Verdict | None], mutant: int) -> Verdict | None:
        self._repeats += 1
        watch, patches = stall.Stopwatch(), Patches()
        runtime.hits.clear()
        runtime.state.begin(mutant, trace=False, limit=self._limit)
        self._defaults.switch(mutant, patches)
        try:
            with stall.limited(watch):
                verdict = action()
        except BaseException:
            verdict = Verdict.UNSURE
        patches.undo()
        self._spent += watch.spent
        return verdict if watch.spent < _LONGEST_SECONDS else Verdict.UNSURE
