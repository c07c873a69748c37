"""A pytest plugin that selects tests by exact name and writes one JSON record a line.

It is a plugin, and not flags, so that it also works through a test command that
assay cannot see into, such as a Makefile.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import sys
import time
import warnings
from collections.abc import Generator, Iterator
from typing import Any

import pytest

_FIXTURE_SECONDS = 8
# A second in which a fixture computes for less than this was spent waiting. Even a very busy machine gives it more.
_LEAST_WORK_SECONDS = 0.02


def _load_request() -> dict[str, Any]:
    # Taken out of the environment, so that a pytest that a test starts is left alone.
    path = os.environ.pop("ASSAY_PYTEST", None)
    if path is None:
        return {}
    if "assay_pytest" in os.environ.get("PYTEST_ADDOPTS", ""):
        del os.environ["PYTEST_ADDOPTS"]
    with open(path, encoding="utf-8") as file:
        request: dict[str, Any] = json.load(file)
    return request


def _point_installs_at_copy(original: str, copy: str) -> None:
    """Editable installs name the original, in a .pth file or in a finder's table."""

    def moved(path: str) -> str:
        real = os.path.realpath(path)
        inside = (real + os.sep).startswith(original + os.sep)
        return copy + real[len(original) :] if inside and "-packages" not in real and not in_runtime(real) else path

    def in_runtime(path: str) -> bool:
        return path.startswith((os.path.realpath(sys.prefix) + os.sep, os.path.realpath(sys.base_prefix) + os.sep))

    sys.path[:] = [moved(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: moved(path) for package, path in mapping.items()})
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = [moved(path) for path in paths]


def _start_coverage(root: str) -> Any:
    import coverage

    measure = coverage.Coverage(data_file=None, branch=True)
    measure.set_option("run:parallel", False)
    if not any(measure.get_option(f"run:{key}") for key in ("source", "source_pkgs", "include")):
        measure.set_option("run:source", [root])
    measure.start()
    return measure


class Bypass:
    """Goes on without a fixture of a conftest.py that fails or stalls, as one that needs a service does."""

    def __init__(self, reporter: Reporter, *, lasting: bool) -> None:
        """lasting picks the fixtures that outlive a test, or else the others."""
        self.reporter = reporter
        self.lasting = lasting

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        is_picked = (fixturedef.scope != "function") == self.lasting
        is_shared = is_picked and str(getattr(fixturedef.func, "__module__", "")).endswith("conftest")
        with _time_limit() if is_shared else contextlib.nullcontext():
            outcome = yield
        if is_shared and outcome.excinfo and issubclass(outcome.excinfo[0], Exception):
            self.reporter.write(kind="bypassed", name=fixturedef.argname)
            fixturedef.cached_result = (None, fixturedef.cache_key(request), None)
            outcome.force_result(None)


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    """Counts the time that a fixture computes or waits, and not the time that other programs hold the processors."""
    spent, worked = 0.0, time.process_time()

    def each_second(*_: object) -> None:
        nonlocal spent, worked
        before, worked = worked, time.process_time()
        spent += 1 if worked - before < _LEAST_WORK_SECONDS else worked - before
        if spent >= _FIXTURE_SECONDS:
            raise RuntimeError(f"the fixture took over {_FIXTURE_SECONDS} s")
        signal.alarm(1)

    previous = signal.signal(signal.SIGALRM, each_second)
    signal.alarm(1)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)


class Reporter:
    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        self.root = ""
        self.results: dict[str, dict[str, Any]] = {}
        # Opened now, because tests replace open.
        self.file = open(request["report"], "a", encoding="utf-8", buffering=1)
        self.write(kind="start")
        # Not through PYTHONPATH, where a module such as types.py would keep Python from starting.
        sys.path[:0] = request["import_roots"]
        if request["copy"]:
            os.environ["PYTHONPATH"] = os.pathsep.join([*request["import_roots"], os.environ.get("PYTHONPATH", "")])
            _point_installs_at_copy(request["original"], request["copy"])
        self.coverage = _start_coverage(request["root"]) if request["coverage"] else None

    def write(self, **record: Any) -> None:
        self.file.write(json.dumps(record) + "\n")

    def path(self, nodeid: str) -> str:
        return os.path.normpath(os.path.join(self.root, nodeid.partition("::")[0]))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        names = set(self.request["names"] or ())
        groups = tuple(name + separator for name in names for separator in ("::", "["))
        if not names:
            return
        owns = [item.nodeid.partition("::")[2] for item in items]
        # A fixture with params puts its id ahead of a row's own.
        rows = [name.split("[", 1) for name in names.difference(owns) if "[" in name]

        def is_named(own: str) -> bool:
            is_row = any(own.startswith(f"{function}[") and own.endswith(f"-{row}") for function, row in rows)
            return own in names or own.startswith(groups) or is_row

        items[:] = [item for item, own in zip(items, owns) if is_named(own)]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            text = report.longreprtext
            causes = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
            self.write(kind="error", file=self.path(report.nodeid), message="\n".join(causes) or text, trace=text)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        line = report.location[1]
        result = self.results.setdefault(report.nodeid, {"status": "passed", "line": 0 if line is None else line + 1})
        if result["status"] != "failed":
            if report.failed:
                crash = getattr(report.longrepr, "reprcrash", None)
                text = report.longreprtext
                result.update(status="failed", message=crash.message if crash else text, trace=text)
            elif report.skipped and not hasattr(report, "context"):  # a skipped subtest has a context
                result["status"] = "skipped"
        if report.when == "teardown":
            name = report.nodeid.partition("::")[2]
            self.write(kind="test", file=self.path(report.nodeid), name=name, **self.results.pop(report.nodeid))

    def pytest_unconfigure(self) -> None:
        if self.coverage is not None:
            self.coverage.stop()
            try:
                outfile = os.path.join(self.request["coverage"], f"{os.getpid()}.lcov")
                # The project may have made warnings errors.
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    # Under a [paths] setting, a report sees only what was saved.
                    self.coverage.save()
                    self.coverage.lcov_report(outfile=outfile, ignore_errors=True)
            except Exception as error:
                self.write(kind="no-coverage", message=f"coverage.py wrote no report: {error}")
        if not self.results:
            self.write(kind="end")
        self.file.close()


# This runs at import, ahead of any conftest.py that imports the project.
_request = _load_request()
_reporter = Reporter(_request) if _request else None


# These two hooks settle other plugins' options. A flag would lose to the test command's
# own, and is an error where its plugin is not loaded.
@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    """Keeps pytest-cov from starting: it writes into the project, and fails a run that is below its bar."""
    if _request:
        early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    """Keeps pytest-xdist from starting workers."""
    if _request.get("one_process") and hasattr(config.option, "numprocesses"):
        config.option.numprocesses, config.option.dist, config.option.tx = 0, "no", []
    yield


def pytest_configure(config: pytest.Config) -> None:
    if _reporter is not None and not _reporter.root:
        _reporter.root = str(config.rootpath)
        config.pluginmanager.register(_reporter, "assay-reporter")
        if _request["bypass"] and hasattr(signal, "alarm"):
            config.pluginmanager.register(Bypass(_reporter, lasting=False), "assay-bypass")
            config.pluginmanager.register(Bypass(_reporter, lasting=True), "assay-bypass-lasting")
