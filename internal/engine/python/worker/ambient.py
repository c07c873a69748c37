"""What surrounds a call: the environment, the standard streams and the event loop."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Awaitable, Iterator
from types import FrameType
from typing import Any

from ..rewrite import operators, runtime
from ..rewrite.runtime import state
from ..types.origins import Origin
from ..types.standard import is_standard
from .frames import package_of
from .guard import Guard

_OUTPUT_LIMIT = 1_000_000
# Variables whose values would put this machine into a result, whoever reads them.
_PERSONAL = frozenset(["HOME", "USER", "LOGNAME", "USERNAME", "USERPROFILE"])
# The modules that ask for a variable on behalf of their callers. A rewritten `in` is evaluated by a hook.
_GO_BETWEENS = frozenset(["os", "collections.abc", "_collections_abc", runtime.__name__, operators.__name__])


class Output(io.StringIO):
    """A standard stream that ends the plan when the code prints without end."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        if self.tell() > _OUTPUT_LIMIT:
            state.stop("flooded", "it printed more than a megabyte")
        return super().write(text)

    def take(self) -> str:
        if not self.tell():
            return ""
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text

    def close(self) -> None:
        pass

    def reconfigure(self, **_: object) -> None:
        pass


class Input(io.StringIO):
    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self.guard = guard

    def read(self, size: int | None = -1) -> str:
        self.guard.refuse("read", "sys.stdin", "")
        return ""

    readline = read  # type: ignore[assignment]


def watch_environment(guard: Guard) -> None:
    """Makes the project see only the variables that a plan sets, and records those that it asks for."""
    real: Any = type(os.environ)

    def asker() -> FrameType | None:
        frame: FrameType | None = sys._getframe(2)
        while frame is not None and frame.f_globals.get("__name__") in _GO_BETWEENS:
            frame = frame.f_back
        return frame

    def is_project(frame: FrameType | None) -> bool:
        return guard.active and frame is not None and guard.in_project(frame.f_code.co_filename)

    def expose(frame: FrameType | None) -> None:
        # The standard library reads variables only for its own defaults.
        if guard.loading and frame and not is_standard(package_of(frame)):
            # A file of secrets may have been poured into the environment.
            guard.expose(max([Origin.SETTING, *guard.exposed.values()]))

    inherited = set(os.environ)

    def get(self: Any, key: str) -> str:
        name, frame = f"env:{key}", asker()
        expose(frame)
        if name in state.mocks:
            if is_project(frame) or key in _PERSONAL:
                state.used[name] = None
            if state.mocks[name] is None:
                raise KeyError(key)
            return str(state.mocks[name])
        if not is_project(frame) and not (key in _PERSONAL and guard.active and not guard.loading):
            return str(real.__getitem__(self, key))
        state.used[name] = None
        if key not in inherited and key in real.__iter__(self):
            return str(real.__getitem__(self, key))
        if guard.configured and is_project(frame):
            return guard.configured
        raise KeyError(key)

    def keys(self: Any) -> Iterator[str]:
        frame = asker()
        expose(frame)
        if is_project(frame):
            if not guard.loading:
                guard.note("environment", "os.environ", "every variable")
            return iter([key for key in real.__iter__(self) if key not in inherited])
        return iter(list(real.__iter__(self)))

    os.environ.__class__ = type("_Environ", (real,), {"__getitem__": get, "__iter__": keys})


class EventLoop:
    """Runs coroutines on one loop, which is made on first use as asyncio is slow to import."""

    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._loop: Any = None

    def run(self, awaitable: Awaitable[Any]) -> Any:
        import asyncio

        if self._loop is None:
            self._loop = asyncio.SelectorEventLoop(_impatient_selector())
        try:
            return self._loop.run_until_complete(awaitable)
        finally:
            pending = asyncio.all_tasks(self._loop)
            timers = [timer for timer in self._loop._scheduled if not timer.cancelled()]
            # A loop that several tests share would go on with these, once the mocks are gone.
            if any(map(self._is_projects, pending)) or (timers and not pending):
                self.guard.note("state", "asyncio", "work that outlives the call")
            for work in (*pending, *timers):
                work.cancel()
            if pending:
                self._loop.call_soon(self._loop.stop)
                self._loop.run_forever()

    def _is_projects(self, task: Any) -> bool:
        code = getattr(task.get_coro(), "cr_code", None)
        is_cancelled = getattr(task, "_must_cancel", False) or getattr(task, "cancelling", int)()
        return code is not None and self.guard.in_project(code.co_filename) and not is_cancelled and not state.status


def _impatient_selector() -> Any:
    import selectors
    import threading

    class Impatient(selectors.SelectSelector):
        def select(self, timeout: float | None = None) -> Any:
            if timeout is not None and timeout <= 0.02:
                return super().select(timeout)
            ready = super().select(1 if threading.active_count() > 1 else 0)
            return ready or state.stop("looped", "it awaits something that does not finish")

    return Impatient()
