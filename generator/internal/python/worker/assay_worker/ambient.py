"""What surrounds a call: the environment, the standard streams, the clock and the event loop."""

from __future__ import annotations

import io
import os
import sys
import time
from collections.abc import Awaitable, Iterator
from types import FrameType
from typing import Any

from .guard import Guard
from .runtime import state

_OUTPUT_LIMIT = 1_000_000
# Variables whose values would put this machine into a result, whoever reads them.
_PERSONAL = frozenset(["HOME", "USER", "LOGNAME", "USERNAME", "USERPROFILE"])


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

    def asked_by_project() -> bool:
        frame: FrameType | None = sys._getframe(2)
        while frame is not None and frame.f_globals.get("__name__") in ("os", "collections.abc", "_collections_abc"):
            frame = frame.f_back
        return frame is not None and guard.in_project(frame.f_code.co_filename)

    inherited = set(os.environ)

    def get(self: Any, key: str) -> str:
        name = f"env:{key}"
        if guard.active and (asked_by_project() or (key in _PERSONAL and not guard.loading)):
            state.used[name] = None
            if key in inherited and name not in state.mocks:
                raise KeyError(key)
        if name not in state.mocks:
            return str(real.__getitem__(self, key))
        if state.mocks[name] is None:
            raise KeyError(key)
        return str(state.mocks[name])

    def keys(self: Any) -> Iterator[str]:
        if guard.active and asked_by_project():
            if not guard.loading:
                guard.note("environment", "os.environ", "every variable")
            return iter([key for key in real.__iter__(self) if key not in inherited])
        return iter(list(real.__iter__(self)))

    os.environ.__class__ = type("_Environ", (real,), {"__getitem__": get, "__iter__": keys})


def shift_clock() -> None:
    state.clock_shift = shift = float(os.environ.get("ASSAY_CLOCK_SHIFT") or 0)
    if shift:
        real = time.time
        time.time = _Shifted(real, shift)


class _Shifted:
    __module__, __name__ = "time", "time"

    def __init__(self, real: Any, shift: float) -> None:
        self.real = real
        self.shift = shift

    def __call__(self) -> float:
        return float(self.real() + self.shift)


class EventLoop:
    """Runs coroutines on one loop, which is made on first use as asyncio is slow to import."""

    def __init__(self) -> None:
        self._loop: Any = None

    def run(self, awaitable: Awaitable[Any]) -> Any:
        import asyncio

        if self._loop is None:
            self._loop = asyncio.SelectorEventLoop(_impatient_selector())
        try:
            return self._loop.run_until_complete(awaitable)
        finally:
            pending = asyncio.all_tasks(self._loop)
            for task in pending:
                task.cancel()
            if pending:
                self._loop.call_soon(self._loop.stop)
                self._loop.run_forever()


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
