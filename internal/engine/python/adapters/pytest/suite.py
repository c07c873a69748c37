"""Has pytest collect the project's own tests, and run each as often as it is asked to."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Generator
from typing import Any, Callable

import pytest
from _pytest.runner import runtestprotocol

from ...worker.observe.trials import Suite, Trials, Verdict
from .host import run_with

# Nobody reads the failures, and explaining one takes longer than most tests do.
_OPTIONS = ["--assert=plain", "--tb=native"]


class _Suite:
    def __init__(self, observe: Callable[[Suite], None], trials: Trials, made: Callable[[str, object], None]) -> None:
        self._observe = observe
        self._trials = trials
        self._made = made
        self.tests: list[Any] = []
        self.is_whole = True
        self._following: dict[Any, Any] = {}
        self._repeated: Any = None
        self._outcomes: set[str] = set()

    def run(self, test: Any) -> Verdict:
        return self._run(test, self._following[test])

    def narrow(self, after: Any, names: set[str]) -> None:
        def is_naming(test: Any) -> bool:
            code = getattr(inspect.unwrap(getattr(test, "function", object)), "__code__", None)
            return code is None or not names.isdisjoint(code.co_names)

        start = self.tests.index(after) + 1
        self.tests[start:] = filter(is_naming, self.tests[start:])
        self._line_up(after.session)

    def _line_up(self, session: pytest.Session) -> None:
        # The session's fixtures stay for the repeats.
        self._following = dict(zip(self.tests, [*self.tests[1:], session]))

    def run_before(self, test: Any, following: Any | None) -> Verdict:
        self._repeated = test
        return self._run(test, following)

    def turn_to(self, test: Any) -> None:
        last, self._repeated = self._repeated, test
        if last is not None and last.parent is not test.parent:
            # pytest tears shared fixtures down only as a test ends.
            self._run(last, test)

    def repeat(self, test: Any) -> Verdict:
        if getattr(test, "cls", None):
            # A method gets a new instance of its class.
            vars(test).pop("_instance", None)
            test._obj = None
        test._report_sections.clear()
        return self._run(test, test.parent)

    def _run(self, test: Any, following: Any) -> Verdict:
        """What following needs stays set up."""
        self._outcomes = set()
        test.config.hook.pytest_runtest_protocol(item=test, nextitem=following)
        if "failed" in self._outcomes:
            return Verdict.FAILED
        return Verdict.PASSED if self._outcomes == {"passed"} else Verdict.SKIPPED

    def pytest_addhooks(self, pluginmanager: pytest.PytestPluginManager) -> None:
        # That part of assay's reporter would hide a fixture's failure, which may be a mutant's doing.
        # One that outlives a test is set up with no mutant on.
        pluginmanager.set_blocked("assay-bypass")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.is_whole = self.is_whole and report.passed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.tests = list(session.items)
        self._line_up(session)
        self._observe(self)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: Any) -> bool | None:
        if self._repeated is None:
            return None
        runtestprotocol(item, log=False, nextitem=nextitem)
        return True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        """The reports of subtests come by here too."""
        outcome = yield
        self._outcomes.add(outcome.get_result().outcome)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self) -> None:
        self._trials.before_tear_down()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        with contextlib.nullcontext() if fixturedef.scope == "function" else self._trials.sharing():
            outcome = yield
        if not outcome.excinfo and self._repeated is None:
            self._made(fixturedef.argname, outcome.get_result())


def collect(observe: Callable[[Suite], None], trials: Trials, made: Callable[[str, object], None]) -> int:
    """Calls observe where pytest would run the tests, and returns its exit code. made learns each fixture's value."""
    return run_with(_Suite(observe, trials, made), _OPTIONS)
