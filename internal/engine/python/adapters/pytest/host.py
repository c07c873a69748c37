"""Starts the project's pytest on the test file, and takes over where it would run the tests."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Generator
from pathlib import Path
from types import ModuleType
from typing import Any, Callable

import pytest

from .items import Items

# The worker has streams of its own, and no use for assertions that explain themselves.
_OPTIONS = ["--capture=no", "--assert=plain"]


class NoStart(Exception):
    """The runner ended before any test could run. Its cause, if it has one, is what the project's code raised."""


class _Host:
    def __init__(self, test_path: str, serve: Callable[[Items], None], temp_folder: Callable[[], str]) -> None:
        self._test_path = test_path
        self._serve = serve
        self._temp_folder = temp_folder
        self._module: Any = None
        self._is_collected = True
        self.error: BaseException | None = None

    def pytest_addhooks(self, pluginmanager: pytest.PytestPluginManager) -> None:
        # That part of assay's reporter would hide a fixture's failure, of which the worker must learn the cause.
        pluginmanager.set_blocked("assay-bypass")
        pluginmanager.set_blocked("assay-bypass-lasting")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo:
            error = outcome.excinfo[1]
            self.error = error.__cause__ if type(error).__name__ == "ConftestImportFailure" else error

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        is_module = isinstance(collector, pytest.Module) and "Doctest" not in type(collector).__name__
        if is_module and os.path.realpath(getattr(collector, "path", None) or collector.fspath) == os.path.realpath(
            self._test_path
        ):
            self._module = collector

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if self._module is not None and report.nodeid == self._module.nodeid:
            self._is_collected = report.passed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool:
        if self._module is None:
            return True
        if not self._is_collected:
            # The cause may be the module under test, which then says so itself. Else verifying the tests will.
            self._module.obj = ModuleType(Path(self._test_path).stem)
        self._serve(Items(self._module))
        return True

    @pytest.fixture
    def tmp_path(self) -> Path:
        """A fixture and a plan get one folder, as they do in a test."""
        return Path(self._temp_folder() or tempfile.mkdtemp())


def run_with(plugin: object, options: list[str]) -> int:
    """Runs pytest on this process's arguments, as python -m does."""
    sys.path.insert(0, os.getcwd())
    sys.argv[0] = os.path.join(os.path.dirname(pytest.__file__), "__main__.py")
    return int(pytest.main([*sys.argv[1:], *options], plugins=[plugin]))


def host(test_path: str, serve: Callable[[Items], None], temp_folder: Callable[[], str]) -> None:
    """Calls serve, which does not return, or else raises NoStart. temp_folder makes the folder of a plan."""
    plugin = _Host(test_path, serve, temp_folder)
    try:
        run_with(plugin, _OPTIONS)
    except BaseException as error:
        plugin.error = plugin.error or error
    raise NoStart("pytest") from plugin.error
