"""Makes tests in the collected test file, and has pytest set them up and tear them down."""

from __future__ import annotations

import functools
import inspect
import keyword
from collections.abc import Generator
from types import ModuleType
from typing import Any

import pytest

from ...worker.fixtures import Fixture, Fixtures

_Key = tuple[tuple[str, ...], tuple[str, ...]]
_NAME = "test_assay_worker"
# Without a class, a fixture for a class lasts for one test.
_UNSHARED = ("function", "class")
# These marks say whether and how a test's body is run, and prepare nothing.
_PLAIN_MARKS = frozenset(["asyncio", "filterwarnings", "skip", "skipif", "xfail"])


class Items:
    """It fulfils the worker's Runner."""

    def __init__(self, module: Any) -> None:
        self._module = module
        self._config = module.config
        self._items: dict[_Key, Any] = {}
        self._under_way: Any = None
        # The shared fixtures that are set up, each with the request that did so.
        self._shared: list[tuple[Any, Any]] = []
        # A test that never runs. As long as it is the next one, the file's shared fixtures stay.
        self._next = self._make((), ())
        self._definitions = self._visible()
        self._automatic = set(self._next.fixturenames)
        self.fixtures = {name: self._describe(found) for name, found in self._definitions.items()}
        self.names = vars(module.obj)
        self.runs_async_tests = self._config.pluginmanager.has_plugin("asyncio")
        marks = {mark.name for mark in self._next.iter_markers()}
        hooks = self._next.ihook.pytest_runtest_setup.get_hookimpls()
        self.prepares_each_test = bool(marks - _PLAIN_MARKS) or any("conftest" in hook.plugin_name for hook in hooks)
        self._config.pluginmanager.register(_Watcher(self))

    def _make(self, names: tuple[str, ...], marks: tuple[str, ...]) -> Any:
        """Collects a test as if the file had it, so that marks, hooks and variants apply."""
        module, test = self._module, _asking_for(names)
        for mark in marks:
            test = getattr(pytest.mark, mark)(test)
        setattr(module.obj, _NAME, test)
        found = module.ihook.pytest_pycollect_makeitem(collector=module, name=_NAME, obj=test)
        item = found[0] if isinstance(found, list) else found
        module.ihook.pytest_itemcollected(item=item)
        self._config.hook.pytest_collection_modifyitems(session=module.session, config=self._config, items=[item])
        return item

    def _visible(self) -> dict[str, list[Any]]:
        """Returns the definitions of each fixture that the file sees, the nearest last."""
        manager = self._module.session._fixturemanager
        # pytest has no public list of them, and its versions keep theirs under several names.
        tables = [table for name, table in vars(manager).items() if name.startswith("_arg2")]
        names = {name for table in tables for name in table if name.isidentifier() and not keyword.iskeyword(name)}
        found = manager.getfixtureinfo(self._next, _asking_for(tuple(sorted(names))), None).name2fixturedefs
        return {name: list(found[name]) for name in sorted(found) if found[name]}

    def _describe(self, definitions: list[Any]) -> Fixture:
        nearest = definitions[-1]
        # A fixture that asks for its own name gets the one that it overrides.
        used = definitions if nearest.argname in nearest.argnames else [nearest]
        return Fixture(
            name=nearest.argname,
            function=nearest.func,
            needs=tuple(name for definition in used for name in definition.argnames),
            is_automatic=nearest.argname in self._automatic,
            is_shared=nearest.scope not in _UNSHARED,
            has_variants=any(definition.params is not None for definition in used),
        )

    def add(self, holder: ModuleType) -> None:
        self._config.pluginmanager.register(holder)
        self._definitions = self._visible()
        self.fixtures.update({name: self._describe(found) for name, found in self._definitions.items()})

    def watch(self, by: Fixtures) -> None:
        self._watching = by

    def set_up(self, names: tuple[str, ...], marks: tuple[str, ...]) -> dict[str, Any]:
        if (names, marks) in self._items:
            # This is how pytest itself runs a test again.
            self._items[names, marks]._initrequest()
        else:
            self._items[names, marks] = self._make(names, marks)
        item = self._under_way = self._items[names, marks]
        # A shared fixture may look at the session's tests, to see what they need.
        item.session.items = [item]
        item.ihook.pytest_runtest_setup(item=item)
        return dict(item.funcargs)

    def tear_down(self) -> None:
        item, self._under_way = self._under_way, None
        if item is not None:
            item.ihook.pytest_runtest_teardown(item=item, nextitem=self._next)

    def release(self, keep: set[str]) -> None:
        for entry in self._shared[::-1]:
            definition, request = entry
            if definition.argname not in keep:
                self._shared.remove(entry)
                definition.finish(request)

    def disable(self, name: str) -> None:
        for definition in self._definitions.get(name, ()):
            definition.func = _nothing

    def set_option(self, name: str, value: object) -> None:
        setattr(self._config.option, name, value)

    def around_set_up(self, definition: Any, request: Any) -> Generator[None, Any, None]:
        fixture = self.fixtures.get(definition.argname) or self._describe([definition])
        if definition.scope not in _UNSHARED:
            self._shared.append((definition, request))
        # Finalizers run last to first, so these two stand around those of the fixture.
        tearing_down = self._watching.tearing_down(fixture)
        definition.addfinalizer(functools.partial(tearing_down.__exit__, None, None, None))
        with self._watching.setting_up(fixture) as attempt:
            outcome = yield
            attempt.error = outcome.excinfo and outcome.excinfo[1]
        definition.addfinalizer(tearing_down.__enter__)
        if attempt.error is not None:
            definition.cached_result = (None, definition.cache_key(request), None)
            outcome.force_result(None)


class _Watcher:
    def __init__(self, items: Items) -> None:
        self._around = items.around_set_up

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        yield from self._around(fixturedef, request)


def _asking_for(names: tuple[str, ...]) -> Any:
    def test(**_: object) -> None:
        pass

    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    # The project may have another pattern for the names of tests.
    vars(test).update(__signature__=inspect.Signature(parameters), __test__=True)
    return test


def _nothing(**_: object) -> None:
    return None
